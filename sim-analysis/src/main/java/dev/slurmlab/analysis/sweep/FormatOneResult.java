package dev.slurmlab.analysis.sweep;

import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.study.Reading;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The figures that a result of format 1 has in place of its jobs.
 *
 * @param groups by dimension, then by name
 */
record FormatOneResult(Map<String, Double> metrics, Map<String, Map<String, Waits>> groups) {
    record Waits(long started, double meanWaitS, double meanSubmitToStartS) {}

    boolean isWhole() {
        return Stream.of(metrics, groups).allMatch(Objects::nonNull);
    }

    Reading reading(Question question) {
        Map<Group, Measures> figures = new LinkedHashMap<>();
        figures.put(
                Group.ALL,
                new Measures(metric -> metrics.getOrDefault(
                        (metric.equals(Metric.DELAY) ? Metric.SUBMIT_TO_START : metric).key(), Double.NaN)));
        groups.forEach((by, named) -> named.forEach((name, waits) -> {
            Map<Metric, Double> known = Map.of(
                    Metric.STARTED,
                    (double) waits.started,
                    Metric.MEAN_WAIT,
                    waits.meanWaitS,
                    Metric.SUBMIT_TO_START,
                    waits.meanSubmitToStartS,
                    Metric.DELAY,
                    waits.meanSubmitToStartS);
            figures.put(new Group(by, name), new Measures(metric -> known.getOrDefault(metric, Double.NaN)));
        }));
        question.chosen()
                .forEach(group -> figures.putIfAbsent(group, figures.getOrDefault(group.plain(), Measures.UNKNOWN)));
        return Reading.of(figures);
    }
}
