package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Durations;

/**
 * Guesses run times, which then stand for time limits in plans: in {@link QueueEntry#plannedTime} and {@link
 * Job#expectedEnd}. A job is still killed at its own limit, and that still counts for reservations and TRES limits.
 */
@FunctionalInterface
public interface RunTimePredictor {
    /** The seconds for which a job that was just submitted will run; for an array, each task. Beyond the limit, that counts instead. */
    long predict(Job job);

    /** The job has run for {@code seconds}, as predicted, and goes on. Returns a longer total; by default, its limit. */
    default long correct(Job job, long seconds) {
        return Durations.UNLIMITED;
    }

    /** A run of the job has ended after {@code seconds}, without any for which it was suspended. */
    default void ended(Job job, long seconds) {}
}
