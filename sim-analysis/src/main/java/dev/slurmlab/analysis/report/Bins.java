package dev.slurmlab.analysis.report;

import dev.slurmlab.api.TimeSpan;
import java.util.stream.IntStream;

/** A span of time cut into equal steps of whole seconds; the last may be shorter. */
public record Bins(TimeSpan span, long width) {
    public static Bins atMost(int count, TimeSpan span) {
        return new Bins(span, Math.max(1, (span.length() + count - 1) / count));
    }

    public int count() {
        return (int) ((span.length() + width - 1) / width);
    }

    public long start(int bin) {
        return Math.min(span.start() + bin * width, span.end());
    }

    long length(int bin) {
        return start(bin + 1) - start(bin);
    }

    /** The bin that holds {@code time}; up to {@link #count} for the end of the span and later. */
    int of(long time) {
        return (int) ((clip(time) - span.start()) / width);
    }

    /** The first bin that starts at or after {@code time}, or {@link #count}. */
    int firstFrom(long time) {
        return (int) ((clip(time) - span.start() + width - 1) / width);
    }

    long clip(long time) {
        return Math.max(span.start(), Math.min(time, span.end()));
    }

    public double[] middles() {
        return IntStream.range(0, count())
                .mapToDouble(bin -> start(bin) + length(bin) / 2.0)
                .toArray();
    }
}
