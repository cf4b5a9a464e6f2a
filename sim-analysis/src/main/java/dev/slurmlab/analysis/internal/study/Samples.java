package dev.slurmlab.analysis.internal.study;

import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The figures of groups over replicas. A chosen group keeps every value; the others keep a few, and the means of all. */
public final class Samples {
    private static final List<Metric> KEPT = List.of(Metric.MEAN_WAIT, Metric.DELAY);

    /** Flat arrays, for a sweep has one for every user in every variant. */
    private static final class Series {
        final double[] sums = new double[Metric.ALL.size()];
        final int[] counts = new int[sums.length];
        final List<Metric> kept;

        /** The value in each replica of each metric of a plugin. */
        final Map<Metric, double[]> ofPlugins = new HashMap<>();

        /** By metric, and then by replica. */
        final double[] values;

        Series(List<Metric> kept, int replicas) {
            this.kept = kept;
            values = new double[kept.size() * replicas];
            Arrays.fill(values, Double.NaN);
        }
    }

    private final Predicate<Group> chosen;
    private final int replicas;
    private final Map<Group, Series> groups = new LinkedHashMap<>();
    private int added;

    public Samples(Predicate<Group> chosen, int replicas) {
        this.chosen = chosen;
        this.replicas = replicas;
    }

    /** Adds the next replica. */
    public void add(Map<Group, Measures> figures) {
        figures.forEach((group, measures) -> {
            Series series = groups.computeIfAbsent(
                    group, absent -> new Series(chosen.test(group) ? Metric.ALL : KEPT, replicas));
            for (Metric metric : Metric.ALL) {
                if (Double.isFinite(measures.get(metric))) {
                    series.sums[metric.index] += measures.get(metric);
                    series.counts[metric.index]++;
                }
            }
            for (Metric metric : measures.ofPlugins()) {
                series.ofPlugins.computeIfAbsent(metric, absent -> unknown())[added] = measures.get(metric);
            }
            for (int i = 0; i < series.kept.size(); i++) {
                series.values[i * replicas + added] = measures.get(series.kept.get(i));
            }
        });
        added++;
    }

    public Set<Group> groups() {
        return groups.keySet();
    }

    /** One for each replica; not finite where it has none. */
    public double[] values(Group group, Metric metric) {
        if (metric.index < 0) {
            Series series = groups.get(group);
            return series == null
                    ? unknown()
                    : series.ofPlugins.getOrDefault(metric, unknown()).clone();
        }
        Series series = Objects.requireNonNullElseGet(groups.get(group), () -> new Series(List.of(metric), replicas));
        int from = series.kept.indexOf(metric) * replicas;
        return Arrays.copyOfRange(series.values, from, from + replicas);
    }

    /** The metrics of plugins that any group has. */
    public Stream<Metric> ofPlugins() {
        return groups.values().stream().flatMap(series -> series.ofPlugins.keySet().stream());
    }

    private double[] unknown() {
        double[] values = new double[replicas];
        Arrays.fill(values, Double.NaN);
        return values;
    }

    public double mean(Group group, Metric metric) {
        if (metric.index < 0) {
            return Arrays.stream(values(group, metric))
                    .filter(Double::isFinite)
                    .average()
                    .orElse(Double.NaN);
        }
        Series series = groups.get(group);
        return series == null ? Double.NaN : series.sums[metric.index] / series.counts[metric.index];
    }
}
