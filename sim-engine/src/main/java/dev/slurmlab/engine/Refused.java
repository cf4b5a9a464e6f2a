package dev.slurmlab.engine;

/** Slurm's refusal of a submission, in sbatch's words. */
final class Refused extends RuntimeException {
    static final String NODE_CONFIG = "Requested node configuration is not available";
    static final String NODE_COUNT = "Node count specification invalid";
    static final String TIME_LIMIT = "Requested time limit is invalid (missing or exceeds some limit)";
    static final String ACCOUNT = "Invalid account or account/partition combination specified";
    static final String QOS = "Invalid qos specification";
    static final String POLICY =
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
    static final String GRES = "Invalid generic resource (gres) specification";
    static final String FEATURE = "Invalid feature specification";
    static final String DEPENDENCY = "Job dependency problem";
    static final String ARRAY = "Invalid job array specification";

    private static final long serialVersionUID = 1;

    final String message;
    final String detail;

    Refused(String message) {
        this(message, "");
    }

    Refused(String message, String detail) {
        super(detail.isEmpty() ? message : message + " (" + detail + ")", null, false, false);
        this.message = message;
        this.detail = detail;
    }
}
