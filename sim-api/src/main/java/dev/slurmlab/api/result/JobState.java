package dev.slurmlab.api.result;

import java.util.Optional;

/** The states of a job, as sacct names them. */
public enum JobState {
    PENDING("PD"),
    RUNNING("R"),
    SUSPENDED("S"),
    COMPLETED("CD"),
    CANCELLED("CA"),
    FAILED("F"),
    TIMEOUT("TO"),
    NODE_FAIL("NF"),
    PREEMPTED("PR"),
    BOOT_FAIL("BF"),
    DEADLINE("DL"),
    OUT_OF_MEMORY("OOM"),
    REQUEUED("RQ"),
    RESIZING("RS"),
    REVOKED("RV");

    private final String code;

    JobState(String code) {
        this.code = code;
    }

    /** Finds a state by its name or code, in any letter case. */
    public static Optional<JobState> parse(String text) {
        for (JobState state : values()) {
            if (state.name().equalsIgnoreCase(text) || state.code.equalsIgnoreCase(text)) {
                return Optional.of(state);
            }
        }
        return Optional.empty();
    }

    /** The short form that squeue prints. */
    public String code() {
        return code;
    }

    public boolean isEnded() {
        return this != PENDING && this != RUNNING && this != SUSPENDED;
    }
}
