package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.starting.EarlyChecks;
import dev.slurmlab.engine.internal.starting.Starter;

/** Starts for srun and salloc, which do not wait for a pass. */
public record InteractiveStarts(
        NodeStates nodeStates, LimitKeeper limits, Eligibility eligibility, EarlyChecks earlyChecks, Starter starter) {

    /** Starts the job now, unless a job that could run has a higher priority, in whatever partition. */
    void tryAtOnce(LiveJob job) {
        PendingQueue queue = eligibility.build();
        if (job.family.isHeterogeneous() || queue.stream().anyMatch(rival -> outranks(rival, job))) {
            return;
        }
        for (Entry entry : job.entries) {
            if (entry.waiting) {
                starter.attempt(entry, nodeStates.up, entry.timeLimit(), JobRecord.StartedBy.SUBMIT);
            }
        }
    }

    private boolean outranks(Entry rival, LiveJob job) {
        return rival.priority > job.entry().priority
                && !rival.job.equals(job)
                && rival.job.request.reservation().equals(job.request.reservation())
                && earlyChecks.heldBeforeSelection(rival, rival.timeLimit()) == null
                && limits.anyPlacement(rival, rival.timeLimit()) == null;
    }
}
