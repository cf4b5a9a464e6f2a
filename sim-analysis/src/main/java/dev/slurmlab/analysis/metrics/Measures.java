package dev.slurmlab.analysis.metrics;

import com.google.common.collect.Maps;
import dev.slurmlab.formats.output.Json;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The value of every {@link Metric} for one group. One that is unknown, such as the mean wait of no jobs, is NaN. */
public final class Measures {
    public static final Measures UNKNOWN = new Measures(metric -> Double.NaN);

    private final double[] values = new double[Metric.ALL.size()];

    private final Map<Metric, Double> ofPlugins;

    public Measures(ToDoubleFunction<Metric> measure) {
        this(List.of(), measure);
    }

    /** With some metrics of plugins too. */
    public Measures(Collection<Metric> more, ToDoubleFunction<Metric> measure) {
        ofPlugins = Maps.toMap(more, measure::applyAsDouble);
        for (Metric metric : Metric.ALL) {
            values[metric.index] = measure.applyAsDouble(metric);
        }
    }

    public double get(Metric metric) {
        return metric.index >= 0 ? values[metric.index] : ofPlugins.getOrDefault(metric, Double.NaN);
    }

    /** The metrics that listener plugins gave for this group. */
    public Set<Metric> ofPlugins() {
        return ofPlugins.keySet();
    }

    public long count(Metric metric) {
        return (long) get(metric);
    }

    public String text(Metric metric) {
        return metric.format(get(metric));
    }

    /** Adds every value under its key. */
    public Json addTo(Json json) {
        Metric.ALL.forEach(metric -> json.put(metric.key(), get(metric)));
        ofPlugins.forEach((metric, value) -> json.put(metric.key(), value));
        return json;
    }
}
