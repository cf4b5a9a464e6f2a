package dev.slurmlab.analysis.metrics;

import dev.slurmlab.formats.output.Json;
import java.util.function.ToDoubleFunction;

/** The value of every {@link Metric} for one group. One that is unknown, such as the mean wait of no jobs, is NaN. */
public final class Measures {
    public static final Measures UNKNOWN = new Measures(metric -> Double.NaN);

    private final double[] values = new double[Metric.ALL.size()];

    public Measures(ToDoubleFunction<Metric> measure) {
        for (Metric metric : Metric.ALL) {
            values[metric.index] = measure.applyAsDouble(metric);
        }
    }

    public double get(Metric metric) {
        return values[metric.index];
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
        return json;
    }
}
