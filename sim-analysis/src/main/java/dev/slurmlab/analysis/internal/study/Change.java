package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.Maps;
import dev.slurmlab.analysis.metrics.Metric;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * How a figure differs between a variant and its baseline, replica by replica.
 *
 * <p>A change is real only if it is surely more than half of what is negligible, since with enough replicas every change
 * differs from zero. Between that half and the whole either word may be used, so enough replicas always settle it.
 * Where replicas share their jobs, it must also surely be more than {@link Accidents} can make.
 *
 * @param low the lower end of the difference's confidence interval, as {@code high} is the upper
 * @param chance of a change this large if the true one were too small to matter
 * @param spread the standard deviation of one replica's difference, as a share of the larger mean
 * @param negligible whether the whole interval is too small to matter
 * @param replicasNeeded about how many would settle a change of this size; 0 if more would not help
 */
public record Change(
        double before,
        double after,
        double low,
        double high,
        double chance,
        double spread,
        Verdict verdict,
        boolean negligible,
        long replicasNeeded) {

    /** Stricter than the interval, so that few changes that do nothing are called real. */
    private static final double MOST_CHANCE = 0.02;

    /** The normal quantile of that chance, and enough more that three tries in four succeed. */
    private static final double ERRORS_NEEDED = 3;

    /** What the replicas allow one to say. */
    public enum Verdict {
        LOWER,
        HIGHER,
        /** Not zero, but too small to matter. */
        NEGLIGIBLE,
        WITHIN_NOISE,
        IDENTICAL,
        /** The variant does not do work that the baseline does, so no gain counts. */
        LOSES_WORK,
        /** There are not two pairs of replicas. */
        UNKNOWN;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isReal() {
            return this == LOWER || this == HIGHER;
        }
    }

    /** A change is negligible if it is less than a share of the baseline, or than an amount. */
    record Tolerance(double share, double amount) {
        /** For one user among many, who would not notice less. */
        static final Tolerance OF_GROUP_WAIT = new Tolerance(0.1, 60);

        static Tolerance of(Metric metric) {
            return switch (metric.unit()) {
                case SECONDS -> new Tolerance(0.02, 10);
                case SHARE -> new Tolerance(0, 0.005);
                case NUMBER -> new Tolerance(0.02, 0.02);
                case COUNT, RESOURCE_SECONDS -> new Tolerance(0.02, 0);
            };
        }
    }

    static Change of(Metric metric, double[] baseline, double[] variant) {
        return of(metric, baseline, variant, Tolerance.of(metric), 0, 0);
    }

    /** {@code leastSpread} guards against a few replicas that agree by luck; {@code accident} is in scatters of one pair. */
    static Change of(
            Metric metric,
            double[] baseline,
            double[] variant,
            Tolerance tolerance,
            double leastSpread,
            double accident) {
        int[] pairs = IntStream.range(0, variant.length)
                .filter(i -> Double.isFinite(variant[i] - baseline[i]))
                .toArray();
        double before =
                Arrays.stream(pairs).mapToDouble(i -> baseline[i]).average().orElse(Double.NaN);
        double after =
                Arrays.stream(pairs).mapToDouble(i -> variant[i]).average().orElse(Double.NaN);
        if (pairs.length < 2) {
            return new Change(before, after, Double.NaN, Double.NaN, 1, Double.NaN, Verdict.UNKNOWN, false, 0);
        }
        if (Arrays.stream(pairs).allMatch(i -> variant[i] == baseline[i])) {
            return new Change(before, after, 0, 0, 1, 0, Verdict.IDENTICAL, true, 0);
        }
        // The interval of a ratio is that of its logarithm, by the delta method, and so never reaches -100%.
        boolean ratio = metric.changesByRatio(before) && after > 0;
        DoubleUnaryOperator toScale = difference -> ratio ? Math.log1p(Math.max(-1, difference / before)) : difference;
        DoubleUnaryOperator fromScale = effect -> ratio ? before * Math.expm1(effect) : Math.max(-before, effect);
        double unit = ratio ? 1 : Math.max(before, after);
        double spread = Mean.of(Arrays.stream(pairs)
                        .mapToDouble(i -> ratio ? variant[i] / after - baseline[i] / before : variant[i] - baseline[i])
                        .toArray())
                .spread();
        Mean effect =
                new Mean(toScale.applyAsDouble(after - before), Math.max(spread, leastSpread * unit), pairs.length);
        double low = fromScale.applyAsDouble(effect.low());
        double high = fromScale.applyAsDouble(effect.high());
        double negligible = Math.max(tolerance.share * before, tolerance.amount);
        double half = Math.max(
                accident * spread, Math.abs(toScale.applyAsDouble(Math.copySign(negligible / 2, after - before))));
        boolean small = -negligible < low && high < negligible;
        double chance = small ? 1 : effect.chanceWithin(half);
        Change change = new Change(before, after, low, high, chance, spread / unit, Verdict.WITHIN_NOISE, small, 0);
        if (chance < MOST_CHANCE) {
            return change.with(after < before ? Verdict.LOWER : Verdict.HIGHER, 0);
        }
        if (small) {
            return change.holdsZero() ? change : change.with(Verdict.NEGLIGIBLE, 0);
        }
        double size = Math.abs(effect.mean());
        if (size + effect.margin() < 2 * accident * spread) {
            return change;
        }
        double room = Math.max(size - half, Math.max(2 * accident * spread, toScale.applyAsDouble(negligible)) - size);
        long needed = room > 0
                ? (long) Math.ceil(Math.pow(ERRORS_NEEDED * effect.spread() / room, 2)) + 2
                : 4L * pairs.length;
        return change.with(Verdict.WITHIN_NOISE, rounded(Math.max(needed, pairs.length * 3L / 2 + 1)));
    }

    /** Upwards, to two digits: it is a rough figure. */
    private static long rounded(long count) {
        return BigDecimal.valueOf(count)
                .round(new MathContext(2, RoundingMode.UP))
                .longValue();
    }

    /**
     * Withdraws what chance could explain among so many changes, by Benjamini and Hochberg's method. If none is real, one
     * stands with at most the chance {@code level}; if many are, at most that share of them is false.
     */
    static <K> Map<K, Change> screened(Map<K, Change> family, double level, int replicas) {
        double[] chances = family.values().stream()
                .filter(change -> change.verdict != Verdict.UNKNOWN && change.verdict != Verdict.IDENTICAL)
                .mapToDouble(Change::chance)
                .sorted()
                .toArray();
        double most = IntStream.range(0, chances.length)
                .filter(rank -> chances[rank] <= level * (rank + 1) / chances.length)
                .mapToDouble(rank -> chances[rank])
                .max()
                .orElse(-1);
        return new LinkedHashMap<>(Maps.transformValues(
                family,
                change -> change.verdict.isReal() && change.chance > most
                        ? change.with(Verdict.WITHIN_NOISE, 2L * replicas)
                        : change));
    }

    Change with(Verdict other, long needed) {
        return new Change(before, after, low, high, chance, spread, other, negligible, needed);
    }

    /** Whether it is real, and the way that the metric should go. */
    boolean improves(Metric metric) {
        return verdict == (metric.better() == Metric.Better.LOWER ? Verdict.LOWER : Verdict.HIGHER)
                && metric.better() != Metric.Better.NEITHER;
    }

    boolean harms(Metric metric) {
        return verdict.isReal() && !improves(metric) && metric.better() != Metric.Better.NEITHER;
    }

    boolean holdsZero() {
        return low <= 0 && 0 <= high;
    }

    public double difference() {
        return after - before;
    }

    /** An amount as a share of the baseline; NaN if that is zero. */
    public double relative(double amount) {
        return before == 0 ? Double.NaN : amount / before;
    }

    /** Such as {@code -12.0% (-15.0% to -8.9%)}. */
    public String format(Metric metric) {
        String size = Double.isNaN(difference()) ? "-" : metric.formatChange(before, difference());
        return Double.isNaN(low) || verdict == Verdict.IDENTICAL ? size : size + " (" + interval(metric) + ")";
    }

    public String interval(Metric metric) {
        return (metric.formatChange(before, low) + " to " + metric.formatChange(before, high))
                .replace(" points to", " to");
    }
}
