package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import java.util.Map;

/**
 * What became of one job over all its runs, or of several tasks that never started. A job from outside the window has
 * only its use within it.
 *
 * @param ranIn the partition in which it last ran; empty if it never did
 * @param waited the sum of its waits; for a job that never started, how long it was in the queue
 * @param runTime of its last run
 * @param span from its submission to its end
 * @param columns what listener plugins gave for its last run
 */
public record JobOutcome(
        Asked asked,
        String ranIn,
        long waited,
        long runTime,
        TimeSpan span,
        Sums amounts,
        Map<String, Double> columns) {
    public JobOutcome(Asked asked, String ranIn, long waited, long runTime, TimeSpan span, Sums amounts) {
        this(asked, ranIn, waited, runTime, span, amounts, Map.of());
    }

    /** How many jobs that count it stands for. */
    public long jobs() {
        return (long) (amounts.get(Amount.STARTED) + amounts.get(Amount.NEVER_STARTED) + amounts.get(Amount.REJECTED));
    }

    /** Whether it started, be it a job that counts or not. */
    public boolean ran() {
        return !ranIn.isEmpty() || started();
    }

    /** Whether it counts, and started. */
    public boolean started() {
        return amounts.get(Amount.STARTED) > 0;
    }

    boolean turnedAway() {
        return amounts.get(Amount.REJECTED) + amounts.get(Amount.DROPPED) > 0;
    }

    public JobOutcome withRequest(Asked other) {
        return new JobOutcome(other, ranIn, waited, runTime, span, amounts, columns);
    }
}
