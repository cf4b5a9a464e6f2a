package dev.slurmlab.api.plugin;

/** What has changed, as a {@link Scheduler} hears it. More kinds may be added. */
public enum StateChange {
    /** A job was submitted. There is none if it was refused. */
    SUBMITTED,
    /** A pending job joined or left the queue, or may do so when that is next built. */
    ELIGIBILITY,
    STARTED,
    /** A run ended, or a job that never had one. Its nodes come free with a later {@link #NODES}. */
    ENDED,
    /** A job was suspended, resumed, chosen as a victim or changed by a command, or its nodes have booted. */
    UPDATED,
    /** Priorities were refreshed, and may have changed an order. */
    ORDER,
    /** Nodes or partitions changed state, or a job has finished completing on them. */
    NODES,
    /** Usage was charged to the limits, or decayed. */
    LIMITS,
    RESERVATIONS
}
