package dev.slurmlab.engine.internal.terms;

/** Slurm's refusal of a submission, in sbatch's words. */
public final class Refused extends RuntimeException {
    public static final String NODE_CONFIG = "Requested node configuration is not available";
    public static final String NODE_COUNT = "Node count specification invalid";
    static final String TIME_LIMIT = "Requested time limit is invalid (missing or exceeds some limit)";
    public static final String ACCOUNT = "Invalid account or account/partition combination specified";
    public static final String QOS = "Invalid qos specification";
    public static final String POLICY =
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
    public static final String GRES = "Invalid generic resource (gres) specification";
    public static final String FEATURE = "Invalid feature specification";
    public static final String DEPENDENCY = "Job dependency problem";
    public static final String ARRAY = "Invalid job array specification";

    private static final long serialVersionUID = 1;

    public final String message;
    public final String detail;

    /** Whether Slurm had made the job's record by then, which counts as an update. */
    public boolean leftRecord() {
        return message.equals(NODE_CONFIG)
                || message.equals(DEPENDENCY)
                || message.equals(FEATURE)
                || message.endsWith("requested reservation")
                || message.startsWith("Requested reservation");
    }

    public Refused(String message) {
        this(message, "");
    }

    public Refused(String message, String detail) {
        super(detail.isEmpty() ? message : message + " (" + detail + ")", null, false, false);
        this.message = message;
        this.detail = detail;
    }
}
