package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.inspect.internal.output.Figures;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * How a figure differs between a variant and its baseline, replica by replica.
 *
 * @param before the baseline's mean
 */
record Change(double before, Estimate difference, Verdict verdict) {
    /** What the replicas allow one to say. */
    enum Verdict {
        LOWER,
        HIGHER,
        WITHIN_NOISE,
        IDENTICAL,
        /** There are not two pairs of replicas. */
        UNKNOWN;

        String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        String words() {
            return this == UNKNOWN ? "too few replicas" : key().replace('_', ' ');
        }

        boolean isReal() {
            return this == LOWER || this == HIGHER;
        }
    }

    static Change of(double[] baseline, double[] variant) {
        Estimate difference = Estimate.of(IntStream.range(0, variant.length)
                .mapToDouble(i -> variant[i] - baseline[i])
                .toArray());
        double[] paired = IntStream.range(0, variant.length)
                .filter(i -> Double.isFinite(variant[i]))
                .mapToDouble(i -> baseline[i])
                .toArray();
        return new Change(Estimate.of(paired).mean(), difference, verdict(difference));
    }

    private static Verdict verdict(Estimate difference) {
        if (Double.isNaN(difference.margin())) {
            return Verdict.UNKNOWN;
        }
        if (difference.mean() == 0 && difference.margin() == 0) {
            return Verdict.IDENTICAL;
        }
        if (difference.pValue() >= Estimate.ALPHA) {
            return Verdict.WITHIN_NOISE;
        }
        return difference.mean() < 0 ? Verdict.LOWER : Verdict.HIGHER;
    }

    /** Applies Holm's correction: among many users, some would otherwise seem to gain or lose by chance alone. */
    static <K> Map<K, Change> corrected(Map<K, Change> family) {
        List<Map.Entry<K, Change>> tested = family.entrySet().stream()
                .filter(entry -> entry.getValue().verdict != Verdict.UNKNOWN)
                .sorted(Comparator.comparingDouble(
                        entry -> entry.getValue().difference.pValue()))
                .toList();
        Map<K, Change> result = new LinkedHashMap<>(family);
        boolean holds = true;
        for (int rank = 0; rank < tested.size(); rank++) {
            Change change = tested.get(rank).getValue();
            holds &= change.difference.pValue() < Estimate.ALPHA / (tested.size() - rank);
            if (!holds && change.verdict.isReal()) {
                result.put(
                        tested.get(rank).getKey(), new Change(change.before, change.difference, Verdict.WITHIN_NOISE));
            }
        }
        return result;
    }

    double after() {
        return before + difference.mean();
    }

    /** The difference as a share of the baseline; NaN if that is zero. */
    double relative() {
        return before == 0 ? Double.NaN : difference.mean() / before;
    }

    /** Such as {@code -12.0% ± 3.1%}; in the figure's own unit where a percentage would mislead. */
    String format(Metric metric) {
        boolean relative = before != 0 && (metric.isDuration() || metric == Metric.SLOWDOWN);
        java.util.function.DoubleFunction<String> unit = value -> relative
                ? Figures.percent(value / before)
                : metric.isShare() ? Figures.decimal(100 * value, 1) : metric.format(value);
        String margin = Double.isNaN(difference.margin()) ? "" : " ± " + unit.apply(difference.margin());
        return Figures.signed(unit.apply(difference.mean())) + margin + (metric.isShare() ? " points" : "");
    }
}
