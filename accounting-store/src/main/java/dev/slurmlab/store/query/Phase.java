package dev.slurmlab.store.query;

/** A stage in the life of a record. The codes are stored. */
public enum Phase {
    /** Submitted, but held or waiting for a dependency or a begin time. */
    INELIGIBLE(0),
    PENDING(1),
    /** From start to end, suspensions included, as in {@code sacct --state=R}. */
    RUNNING(2),
    SUSPENDED(3);

    public final int code;

    Phase(int code) {
        this.code = code;
    }
}
