package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.result.PendingReasons;

/**
 * Why a request does not suit a partition.
 *
 * @param reason what squeue shows if the job is accepted all the same
 * @param message what sbatch says if it is not
 * @param alwaysRefused whether it is refused whatever EnforcePartLimits says
 */
public record Misfit(String reason, String message, String detail, boolean alwaysRefused) {
    static Misfit waits(String reason, String message) {
        return new Misfit(reason, message, "", false);
    }

    public static Misfit refused(String message, String detail) {
        return new Misfit(PendingReasons.BAD_CONSTRAINTS, message, detail, true);
    }
}
