package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Times;
import java.util.List;
import java.util.Optional;

/** Gives pending jobs their priorities, as Slurm's {@code PriorityType} does. */
@FunctionalInterface
public interface PriorityPolicy {
    /** The highest priority. The lowest is 1, and the engine clamps answers to that range. */
    long MAX_PRIORITY = 0xFFFF_FFFFL;

    /** A priority for a score of any size and sign, such that a higher score never gives a lower one. Seven digits count. */
    static long ofScore(double score) {
        if (Double.isNaN(score)) {
            throw new IllegalArgumentException("the score is NaN");
        }
        int bits = Float.floatToIntBits((float) score + 0f);
        return Integer.toUnsignedLong(bits < 0 ? ~bits : bits | Integer.MIN_VALUE);
    }

    /**
     * Computes a fresh priority: at submission, on release, after an update and perhaps after a requeue. The engine
     * asks for each of a job's entries in turn, first to last, before it asks about another job.
     */
    long priority(QueueEntry entry);

    /** Recomputes a priority after a {@link #refresh}. Entries come in any order, and held ones not at all. */
    default long refreshed(QueueEntry entry) {
        return priority(entry);
    }

    /**
     * Spares a deep queue's refreshes. Of entries with equal answers, one with a later {@link Job#accrueTime} must never
     * have a higher {@link #refreshed} priority, and that priority must not depend on when between two refreshes it is
     * asked for. The engine may then ask late, or not at all.
     */
    default Optional<Object> cohort(QueueEntry entry) {
        return Optional.empty();
    }

    /**
     * Brings usage up to now, after which the engine asks for {@link #refreshed} priorities. It is first called when
     * the controller starts.
     *
     * @return when to be called next, or {@link Times#NEVER}
     */
    default long refresh() {
        return Times.NEVER;
    }

    /** Whether to ask for {@link #refreshed} priorities before every pass and cycle too, because they change with time. */
    default boolean refreshesEveryPass() {
        return false;
    }

    /** Whether priorities depend on {@link Job#accrueTime}, and so must be asked for again when a job is requeued. */
    default boolean ages() {
        return false;
    }

    /** The job now holds resources, and is to be charged for them. */
    default void started(Job job) {}

    /** The job, which had started, has just ended or been requeued. It still shows what it held. */
    default void ended(Job job) {}

    /** The terms that made up the entry's present priority, for sprio. */
    default List<PriorityTerm> terms(QueueEntry entry) {
        return List.of();
    }

    /** One row for each association in the site's order, for sshare and EnforceUsageThreshold; or none at all. */
    default List<Share> shares() {
        return List.of();
    }
}
