package dev.slurmlab.analysis.internal.study;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Percentiles;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the wait of every user, account and so on changes, and which of those changes can be believed. */
final class GroupChanges {
    private final Samples before;
    private final double spreadOfOneJob;
    private final Map<Group, Change> changes = new LinkedHashMap<>();
    private final Set<Group> slight = new HashSet<>();
    private final Set<Group> repeats = new HashSet<>();

    /** The {@code chosen} groups are compared elsewhere. */
    GroupChanges(Samples before, Samples after, Metric wait, Accidents accidents, List<Group> chosen) {
        this.before = before;
        spreadOfOneJob = spreadOfOneJob(before, after);
        for (Group group : before.groups()) {
            if (!chosen.contains(group)) {
                Change change = Change.of(
                        wait,
                        before.values(group, wait),
                        after.values(group, wait),
                        Change.Tolerance.OF_GROUP_WAIT,
                        leastSpread(group),
                        accidents.scatters());
                changes.put(group, change);
                if ((group.isOf(Dimension.USER) || group.isOf(Dimension.ACCOUNT))
                        && accidents.couldMake(group, change)) {
                    slight.add(group);
                }
            }
        }
        findRepeats();
    }

    /** The scatter that a group's wait is taken to have at least: a few replicas may agree by luck, and among many users some will. */
    double leastSpread(Group group) {
        return group.equals(Group.ALL)
                ? 0
                : spreadOfOneJob / Math.sqrt(Math.max(1, before.mean(group, Metric.STARTED)));
    }

    private static double spreadOfOneJob(Samples before, Samples after) {
        Metric wait = Metric.MEAN_WAIT;
        List<Double> spreads = before.groups().stream()
                .filter(group -> group.isOf(Dimension.USER))
                .map(user -> Change.of(wait, before.values(user, wait), after.values(user, wait))
                                .spread()
                        * Math.sqrt(before.mean(user, Metric.STARTED)))
                .filter(Double::isFinite)
                .sorted()
                .toList();
        return spreads.isEmpty() ? 0 : Percentiles.of(spreads, 50);
    }

    /** A group of all jobs says nothing, and an account of one user says the same as the user. */
    private void findRepeats() {
        Function<Group, List<Double>> figures = group -> List.of(
                before.mean(group, Metric.JOBS),
                before.mean(group, Metric.MEAN_WAIT),
                before.mean(group, Metric.CPU_SECONDS));
        Set<List<Double>> users = changes.keySet().stream()
                .filter(group -> group.isOf(Dimension.USER))
                .map(figures)
                .collect(Collectors.toSet());
        for (Group group : changes.keySet()) {
            if (before.mean(group, Metric.STARTED) == before.mean(Group.ALL, Metric.STARTED)
                    || (group.isOf(Dimension.ACCOUNT) && users.contains(figures.apply(group)))) {
                repeats.add(group);
            }
        }
    }

    /** Whether some group's change stands with no other sign that the variant has an effect. */
    boolean anyStandsAlone(double level, int replicas) {
        return Change.screened(changes, level, replicas).entrySet().stream()
                .anyMatch(one -> one.getValue().verdict().isReal() && !slight.contains(one.getKey()));
    }

    /** Withdraws what chance could explain, or everything if the variant shows no effect; and marks who loses work. */
    void screen(boolean hasEffect, double level, int replicas, Set<Group> losingWork) {
        changes.putAll(Change.screened(changes, level, replicas));
        changes.replaceAll((group, change) -> {
            if (losingWork.contains(group) && change.verdict() != Change.Verdict.HIGHER) {
                return change.with(Change.Verdict.LOSES_WORK, 0);
            }
            return !hasEffect && change.verdict().isReal() ? change.with(Change.Verdict.WITHIN_NOISE, 0) : change;
        });
    }

    Map<Group, Change> all() {
        return changes;
    }

    /** The groups with some {@code work}, the most first, and then those with a verdict, the largest change first. */
    List<Group> ranked(Map<Group, LostWork.Loss> work, Change.Verdict verdict) {
        Stream<Group> ofWork = changes.keySet().stream()
                .filter(group -> work.containsKey(group) && (group.isOf(Dimension.USER) || !repeats.contains(group)))
                .sorted(Comparator.comparingDouble(
                        group -> -requireNonNull(work.get(group)).jobs()));
        Stream<Group> ofWait = changes.entrySet().stream()
                .filter(one -> one.getValue().verdict() == verdict && !repeats.contains(one.getKey()))
                .sorted(Comparator.comparingDouble(
                        one -> -Math.abs(one.getValue().difference())))
                .map(Map.Entry::getKey);
        return Stream.concat(ofWork, ofWait).distinct().toList();
    }
}
