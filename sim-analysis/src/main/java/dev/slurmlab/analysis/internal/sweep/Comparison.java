package dev.slurmlab.analysis.internal.sweep;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * A variant against its baseline.
 *
 * @param groups the change in the mean wait of each group that has jobs on both sides
 */
record Comparison(Outcome baseline, Outcome variant, Map<Metric, Change> metrics, Map<GroupName, Change> groups) {
    static Comparison of(Outcome baseline, Outcome variant) {
        Map<Metric, Change> metrics = new EnumMap<>(Metric.class);
        for (Metric metric : Metric.values()) {
            metrics.put(metric, Change.of(baseline.values(metric), variant.values(metric)));
        }
        Map<GroupName, Change> groups = new LinkedHashMap<>();
        for (Dimension dimension : RunMeter.DIMENSIONS) {
            Map<GroupName, Change> family = new LinkedHashMap<>();
            for (GroupName group : variant.groups(dimension)) {
                family.put(group, change(baseline, variant, group, RunResult.Group::meanWaitS));
            }
            family.values().removeIf(change -> Double.isNaN(change.before()));
            groups.putAll(Change.corrected(family));
        }
        return new Comparison(baseline, variant, metrics, groups);
    }

    private static Change change(
            Outcome baseline, Outcome variant, GroupName group, ToDoubleFunction<RunResult.Group> figure) {
        return Change.of(baseline.values(group, figure), variant.values(group, figure));
    }

    Change change(Metric metric) {
        return requireNonNull(metrics.get(metric));
    }

    /** The change for a group that was chosen beforehand, which needs no correction. */
    Change change(GroupName group, ToDoubleFunction<RunResult.Group> figure) {
        return change(baseline, variant, group, figure);
    }

    /** The groups with a verdict, the largest change first. A group that holds every job says nothing, and is left out. */
    List<Map.Entry<GroupName, Change>> ranked(Change.Verdict verdict) {
        Set<Dimension> divided = RunMeter.DIMENSIONS.stream()
                .filter(dimension -> variant.groups(dimension).size() > 1)
                .collect(Collectors.toSet());
        return groups.entrySet().stream()
                .filter(entry -> entry.getValue().verdict() == verdict
                        && divided.contains(entry.getKey().dimension()))
                .sorted(Comparator.comparingDouble(
                        entry -> -Math.abs(entry.getValue().difference().mean())))
                .toList();
    }

    /** Whether the two sides started different numbers of jobs, so that their waits are not of the same jobs. */
    boolean startedOtherJobs() {
        return Math.abs(change(Metric.STARTED).difference().mean()) > 0;
    }
}
