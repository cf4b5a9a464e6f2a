package dev.slurmlab.api.plugin;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A selector's answers about one {@link Demand}. No question changes any state, and none may keep or change its
 * arguments. An answer depends only on the arguments and on what running jobs hold; that of {@link #willRun} also on
 * their expected ends, and on the time only where it says now or a job is overdue.
 */
public interface Fitter {
    /** Whether the demand would fit on {@code candidates} if no job were running. */
    boolean canEverRun(NodeMask candidates);

    /** Proposes a placement for now, supposing {@code victims} gone, or returns null if there is none. */
    @Nullable
    Allocation place(NodeMask candidates, List<Victim> victims);

    /**
     * A quick test by counts. It must be true whenever {@link #place} without victims would succeed on these candidates
     * or on any subset of them; and neither fewer candidates nor a further allocation may turn it from false to true.
     */
    default boolean mayFitNow(NodeMask candidates) {
        return true;
    }

    /**
     * Another quick test. It must be true whenever {@link #willRun} without victims would answer {@code time} or sooner, on
     * these candidates or on any subset of them.
     */
    default boolean mayFitBy(NodeMask candidates, long time) {
        return true;
    }

    /**
     * Finds when and where the demand will fit, as running jobs reach their expected ends. It is now if the demand fits
     * as things are or with {@code victims} gone; otherwise it is later than now.
     *
     * @param trialTime the caller has no use for an earlier start; only newer releases of Slurm take note of this
     * @param giveUpAfter the caller has no use for a later answer; if it is now, only the present need be tried. From 24.11, cons_tres releases no job that ends after it
     * @param answer receives the nodes and the amounts that would be charged
     * @return the time, or {@link Times#NEVER} if the demand will never fit. If the time would be after {@code
     *     giveUpAfter}, any time after that or NEVER may be returned instead, and {@code answer} need not be filled
     */
    long willRun(NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer);
}
