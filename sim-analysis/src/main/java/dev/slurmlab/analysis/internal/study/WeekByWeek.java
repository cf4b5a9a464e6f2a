package dev.slurmlab.analysis.internal.study;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Percentiles;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * How the headline's change varies between the weeks in which jobs were submitted. The replicas all have the same
 * weeks, so their interval says nothing of this.
 *
 * @param weeks each one's change, in order
 * @param overWeeks the change with the weeks as the samples, each weighted by its jobs
 */
public record WeekByWeek(Map<String, Change> weeks, Change overWeeks) {
    private static final int FEWEST = 3;

    /** A week with fewer jobs than this share of the mean, as at either end of the window, would only add noise. */
    private static final double LEAST_SHARE = 0.2;

    static Optional<WeekByWeek> of(Metric metric, Samples before, Samples after) {
        double meanJobs = before.groups().stream()
                .mapToDouble(week -> before.mean(week, Metric.STARTED))
                .average()
                .orElse(0);
        Map<String, Change> weeks = new TreeMap<>();
        for (Group week : before.groups()) {
            Change change = Change.of(metric, before.values(week, metric), after.values(week, metric));
            if (before.mean(week, Metric.STARTED) >= LEAST_SHARE * meanJobs && !Double.isNaN(change.before())) {
                weeks.put(week.name(), change);
            }
        }
        if (weeks.size() < FEWEST || !metric.isOfStartedJobs()) {
            return Optional.empty();
        }
        Function<ToDoubleFunction<Change>, double[]> weighted = side -> weeks.entrySet().stream()
                .mapToDouble(week -> side.applyAsDouble(week.getValue())
                        * before.mean(Group.of(Dimension.WEEK, week.getKey()), Metric.STARTED)
                        / meanJobs)
                .toArray();
        return Optional.of(new WeekByWeek(
                weeks, Change.of(metric, weighted.apply(Change::before), weighted.apply(Change::after))));
    }

    /** The week whose relative change is that percentile of all. */
    public Change at(int percent) {
        return Percentiles.of(
                weeks.values().stream()
                        .sorted(Comparator.comparingDouble(
                                week -> week.difference() == 0 ? 0 : week.difference() / week.before()))
                        .toList(),
                percent);
    }

    long falls() {
        return weeks.values().stream().filter(week -> week.difference() < 0).count();
    }

    long rises() {
        return weeks.values().stream().filter(week -> week.difference() > 0).count();
    }
}
