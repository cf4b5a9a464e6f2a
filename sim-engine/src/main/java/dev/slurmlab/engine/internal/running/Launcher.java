package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.engine.internal.accounts.Accrual;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.Counters;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.PowerSaving;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.queue.Singletons;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Signal;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.List;

/** Starts a job on the nodes that were found for it, as Slurm's {@code select_nodes} does once it has them. */
public record Launcher(
        RunListener listener,
        Clock clock,
        Timers timers,
        Changes changes,
        Counters counters,
        NodeTable nodeTable,
        PowerSaving power,
        LimitKeeper limits,
        Accrual accrual,
        Licenses licenses,
        Charges charges,
        PendingJobs pending,
        Singletons singletons,
        Priorities priorities,
        Eligibility eligibility,
        Admission admission,
        RunLengths lengths,
        Lifecycle lifecycle,
        NodeFailures failures,
        Gang gang,
        Signal<LiveJob> began) {

    /**
     * Starts the entry's job, or its next task, and returns that.
     *
     * @param suspended the victims that it starts on top of
     * @param holdsNodes false for a run of a history that is only charged
     */
    public LiveJob launch(
            Entry asked,
            Allocation allocation,
            Tres tres,
            long timeLimit,
            JobRecord.StartedBy by,
            List<Victim> suspended,
            boolean holdsNodes) {
        long now = clock.now();
        LiveJob array = asked.job;
        LiveJob job = array.tasks == null ? array : admission.split(array, array.tasks.first());
        Entry entry = job.entries.get(asked.ordinal);
        admission.delist(job);
        JobRun run = charges.runOf(entry, allocation, tres, by);
        long ready =
                power.boot(allocation.nodes(), entry.partition(), failed -> failures.wentDown(failed, other -> false));
        run.start = now;
        run.timeLimit = timeLimit;
        run.expectedEnd = ready + Math.min(timeLimit, Durations.YEAR);
        run.configuring = true;
        run.holdsNodes = holdsNodes;
        job.run = run;
        singletons.put(job);
        job.state = JobState.RUNNING;
        job.eligibleTime = job.eligibleTime == Times.UNKNOWN ? now : Math.min(job.eligibleTime, now);
        job.family.active++;
        nodeTable.allocate(job);
        limits.started(run);
        licenses.take(entry, 1);
        counters.started(by);
        if (ready > now) {
            run.endTimer = timers.at(ready, () -> {
                begin(
                        job,
                        suspended.stream()
                                .filter(victim -> ((LiveJob) victim.job()).isActive())
                                .toList());
                changes.activity(StateChange.UPDATED, job);
            });
        } else {
            begin(job, suspended);
        }
        if (pending.isEligible(array)) {
            accrual.taskLeft(array);
        }
        if (!job.equals(array) && by == JobRecord.StartedBy.BACKFILL && timeLimit < asked.timeLimit()) {
            lifecycle.taskWasCut(array);
        }
        eligibility.progressed(job);
        changes.activity(StateChange.STARTED, job);
        return job;
    }

    /** The nodes are up, so the job's clock starts. */
    private void begin(LiveJob job, List<Victim> suspended) {
        JobRun run = job.run();
        run.configuring = false;
        run.start = clock.now();
        run.resumedAt = run.start;
        run.workLeft = lengths.ofRun(job);
        priorities.policy().started(job);
        listener.started(job);
        lifecycle.setEndTimer(job);
        began.send(job);
        gang.started(job, suspended);
    }
}
