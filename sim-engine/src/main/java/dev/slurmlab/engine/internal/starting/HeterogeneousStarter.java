package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Deadlines;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.running.Charges;
import dev.slurmlab.engine.internal.running.Launcher;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts all the components of a heterogeneous job, or none. They preempt nothing. */
public record HeterogeneousStarter(
        Clock clock,
        LimitKeeper limits,
        Licenses licenses,
        Lifecycle lifecycle,
        Launcher launcher,
        EarlyChecks earlyChecks,
        NodeFinder finder,
        ReservedCores reservedCores,
        AllocationCheck check,
        Charges charges) {

    public Attempt attempt(List<Entry> components, List<NodeMask> allowed) {
        List<JobRun> runs = new ArrayList<>();
        NodeMask taken = new NodeMask(finder.candidates.size());
        Attempt refusal = null;
        // Slurm queues each component by its own priority, and places them in that order.
        List<Entry> ranked = components.stream()
                .sorted(Comparator.comparingLong(entry -> -entry.rawPriority()))
                .toList();
        for (int i = 0; i < ranked.size() && refusal == null; i++) {
            refusal = tryComponent(ranked.get(i), allowed.get(components.indexOf(ranked.get(i))), taken, runs);
        }
        // Each was counted for a moment, so that the later ones were checked against it.
        for (JobRun run : runs) {
            limits.ended(run, false);
            licenses.take(run.entry, -1);
        }
        LiveJob leader = components.get(0).job;
        if (refusal != null) {
            return refusal;
        } else if (leader.submission.neverRan()) {
            lifecycle.leave(leader);
            return Attempt.LEFT;
        }
        runs.sort(Comparator.comparingInt(run -> run.entry.job.component));
        runs.forEach(run ->
                launcher.launch(run.entry, run.allocation, run.tres, run.timeLimit, run.startedBy, List.of(), true));
        return Attempt.started(leader);
    }

    /** Adds the component's run, or says why it has none. */
    private @Nullable Attempt tryComponent(Entry entry, NodeMask allowed, NodeMask taken, List<JobRun> runs) {
        long timeLimit = Deadlines.cut(entry.job, entry.shortestLimit(), clock.now());
        Attempt refusal = earlyChecks.refusal(entry, timeLimit);
        if (refusal != null) {
            return refusal;
        }
        finder.narrow(entry, allowed, timeLimit, List.of());
        finder.candidates.andNot(taken);
        List<LiveJob> standIns = reservedCores.withhold(entry, clock.now(), timeLimit);
        Allocation allocation = finder.place(entry);
        reservedCores.restore(standIns);
        if (allocation == null) {
            return Attempt.BUSY;
        }
        check.verify(entry, allocation, finder.candidates, List.of());
        JobRun run = new JobRun(entry, allocation, charges.of(entry, allocation), 0, JobRecord.StartedBy.BACKFILL);
        run.timeLimit = timeLimit;
        LimitCheck limit = limits.afterSelection(
                entry, timeLimit, charges.asTested(entry, allocation, run.tres), allocation.nodes());
        if (limit != null) {
            return Attempt.limited(limit);
        }
        taken.or(allocation.nodes());
        limits.started(run);
        licenses.take(entry, 1);
        runs.add(run);
        return null;
    }
}
