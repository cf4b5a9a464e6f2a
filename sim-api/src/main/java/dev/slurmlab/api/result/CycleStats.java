package dev.slurmlab.api.result;

/**
 * What sdiag counts of one backfill cycle.
 *
 * @param time when it began, in epoch seconds
 * @param depth entries that passed the first limit check
 * @param tested entries that reached will-run
 * @param tableSize time slices created
 * @param started jobs started
 * @param seconds its modelled length; 0 unless the controller's speed is modelled
 */
public record CycleStats(
        long time, int queueLength, int depth, int tested, int tableSize, int started, double seconds) {}
