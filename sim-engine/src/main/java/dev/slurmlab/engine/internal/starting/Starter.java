package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Deadlines;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.OldWeights;
import dev.slurmlab.engine.internal.running.Charges;
import dev.slurmlab.engine.internal.running.Launcher;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt to start a job now, for the main pass and the scheduler plugin alike. Each step passes it on or ends it. */
public record Starter(
        Clock clock,
        Horizon horizon,
        Effort effort,
        LimitKeeper limits,
        Lifecycle lifecycle,
        Launcher launcher,
        Preemption preemption,
        EarlyChecks earlyChecks,
        NodeFinder finder,
        ReservedCores reservedCores,
        AllocationCheck check,
        Charges charges,
        OldWeights oldWeights) {

    public Attempt attempt(Entry entry, NodeMask allowed, long askedLimit, JobRecord.StartedBy by) {
        long now = clock.now();
        long timeLimit = Deadlines.cut(entry.job, askedLimit, now);
        if (entry.job.deadline != Times.NEVER) {
            // From then on, the limit that the deadline leaves shrinks by the minute.
            horizon.answerExpires(Math.max(now, entry.job.deadline - askedLimit));
        }
        Attempt refusal = earlyChecks.refusal(entry, timeLimit);
        if (by != JobRecord.StartedBy.BACKFILL
                && oldWeights.inUse(entry)
                && earlyChecks.reachesNodes(entry, timeLimit, refusal)) {
            oldWeights.tried(entry, entry.nodeRequest.possible);
        }
        if (refusal != null) {
            return refusal;
        }
        Preemption.Plan plan = findRoom(entry, allowed, timeLimit);
        if (plan == null) {
            LimitCheck limit = limits.afterSelection(entry, timeLimit, charges.unplaced(entry), null);
            return limit == null ? Attempt.BUSY : Attempt.limited(limit);
        }
        Allocation allocation = plan.allocation();
        check.verify(entry, allocation, finder.candidates, plan.victims());
        Tres tres = charges.of(entry, allocation);
        LimitCheck limit =
                limits.afterSelection(entry, timeLimit, charges.asTested(entry, allocation, tres), allocation.nodes());
        if (limit != null) {
            return Attempt.limited(limit);
        }
        if (entry.job.submission.neverRan()) {
            lifecycle.leave(entry.job);
            return Attempt.LEFT;
        }
        if (!plan.victims().isEmpty() && !preemption.clearWay(entry, plan.victims())) {
            return Attempt.PREEMPTING;
        }
        if (by == JobRecord.StartedBy.BACKFILL) {
            oldWeights.tried(entry, allowed);
        }
        return Attempt.started(launcher.launch(entry, allocation, tres, timeLimit, by, plan.victims(), true));
    }

    /** Free nodes, or else nodes that preemption would free. */
    private Preemption.@Nullable Plan findRoom(Entry entry, NodeMask allowed, long timeLimit) {
        boolean mayFit = effort.exhaustive || finder.mayFitAnywhere(entry.nodeRequest);
        if (!mayFit && !entry.canPreempt) {
            return null;
        }
        List<Victim> victims = preemption.candidates(entry);
        finder.narrow(entry, allowed, timeLimit, victims);
        List<LiveJob> standIns = reservedCores.withhold(entry, clock.now(), timeLimit);
        Allocation free = mayFit ? finder.place(entry) : null;
        Preemption.Plan plan = victims.isEmpty()
                ? Preemption.Plan.without(free)
                : preemption.plan(entry, finder.fitter(entry), finder.candidates, victims, free);
        reservedCores.restore(standIns);
        return plan;
    }
}
