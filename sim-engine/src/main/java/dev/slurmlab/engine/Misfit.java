package dev.slurmlab.engine;

/**
 * Why a request does not suit a partition.
 *
 * @param reason what squeue shows if the job is accepted all the same
 * @param message what sbatch says if it is not
 * @param alwaysRefused whether it is refused whatever EnforcePartLimits says
 */
record Misfit(String reason, String message, String detail, boolean alwaysRefused) {
    static Misfit waits(String reason, String message) {
        return new Misfit(reason, message, "", false);
    }

    static Misfit refused(String message, String detail) {
        return new Misfit(Reasons.BAD_CONSTRAINTS, message, detail, true);
    }
}
