package dev.slurmlab.analysis.fit;

import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.Percentiles;
import java.util.Arrays;
import java.util.List;

/**
 * How near some replays come to the real waits of some jobs.
 *
 * @param jobError the mean, over jobs, of how far the logarithm of a wait is out
 */
record Closeness(int jobs, Waits real, Waits replayed, double jobError) {
    /** Added to each wait before its logarithm is taken, so that seconds more or less do not count. */
    private static final double SHORT_WAIT = 300;

    /** In seconds. */
    record Waits(double mean, double median, double p90) {
        static Waits of(long[] waits) {
            if (waits.length == 0) {
                return new Waits(Double.NaN, Double.NaN, Double.NaN);
            }
            long[] sorted = waits.clone();
            Arrays.sort(sorted);
            return new Waits(
                    Arrays.stream(sorted).average().orElseThrow(),
                    (double) sorted[(int) Percentiles.index(sorted.length, 50)],
                    (double) sorted[(int) Percentiles.index(sorted.length, 90)]);
        }

        Json json() {
            return Json.object()
                    .put(Metric.MEAN_WAIT.key(), mean)
                    .put(Metric.MEDIAN_WAIT.key(), median)
                    .put(Metric.P90_WAIT.key(), p90);
        }
    }

    /** Each array has the same jobs in the same order. */
    static Closeness of(long[] real, List<long[]> replays) {
        double sum = 0;
        for (long[] replay : replays) {
            for (int job = 0; job < real.length; job++) {
                sum += distance((double) real[job], (double) replay[job]);
            }
        }
        long[] pooled = replays.stream().flatMapToLong(Arrays::stream).toArray();
        return new Closeness(real.length, Waits.of(real), Waits.of(pooled), sum / pooled.length);
    }

    /** Job by job the shortest waits would be the safest guess, so the whole distribution counts too. */
    double error() {
        return jobError
                + (distance(real.mean, replayed.mean)
                                + distance(real.median, replayed.median)
                                + distance(real.p90, replayed.p90))
                        / 3;
    }

    private static double distance(double one, double other) {
        return Math.abs(Math.log((one + SHORT_WAIT) / (other + SHORT_WAIT)));
    }

    Json json() {
        return replayed.json().put("error", error());
    }
}
