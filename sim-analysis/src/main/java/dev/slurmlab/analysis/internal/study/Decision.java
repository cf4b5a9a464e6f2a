package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.Multimaps;
import dev.slurmlab.analysis.metrics.Metric;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The choice among the variants that share a baseline.
 *
 * @param subject the one to choose; if there is none, the one that comes nearest or that would mislead most
 * @param asGood others that are better than the baseline, and that the replicas do not tell from it
 */
public record Decision(List<Comparison> options, Comparison subject, List<Comparison> asGood) {
    /** One for each baseline, in order. */
    public static List<Decision> of(List<Comparison> all, Metric metric) {
        return Multimaps.asMap(Multimaps.index(all, one -> one.baseline)).values().stream()
                .map(options -> among(options, metric))
                .toList();
    }

    private static Decision among(List<Comparison> options, Metric metric) {
        double sign = metric.better() == Metric.Better.HIGHER ? -1 : 1;
        List<Comparison> ranked = options.stream()
                .sorted(Comparator.<Comparison>comparingInt(one -> rank(one, sign))
                        .thenComparingDouble(one -> sign * one.headline().difference()))
                .toList();
        Comparison first = ranked.get(0);
        return new Decision(
                options,
                first,
                ranked.stream()
                        .skip(1)
                        .filter(other -> other.judgement() == Comparison.Judgement.BETTER && !first.differsFrom(other))
                        .toList());
    }

    private static int rank(Comparison one, double sign) {
        return switch (one.judgement()) {
            case BETTER -> 0;
            case DIFFERENT, TRADE_OFF -> 1;
            case UNSETTLED -> sign * one.headline().difference() < 0 ? 2 : 4;
            case NEGLIGIBLE -> 5;
            case WORSE -> one.losesWork() ? 3 : 6;
        };
    }

    public String baseline() {
        return subject.baseline;
    }

    /** The variant to choose: the baseline unless one is better. Empty if that is a matter of taste. */
    public Optional<String> choice() {
        return switch (subject.judgement()) {
            case BETTER -> Optional.of(subject.variant);
            case DIFFERENT, TRADE_OFF -> Optional.empty();
            default -> Optional.of(subject.baseline);
        };
    }
}
