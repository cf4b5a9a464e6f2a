package dev.slurmlab.api.plugin;

/** Says who may displace whom, as Slurm's {@code PreemptType} does. The engine finds the fewest victims that will do. */
public interface PreemptPolicy {
    /** Whether {@code preemptor} may displace a job running, or waiting to run, under {@code victim}. Never both ways, unless the two only share cores under GANG. */
    boolean mayPreempt(QueueEntry preemptor, QueueEntry victim);

    /** What becomes of a job under this entry when it is preempted. */
    PreemptMode mode(QueueEntry victim);

    /** Victims of lower rank are taken first, and among equals those with fewer nodes. */
    default long rank(QueueEntry victim) {
        return 0;
    }

    /** Seconds for which a victim may go on running. */
    default long graceTime(QueueEntry victim) {
        return 0;
    }

    /**
     * Whether {@code first} is sorted ahead of {@code second} in the queue, whatever their priorities. Never both ways. The
     * answer must follow from their partitions and QOS, and is asked for only if the first {@link #canPreempt}.
     */
    default boolean overtakes(QueueEntry first, QueueEntry second) {
        return false;
    }

    /** False if no entry of this partition and QOS can preempt anything, which spares the engine the search. */
    default boolean canPreempt(QueueEntry entry) {
        return true;
    }

    /** Whether {@link #mayPreempt} reads only the preemptor's partition and QOS, so that its answers can be shared. */
    default boolean goesByPartitionAndQos() {
        return false;
    }
}
