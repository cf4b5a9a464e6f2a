package dev.slurmlab.analysis.fit;

import com.google.common.collect.ImmutableMap;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.history.UnknownUsers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Settings of priority/multifactor.
 *
 * @param size negative if small jobs are favoured
 * @param qos the points of each QOS, and {@code partitions} of each partition; empty if they do not differ
 * @param exact whether the weights explain the recorded Priority so well that replays need not tune them
 */
record PriorityGuess(
        double age,
        double fairShare,
        double size,
        Map<String, Double> qos,
        Map<String, Double> partitions,
        long maxAge,
        long halfLife,
        boolean classic,
        boolean exact,
        String evidence) {
    private static final int LARGEST_FACTOR = 1000;

    PriorityGuess withAge(double weight) {
        return new PriorityGuess(weight, fairShare, size, qos, partitions, maxAge, halfLife, classic, exact, evidence);
    }

    PriorityGuess withSize(double weight) {
        return new PriorityGuess(age, fairShare, weight, qos, partitions, maxAge, halfLife, classic, exact, evidence);
    }

    PriorityGuess fairShareAlone() {
        return new PriorityGuess(0, fairShare, 0, Map.of(), Map.of(), maxAge, halfLife, classic, exact, evidence);
    }

    /** The weights by their keys. */
    Map<String, Long> weights() {
        return ImmutableMap.of(
                "PriorityWeightAge",
                rounded(age),
                "PriorityWeightFairshare",
                rounded(fairShare),
                "PriorityWeightJobSize",
                rounded(Math.abs(size)),
                "PriorityWeightQOS",
                rounded(largest(qos)),
                "PriorityWeightPartition",
                rounded(largest(partitions)));
    }

    /** The lines of slurm.conf that it comes to, where the files have none. */
    Map<String, String> lines(Evidence evidence) {
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("PriorityType", "priority/multifactor");
        // Only ratios matter, so a weight that the files state sets the scale of the others.
        double scale = weights().entrySet().stream()
                .filter(weight -> weight.getValue() > 0 && statedWeight(evidence, weight.getKey()) > 0)
                .max(Map.Entry.comparingByValue())
                .map(weight -> (double) statedWeight(evidence, weight.getKey()) / (double) weight.getValue())
                .orElse(1.0);
        weights().forEach((key, weight) -> lines.put(key, Long.toString(rounded(scale * (double) weight))));
        lines.values().removeIf("0"::equals);
        if (age > 0 && maxAge != SlurmDefaults.PRIORITY_MAX_AGE) {
            lines.put("PriorityMaxAge", Durations.format(maxAge));
        }
        if (fairShare > 0 && halfLife != SlurmDefaults.PRIORITY_DECAY_HALF_LIFE) {
            lines.put("PriorityDecayHalfLife", Durations.format(halfLife));
        }
        if (fairShare > 0 && classic) {
            lines.put("PriorityFlags", "NO_FAIR_TREE");
        }
        if (size < 0) {
            lines.put("PriorityFavorSmall", "YES");
        }
        if (fairShare > 0 && evidence.guessesUsers) {
            lines.put(UnknownUsers.KEY, UnknownUsers.BY_REQUEST);
        }
        lines.keySet().removeIf(evidence::states);
        return lines;
    }

    static long statedWeight(Evidence evidence, String key) {
        return evidence.stated.settings().number(key, 0, 0, Long.MAX_VALUE);
    }

    Site apply(Site original, Evidence evidence) {
        Site site = Evidence.withAccounting(original);
        for (Map.Entry<String, String> line : lines(evidence).entrySet()) {
            site = Evidence.set(site, line.getKey(), line.getValue());
        }
        if (evidence.stated.accounts().qos().stream().allMatch(one -> one.priority() == 0)) {
            for (Map.Entry<String, Double> one : qos.entrySet()) {
                site = evidence.withQos(site, one.getKey(), builder -> builder.priority(factor(one.getValue(), qos)));
            }
        }
        if (evidence.stated.cluster().partitions().stream().allMatch(one -> one.priorityJobFactor() == 1)) {
            for (Map.Entry<String, Double> one : partitions.entrySet()) {
                site = Evidence.withPartition(
                        site, one.getKey(), builder -> builder.priorityJobFactor(factor(one.getValue(), partitions)));
            }
        }
        return site;
    }

    private static int factor(double points, Map<String, Double> all) {
        return (int) rounded(LARGEST_FACTOR * points / largest(all));
    }

    private static double largest(Map<String, Double> points) {
        return points.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
    }

    /** To two digits, which is all that a history can tell. */
    private static long rounded(double value) {
        return Math.min(
                PriorityPolicy.MAX_PRIORITY,
                new BigDecimal(Math.round(value)).round(new MathContext(2)).longValue());
    }
}
