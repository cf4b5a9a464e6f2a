package dev.slurmlab.analysis.advise;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The mean simulated wait of some jobs, in seconds, with their own limits and with the suggested ones.
 *
 * @param least the smallest saving of any seed
 * @param most the greatest
 */
public record Saving(double before, double after, double least, double most) {
    /** From the mean waits of each seed. NaN stands for a run in which none of the jobs started. */
    static Saving of(double[] before, double[] after) {
        double[] saved = IntStream.range(0, before.length)
                .mapToDouble(seed -> before[seed] - after[seed])
                .toArray();
        return new Saving(
                Arrays.stream(before).average().orElse(Double.NaN),
                Arrays.stream(after).average().orElse(Double.NaN),
                Arrays.stream(saved).min().orElse(Double.NaN),
                Arrays.stream(saved).max().orElse(Double.NaN));
    }

    double saved() {
        return before - after;
    }
}
