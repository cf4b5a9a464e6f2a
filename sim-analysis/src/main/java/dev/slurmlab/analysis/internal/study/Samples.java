package dev.slurmlab.analysis.internal.study;

import com.google.common.collect.Maps;
import dev.slurmlab.analysis.internal.metrics.Group;
import dev.slurmlab.analysis.internal.metrics.Measures;
import dev.slurmlab.analysis.internal.metrics.Metric;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The figures of groups over replicas. A chosen group keeps every value; the others keep a few, and the means of all. */
public final class Samples {
    private static final List<Metric> KEPT = List.of(Metric.MEAN_WAIT, Metric.SUBMIT_TO_START, Metric.STARTED);

    private static final class Series {
        final double[] values;
        double sum;
        int count;

        Series(int kept) {
            values = new double[kept];
            Arrays.fill(values, Double.NaN);
        }
    }

    private final Predicate<Group> chosen;
    private final int replicas;
    private final Map<Group, Map<Metric, Series>> groups = new LinkedHashMap<>();
    private int added;

    public Samples(Predicate<Group> chosen, int replicas) {
        this.chosen = chosen;
        this.replicas = replicas;
    }

    /** Adds the next replica. */
    public void add(Map<Group, Measures> figures) {
        figures.forEach((group, measures) -> groups.computeIfAbsent(group, this::series)
                .forEach((metric, series) -> {
                    double value = measures.get(metric);
                    if (Double.isFinite(value)) {
                        series.sum += value;
                        series.count++;
                        if (series.values.length > 0) {
                            series.values[added] = value;
                        }
                    }
                }));
        added++;
    }

    public Set<Group> groups() {
        return groups.keySet();
    }

    /** One for each replica; NaN where it has none. */
    public double[] values(Group group, Metric metric) {
        Series series = groups.getOrDefault(group, Map.of()).get(metric);
        return (series == null ? new Series(replicas) : series).values;
    }

    public double mean(Group group, Metric metric) {
        Series series = groups.getOrDefault(group, Map.of()).get(metric);
        return series == null ? Double.NaN : series.sum / series.count;
    }

    private Map<Metric, Series> series(Group group) {
        return Maps.toMap(Metric.ALL, metric -> new Series(chosen.test(group) || KEPT.contains(metric) ? replicas : 0));
    }
}
