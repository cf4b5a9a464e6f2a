package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.tables.TableRows;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a sweep says of buying nodes, and of growing load. */
final class Capacity {
    /** Waits have taken off once they are this many times those at the lowest load, and this much longer. */
    private static final double TAKE_OFF_FACTOR = 3;

    private static final double TAKE_OFF_SECONDS = 600;
    private static final Pattern LOAD = Pattern.compile("(?i)(?:Jobs.*\\.)?Load=([\\d.]+)(%?)");

    private Capacity() {}

    /** The tables that apply, by their titles. */
    static Map<String, TextTable> tables(Results results) {
        Map<String, TextTable> tables = new LinkedHashMap<>();
        tables.put("Seconds off the mean wait for each 1,000 spent", forTheMoney(results));
        tables.put("The load at which waits take off", takeOff(results));
        tables.values().removeIf(table -> table.rows().isEmpty());
        return tables;
    }

    private static TextTable forTheMoney(Results results) {
        List<Comparison> purchases =
                results.comparisons().stream().filter(one -> spent(one) > 0).toList();
        TextTable table = TextTable.of(
                TableRows.row("Jobs", purchases, one -> one.variant + " (" + Figures.count(spent(one)) + ")"));
        Stream<Group> classes = purchases.stream()
                .flatMap(one -> one.groups().keySet().stream())
                .filter(group -> Stream.of(Dimension.GPUS, Dimension.SIZE, Dimension.PARTITION)
                        .anyMatch(group::isOf));
        if (!purchases.isEmpty()) {
            Streams.concat(Stream.of(Group.ALL), results.question.focus().stream(), classes)
                    .distinct()
                    .forEach(group ->
                            table.row(TableRows.row(group.label(), purchases, one -> saved(results, one, group))));
        }
        return table;
    }

    private static double spent(Comparison one) {
        return one.change(Group.ALL, Metric.HARDWARE_PRICE).difference();
    }

    private static String saved(Results results, Comparison one, Group group) {
        Change change = group.equals(Group.ALL) || results.question.focus().contains(group)
                ? one.change(group, one.ofGroups())
                : one.groups().get(group);
        if (change == null || !change.verdict().isReal()) {
            return change == null ? "-" : "within noise";
        }
        return Figures.decimal(-change.difference() / (spent(one) / 1000), 1);
    }

    /** Variants that differ only in a load make one curve. */
    private static TextTable takeOff(Results results) {
        Map<String, NavigableMap<Double, Outcome>> curves = new LinkedHashMap<>();
        for (Outcome outcome : results.succeeded()) {
            List<String> others = new ArrayList<>(outcome.variant().changes());
            Optional<Matcher> load = Lists.reverse(others).stream()
                    .map(LOAD::matcher)
                    .filter(Matcher::matches)
                    .findFirst();
            load.ifPresent(found -> others.remove(found.group()));
            others.removeIf(change -> results.succeeded().stream()
                    .allMatch(any -> any.variant().changes().contains(change)));
            curves.computeIfAbsent(others.isEmpty() ? "as it is" : String.join(" ", others), absent -> new TreeMap<>())
                    .put(
                            load.map(found -> Double.parseDouble(found.group(1))
                                            / (found.group(2).isEmpty() ? 1 : 100))
                                    .orElse(1.0),
                            outcome);
        }
        String grown = results.succeeded().stream()
                .flatMap(outcome -> outcome.variant().changes().stream())
                .filter(LOAD.asMatchPredicate())
                .map(change -> change.substring(0, change.lastIndexOf('=')))
                .distinct()
                .collect(Collectors.joining(" or "));
        TextTable table = TextTable.of(
                "Site", "Partition", "Mean wait at the lowest load", "Takes off at " + grown, "Mean wait then");
        List<String> partitions = results.scope()
                .map(scope -> List.copyOf(scope.partitions().keySet()))
                .orElse(List.of());
        curves.forEach((site, curve) -> {
            for (String partition : curve.size() < 3 ? List.<String>of() : partitions) {
                Map<Double, Double> waits = Maps.transformValues(
                        curve,
                        outcome -> outcome.figures().mean(Group.of(Dimension.PARTITION, partition), Metric.MEAN_WAIT));
                double calm = requireNonNull(waits.get(curve.firstKey()));
                Optional<Map.Entry<Double, Double>> steep = waits.entrySet().stream()
                        .filter(point -> point.getValue() >= Math.max(TAKE_OFF_FACTOR * calm, calm + TAKE_OFF_SECONDS))
                        .findFirst();
                if (!Double.isNaN(calm)) {
                    table.row(
                            site,
                            partition,
                            Figures.duration(calm),
                            steep.map(point -> Figures.decimal(point.getKey(), 2))
                                    .orElse("not by " + Figures.decimal(curve.lastKey(), 2)),
                            steep.map(point -> Figures.duration(point.getValue()))
                                    .orElse("-"));
                }
            }
        });
        return table;
    }
}
