package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.api.TimeSpan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of one run: a file under results/.
 *
 * @param metrics by {@link Metric#key}; one that is unknown is absent
 * @param groups by dimension, then by name
 * @param error why the run failed, or empty
 * @param badInput whether the failure was the input's rather than slurmlab's
 * @param cpuSeconds the processor time of the simulation, which is the one thing here that differs between repeats
 * @param window which jobs of a history were counted
 */
record RunResult(
        Map<String, Double> metrics,
        Map<String, Map<String, Group>> groups,
        List<String> warnings,
        String error,
        boolean badInput,
        double cpuSeconds,
        @Nullable TimeSpan window) {
    /** The jobs of one user, account and so on that started. */
    record Group(long started, double meanWaitS, double meanSubmitToStartS) {}

    static RunResult failure(String error, boolean badInput) {
        return new RunResult(Map.of(), Map.of(), List.of(), error, badInput, 0, null);
    }

    boolean failed() {
        return !error.isEmpty();
    }

    double get(Metric metric) {
        return metrics.getOrDefault(metric.key(), Double.NaN);
    }

    Map<String, Group> groups(Dimension dimension) {
        return groups.getOrDefault(dimension.key(), Map.of());
    }
}
