package dev.slurmlab.api.result;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Site;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A live, read-only view of a paused run: what Slurm's client commands would ask the controller. */
public interface ClusterState {
    /** What sinfo shows of a node. More may be added. */
    enum NodeFlag {
        DOWN,
        DRAIN,
        COMPLETING,
        RESERVED,
        MAINTENANCE,
        PLANNED,
        POWERED_DOWN,
        POWERING_UP,
        POWERING_DOWN,
        /** Idle, in a block that a job with {@code --exclusive=topo} has to itself. */
        BLOCKED
    }

    /** One node's state; {@code reason} and {@code since} describe an outage. Suspended jobs hold no CPUs. */
    record NodeStatus(int allocatedCpus, long allocatedMemory, Set<NodeFlag> flags, String reason, long since) {}

    /** When and where backfill expects a pending job to start. */
    record Plan(long start, NodeMask nodes) {}

    /**
     * An association or QOS limit that keeps a job from starting.
     *
     * @param reason what squeue calls it
     * @param limit as sacctmgr names it, such as {@code MaxTRESPerUser cpu=192}
     * @param holders the running jobs that count towards it
     */
    record LimitInTheWay(String reason, String limit, List<Job> holders) {}

    /** The site, with any associations made from the workload and any partitions updated since. */
    Site site();

    long now();

    /** When the controller started. */
    long began();

    /** Every job that is pending, running, suspended or completing, by id. Unstarted array tasks are one job. */
    List<Job> jobs();

    /** The eligible entries in the order in which they were last scheduled. */
    List<QueueEntry> queue();

    /** The job as sacct would show it now. */
    JobRecord record(Job job);

    /** The reason that squeue shows. It is complete only after scheduling passes that were planned in full. */
    String reason(Job job);

    /** What is left of a pending job's dependency, such as {@code afterok:12(unfulfilled)}; empty if nothing. */
    String dependency(Job job);

    /** Resources with the {@code billing} that the partition at that position would charge for them. */
    Tres billed(int partition, Tres resources);

    /** The plan that the latest cycle planned in full made for a pending job. */
    Optional<Plan> plan(Job job);

    /** The running jobs that count towards the limit or use the licence for which {@code job} waits. */
    List<Job> limitHolders(Job job);

    /** The limit that would hold a pending job now in each of its partitions, even while its reason is Priority. */
    Optional<LimitInTheWay> limitInTheWay(Job job);

    /** The terms of an entry's priority when it was last computed; none under priority/basic. */
    List<PriorityTerm> priorityTerms(QueueEntry entry);

    /** One row for each of the site's associations, in their order; none without fair-share. */
    List<Share> shares();

    /** The TRES-minutes that an association's running jobs may still use: sshare's TRESRunMins. */
    Tres committedMinutes(int association);

    NodeStatus node(int index);

    /** The reservations that are active or to come. */
    List<Reservation> reservations();

    Map<String, Long> licensesInUse();

    /**
     * Counters since the controller started: {@code submitted}, {@code started}, {@code backfilled}, {@code completed},
     * {@code cancelled}, {@code failed}, and, of passes planned in full, {@code mainCycles}, {@code mainDepth} (summed),
     * {@code mainQueueLength} (the latest), and those cut short: {@code mainHitDepth}, {@code mainHitStarts} and {@code
     * mainHitLicenses}.
     */
    Map<String, Long> counters();
}
