package dev.slurmlab.analysis.validate;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.tables.TableRows;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.page.Axis;
import dev.slurmlab.analysis.page.Chart;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.Percentiles;
import dev.slurmlab.formats.output.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parts of a validation that say where its error comes from, as words, tables and JSON. */
record ErrorSources(Validation validation) {
    private static final List<Long> WAITS = List.of(60L, 600L, 3600L, 6 * 3600L, 24 * 3600L);
    private static final List<Metric> PROBED = List.of(Metric.MEAN_WAIT, Metric.MEDIAN_WAIT, Metric.P90_WAIT);

    TextTable distribution() {
        TextTable table = TextTable.of("Started within", "Real", "First replay");
        WAITS.forEach(wait -> table.row(
                Figures.duration(wait.doubleValue()),
                Figures.percent(shareWithin(validation.realWaits, wait)),
                Figures.percent(shareWithin(validation.replayedWaits, wait))));
        return table;
    }

    /** The same at every percentile. */
    Chart distributionChart() {
        double[] shares = IntStream.rangeClosed(0, 99)
                .mapToDouble(percent -> percent / 100.0)
                .toArray();
        return Chart.of(
                        "The wait that a share of the jobs stays within",
                        Axis.share("Share of jobs"),
                        Axis.duration("Wait"))
                .line("Real", shares, percentiles(validation.realWaits))
                .line("First replay", shares, percentiles(validation.replayedWaits));
    }

    Optional<TextTable> horizons() {
        TextTable table = TextTable.of(
                "After a restart",
                "Jobs that waited",
                "Started within " + Figures.duration(Horizons.NEAR),
                "Too early",
                "Too late",
                "Median error");
        for (Horizons.Band band : validation.horizons) {
            table.row(
                    Figures.duration((double) band.from()) + " to " + Figures.duration((double) band.until()),
                    Figures.count(band.jobs()),
                    Figures.percent(band.near()),
                    Figures.percent(band.early()),
                    Figures.percent(Math.max(0, 1 - band.near() - band.early())),
                    Figures.duration(band.medianError()));
        }
        return Optional.of(table).filter(any -> !validation.horizons.isEmpty());
    }

    Chart horizonChart() {
        return Chart.of("Median error of a start", Axis.duration("Time since the restart"), Axis.duration("Error"))
                .joined(
                        "Median error",
                        Chart.values(validation.horizons, band -> (double) band.until()),
                        Chart.values(validation.horizons, Horizons.Band::medianError));
    }

    TextTable probes() {
        TextTable table = TextTable.of(
                Stream.concat(Stream.of("First seed"), PROBED.stream().map(Metric::title))
                        .toList());
        BiConsumer<String, Summary> row = (name, summary) ->
                table.row(TableRows.join(List.of(name), Lists.transform(PROBED, summary.total()::text)));
        String nodes = Figures.count(validation.nodesMoved, "node");
        row.accept("Real", validation.real.summary());
        row.accept("Replay", validation.firstReplay.summary());
        validation.inRecordedOrder.ifPresent(summary -> row.accept("In the recorded order", summary));
        validation.withFewerNodes.ifPresent(summary -> row.accept(nodes + " fewer", summary));
        validation.withMoreNodes.ifPresent(summary -> row.accept(nodes + " more", summary));
        return table;
    }

    /** A sentence each on the rules, the order and the sensitivity, as far as they are known. */
    List<String> findings() {
        List<String> findings = new ArrayList<>();
        validation.horizons.stream()
                .findFirst()
                .ifPresent(first -> findings.add("Restarted " + Figures.count(validation.restarts, "time")
                        + " from the real state, the replay gets "
                        + Figures.percent(first.near()) + " of the starts of waiting jobs right to within "
                        + Figures.duration(Horizons.NEAR)
                        + " in the first " + Figures.duration((double) first.until()) + "."));
        double closed = validation.gapClosedByOrder();
        if (validation.inRecordedOrder.isEmpty()) {
            findings.add("The export has no Priority, so the order of the queue cannot be told from the rest.");
        } else if (!Double.isNaN(closed)) {
            findings.add("With the recorded Priority as the order, "
                    + (closed > 0
                            ? Figures.percent(closed) + " of the gap in the mean wait goes."
                            : "the gap in the mean wait does not shrink, so look beyond the order."));
        }
        sensitivity().ifPresent(findings::add);
        return findings;
    }

    private Optional<String> sensitivity() {
        double fewer = change(validation.withFewerNodes);
        double more = change(validation.withMoreNodes);
        double error = validation.gap(Group.ALL, Metric.MEAN_WAIT).error();
        if (!Double.isFinite(fewer) || !Double.isFinite(more)) {
            return Optional.empty();
        }
        double needed = 1 / (1 + error) - 1;
        boolean within = needed <= Math.max(fewer, more) && needed >= Math.min(fewer, more);
        return Optional.of("With " + Figures.count(validation.nodesMoved, "node") + " fewer or more ("
                + Figures.percent((double) validation.nodesMoved
                        / validation.inputs.site().cluster().size()) + "), the mean wait moves by "
                + Figures.signed(Figures.percent(fewer)) + " and " + Figures.signed(Figures.percent(more)) + ". "
                + (within
                        ? "The replay's error is no larger, and so says little about its rules."
                        : "The replay's error is larger than that."));
    }

    private double change(Optional<Summary> probe) {
        double plain = validation.firstReplay.summary().total().get(Metric.MEAN_WAIT);
        return probe.map(summary -> summary.total().get(Metric.MEAN_WAIT) / plain - 1)
                .orElse(Double.NaN);
    }

    void addTo(Json json) {
        json.put(
                        "distribution",
                        Lists.transform(
                                WAITS,
                                wait -> Json.object()
                                        .put("within_s", wait)
                                        .put("real", shareWithin(validation.realWaits, wait))
                                        .put("simulated", shareWithin(validation.replayedWaits, wait))))
                .put("restarts", validation.restarts)
                .put("horizons", Lists.transform(validation.horizons, Horizons.Band::json));
        validation.inRecordedOrder.ifPresent(
                summary -> json.put("recorded_order", waits(summary).put("gap_closed", validation.gapClosedByOrder())));
        validation.withFewerNodes.ifPresent(fewer -> json.put(
                "sensitivity",
                Json.object()
                        .put("nodes", validation.nodesMoved)
                        .put("fewer", waits(fewer))
                        .put("same", waits(validation.firstReplay.summary()))
                        .put("more", waits(validation.withMoreNodes.orElseThrow()))));
    }

    private static Json waits(Summary summary) {
        Json json = Json.object();
        PROBED.forEach(metric -> json.put(metric.key(), summary.total().get(metric)));
        return json;
    }

    private static double shareWithin(long[] waits, long most) {
        return (double) Arrays.stream(waits).filter(wait -> wait <= most).count() / waits.length;
    }

    private static double[] percentiles(long[] sorted) {
        return IntStream.rangeClosed(0, 99)
                .mapToDouble(percent -> sorted.length == 0
                        ? Double.NaN
                        : (double) sorted[(int) Percentiles.index(sorted.length, percent)])
                .toArray();
    }
}
