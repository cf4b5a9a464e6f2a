package dev.slurmlab.analysis.metrics;

import dev.slurmlab.formats.output.Percentiles;
import java.util.Arrays;

/**
 * Lengths of time, in bounded memory. Percentiles are exact up to a given number of values; beyond it the values move
 * into logarithmic buckets, and percentiles are within 0.4%. The mean and the maximum are always exact.
 */
final class Distribution {
    private static final int PRECISION_BITS = 7;

    private final int exactLimit;
    private int[] values = new int[4];
    private int[] buckets = new int[0];
    private boolean sorted;
    private long count;
    private long sum;
    private long max;

    Distribution(int exactLimit) {
        this.exactLimit = exactLimit;
    }

    /** Adds a length that is not negative. */
    void add(long seconds) {
        int value = (int) Math.min(seconds, Integer.MAX_VALUE);
        if (count < exactLimit) {
            if (count == values.length) {
                values = Arrays.copyOf(values, 2 * values.length);
            }
            values[(int) count] = value;
            sorted = false;
        } else {
            if (count == exactLimit) {
                moveToBuckets();
            }
            addToBucket(value);
        }
        count++;
        sum += seconds;
        max = Math.max(max, seconds);
    }

    /** The least value that at least {@code percent} in 100 do not exceed; NaN if there are none. */
    double percentile(int percent) {
        if (count == 0) {
            return Double.NaN;
        }
        long rank = Percentiles.index(count, percent) + 1;
        if (count > exactLimit) {
            return percent == 100 ? (double) max : (double) Math.min(max, fromBuckets(rank));
        }
        if (!sorted) {
            Arrays.sort(values, 0, (int) count);
            sorted = true;
        }
        return values[(int) rank - 1];
    }

    double mean() {
        return (double) sum / count;
    }

    private void moveToBuckets() {
        for (int i = 0; i < count; i++) {
            addToBucket(values[i]);
        }
        values = new int[0];
    }

    private void addToBucket(int value) {
        int shift = Math.max(0, 31 - Integer.numberOfLeadingZeros(value) - PRECISION_BITS);
        int bucket = (shift << PRECISION_BITS) + (value >> shift);
        if (bucket >= buckets.length) {
            buckets = Arrays.copyOf(buckets, bucket + (1 << PRECISION_BITS));
        }
        buckets[bucket]++;
    }

    private long fromBuckets(long rank) {
        int bucket = 0;
        for (long seen = buckets[0]; seen < rank; seen += buckets[bucket]) {
            bucket++;
        }
        int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
        long lowest = (long) (bucket - (shift << PRECISION_BITS)) << shift;
        return lowest + (1L << shift) / 2;
    }
}
