package dev.slurmlab.analysis.report;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import java.util.stream.LongStream;

/** The least and the greatest that a count reached in each bin of time, which a mean would hide. */
public final class Extremes {
    private static final int COUNT_BITS = 25;
    private static final long BIAS = 1L << (COUNT_BITS - 1);

    /** {@code peakAt} is when the greatest of all was first reached. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Ranges(double[] least, double[] greatest, long peak, long peakAt) {}

    /** Gathers the spans for which the count is raised, within one stretch of time. */
    public static final class Builder {
        private final TimeSpan whole;
        private final LongStream.Builder changes = LongStream.builder();

        public Builder(TimeSpan whole) {
            this.whole = whole;
        }

        public void add(TimeSpan span, long count) {
            long from = Math.max(span.start(), whole.start()) - whole.start();
            long until = Math.min(span.end(), whole.end()) - whole.start();
            long size = Math.min(count, BIAS - 1);
            if (from < until) {
                changes.add(from << COUNT_BITS | (BIAS + size)).add(until << COUNT_BITS | (BIAS - size));
            }
        }

        public Extremes build() {
            return new Extremes(whole.start(), changes.build().sorted().toArray());
        }
    }

    private final long origin;

    /** Each change as its time and then its size, so that sorting numbers sorts them. */
    private final long[] sorted;

    private Extremes(long origin, long[] sorted) {
        this.origin = origin;
        this.sorted = sorted;
    }

    /** The bins must lie within the builder's stretch. */
    public Ranges ranges(Bins bins) {
        double[] least = new double[bins.count()];
        double[] greatest = new double[bins.count()];
        long level = 0;
        long peak = 0;
        long peakAt = bins.span().start();
        int next = 0;
        for (int bin = 0; bin < least.length; bin++) {
            least[bin] = Double.POSITIVE_INFINITY;
            for (long time = bins.start(bin);
                    time < bins.start(bin + 1);
                    time = next < sorted.length ? timeOf(sorted[next]) : Times.NEVER) {
                for (; next < sorted.length && timeOf(sorted[next]) <= time; next++) {
                    level += (sorted[next] & (2 * BIAS - 1)) - BIAS;
                }
                least[bin] = Math.min(least[bin], (double) level);
                greatest[bin] = Math.max(greatest[bin], (double) level);
                peakAt = level > peak ? time : peakAt;
                peak = Math.max(peak, level);
            }
        }
        return new Ranges(least, greatest, peak, peakAt);
    }

    private long timeOf(long change) {
        return origin + (change >> COUNT_BITS);
    }
}
