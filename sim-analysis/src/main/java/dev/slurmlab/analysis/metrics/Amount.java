package dev.slurmlab.analysis.metrics;

/** What is added up over jobs. Resources are in seconds times their count, or times megabytes. */
public enum Amount {
    STARTED,
    NEVER_STARTED,
    REJECTED,
    /** Taken out by a rule, or refused outside the window, and so in no figure. */
    DROPPED,
    LEFT,
    TIMEOUTS,
    /** Seconds before a job that started became eligible. */
    HELD,
    STARTS_OF_KNOWN_KIND,
    BACKFILLED,
    SUSPENSIONS,
    SUSPENDED,
    PREEMPTIONS,
    PREEMPTED_CPU,
    PREEMPTED_GPU,
    REQUEUES,
    REQUEUED_CPU,
    REQUEUED_GPU,
    /** Starts in a partition with blocks, and the blocks that they spanned. */
    STARTS_IN_BLOCKS,
    BLOCKS,
    /** What a job asked for, times the seconds for which it lacked only a shape of blocks. */
    SHAPELESS_NODES,
    SHAPELESS_GPU,
    CPU,
    GPU,
    JOULES,
    CO2_MILLIGRAMS,
    /** In millionths of the currency. */
    COST,
    // Within the window.
    BUSY_CPU,
    BUSY_MEMORY,
    BUSY_GPU,
    BILLED,
    QUEUED,

    // The same five, after the latest submission so far.
    LATE_CPU,
    LATE_MEMORY,
    LATE_GPU,
    LATE_BILLED,
    LATE_QUEUED
}
