package dev.slurmlab.analysis.sweep;

import dev.slurmlab.analysis.internal.study.Mean;
import dev.slurmlab.analysis.internal.study.Samples;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.api.TimeSpan;
import java.util.List;
import java.util.Optional;

/**
 * The replicas of one variant.
 *
 * @param figures none if any replica failed, since the rest would be a biased sample
 * @param first the first replica, or else the first that failed
 * @param cpuSeconds of each replica
 */
public record Outcome(Manifest.Entry variant, Samples figures, RunResult first, List<Double> cpuSeconds) {
    String name() {
        return variant.name();
    }

    boolean failed() {
        return first.failed();
    }

    Optional<TimeSpan> window() {
        return Optional.ofNullable(first.scope()).map(Scope::window);
    }

    Mean estimate(Group group, Metric metric) {
        return Mean.of(figures.values(group, metric));
    }
}
