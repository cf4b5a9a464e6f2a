package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.api.TimeSpan;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The replicas of one variant.
 *
 * @param runs in order of replica; none if any failed, since the rest would be a biased sample
 * @param failure the first failure, if there is one
 */
record Outcome(Manifest.Entry variant, List<RunResult> runs, Optional<RunResult> failure) {
    String name() {
        return variant.name();
    }

    boolean isBaseline() {
        return variant.against().equals(variant.name());
    }

    Optional<TimeSpan> window() {
        return runs.stream().findFirst().map(RunResult::window);
    }

    double[] values(Metric metric) {
        return runs.stream().mapToDouble(run -> run.get(metric)).toArray();
    }

    Estimate estimate(Metric metric) {
        return Estimate.of(values(metric));
    }

    /** A figure of one group in each replica; NaN where none of its jobs started. */
    double[] values(GroupName group, ToDoubleFunction<RunResult.Group> figure) {
        return runs.stream()
                .map(run -> Optional.ofNullable(run.groups(group.dimension()).get(group.name())))
                .mapToDouble(found -> found.isPresent() ? figure.applyAsDouble(found.get()) : Double.NaN)
                .toArray();
    }

    List<GroupName> groups(Dimension dimension) {
        return runs.stream()
                .flatMap(run -> run.groups(dimension).keySet().stream())
                .distinct()
                .sorted(dimension.order())
                .map(name -> new GroupName(dimension, name))
                .toList();
    }
}
