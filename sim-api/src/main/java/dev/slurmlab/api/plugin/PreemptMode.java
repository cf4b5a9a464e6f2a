package dev.slurmlab.api.plugin;

/** What becomes of a preempted job. */
public enum PreemptMode {
    OFF,
    CANCEL,
    REQUEUE,
    SUSPEND
}
