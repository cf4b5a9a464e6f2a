package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.List;

/** The start that a controller promises to {@code sbatch -M}. It ignores backfill's plan, as Slurm's does. */
public final class WillRun {
    private final Clock clock;
    private final Vetting vetting;
    private final JobTable jobTable;
    private final PendingJobs pending;
    private final Priorities priorities;
    private final NodeStates nodeStates;
    private final Placer placer;

    public WillRun(
            Clock clock,
            Vetting vetting,
            JobTable jobTable,
            PendingJobs pending,
            Priorities priorities,
            NodeStates nodeStates,
            Placer placer) {
        this.clock = clock;
        this.vetting = vetting;
        this.jobTable = jobTable;
        this.pending = pending;
        this.priorities = priorities;
        this.nodeStates = nodeStates;
        this.placer = placer;
    }

    /** In the first partition that gives an answer; {@link Times#NEVER} if the job would be refused or never start. The clock of an idle controller may lag behind {@code now}. */
    public long start(Submission submission, JobRequest request, long now) {
        Vetting.Vetted vetted;
        try {
            vetted = vetting.submission(request, 1, Vetting.Proof.NONE);
        } catch (Refused e) {
            return Times.NEVER;
        }
        LiveJob job = jobTable.onTrial(submission, vetted.identity(), vetted.request(), vetted.terms());
        job.submitTime = now;
        try {
            return job.entries.stream()
                    .filter(entry -> entry.terms.misfit() == null)
                    .mapToLong(entry -> start(entry, now))
                    .filter(time -> time < Times.NEVER)
                    .findFirst()
                    .orElse(Times.NEVER);
        } finally {
            jobTable.endTrial(job);
        }
    }

    private long start(Entry entry, long now) {
        NodeMask nodes = entry.nodeRequest.possible.copy();
        nodes.and(nodeStates.up);
        long free = placer.willRun(
                entry.nodeRequest,
                entry.nodeRequest.relaxed,
                nodes,
                List.of(),
                clock.now(),
                Times.NEVER,
                new Estimate(nodes.size()));
        return free >= Times.NEVER ? Times.NEVER : Math.max(now, free) + queueDelay(entry);
    }

    /** The time that the partition needs for the jobs that rank no lower, each weighing at least its nodes whole. */
    private long queueDelay(Entry entry) {
        long priority = priorities.policy().priority(entry);
        double cpus = (double) entry.policy().total.get(Tres.CPU);
        double perNode = cpus / Math.max(1, entry.policy().size);
        double minutes = pending.all().stream()
                .flatMap(other -> other.entries.stream()
                        .filter(one -> one.partitionIndex == entry.partitionIndex
                                && other.hold == null
                                && one.rawPriority() >= priority)
                        .limit(1))
                .mapToDouble(one -> (double) Math.min(one.timeLimit(), Durations.YEAR)
                        / 60
                        * Math.max(one.demand().cpus(), one.demand().minNodes() * perNode))
                .sum();
        return 60 * (long) (minutes / Math.max(1, cpus));
    }
}
