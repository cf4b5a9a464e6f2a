package dev.slurmlab.analysis.validate;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.tables.TableRows;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.analysis.page.Axis;
import dev.slurmlab.analysis.page.Chart;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.analysis.report.RunSeries;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A validation as text, as JSON and as a page. */
public final class ValidationReport {
    private static final int GROUPS_IN_TEXT = 10;
    private static final int GROUPS_IN_CHART = 20;
    private static final String NO_CAUSE = "None was found.";

    private static final List<Metric> SHOWN = List.of(
            Metric.MEAN_WAIT,
            Metric.MEDIAN_WAIT,
            Metric.P90_WAIT,
            Metric.P95_WAIT,
            Metric.P99_WAIT,
            Metric.UTILIZATION,
            Metric.QUEUE_LENGTH,
            Metric.BACKFILLED,
            Metric.STARTED);

    private final Validation validation;
    private final ZoneId zone;
    private final Trust trust;
    private final ErrorSources sources;
    private final List<Diagnosis.Cause> causes;

    public ValidationReport(Validation validation) {
        this.validation = validation;
        zone = validation.inputs.site().zone();
        causes = validation.diagnosis.causes();
        trust = Trust.of(validation);
        sources = new ErrorSources(validation);
    }

    public String text() {
        StringBuilder text = new StringBuilder(Harmless.line(trust.verdict()) + "\n"
                + meanWait().map(line -> line + "\n").orElse("") + "Next step: " + trust.nextStep() + "\n\n" + scope()
                + "\n\n" + overview());
        text.append('\n').append(sources.distribution()).append("\nWhere the error comes from\n");
        sources.findings().forEach(finding -> text.append("- ").append(finding).append('\n'));
        text.append('\n').append(sources.probes());
        sources.horizons().ifPresent(table -> text.append('\n').append(table));
        focus().ifPresent(table -> text.append('\n').append(table));
        divided().forEach((dimension, groups) -> {
            text.append('\n').append(table(dimension.title(), largest(groups, GROUPS_IN_TEXT)));
            if (groups.size() > GROUPS_IN_TEXT) {
                text.append(
                        "and " + (groups.size() - GROUPS_IN_TEXT) + " with fewer jobs, which --json and --out show\n");
            }
        });
        text.append("\nLikely causes of a gap\n");
        causes.forEach(
                cause -> text.append("- ").append(Harmless.line(cause.text())).append('\n'));
        return text + (causes.isEmpty() ? NO_CAUSE + "\n" : "");
    }

    public Json json() {
        Json json = Json.object()
                .put("slurm_version", validation.inputs.site().release().toString())
                .put("seed", validation.inputs.seed())
                .put("seeds", validation.replays.size())
                .put("from", validation.window.start())
                .put("until", validation.window.end())
                .put("rows_left_out", validation.rowsLeftOut)
                .put("trust", trust.level())
                .put("verdict", trust.verdict())
                .put("next_step", trust.nextStep());
        sources.addTo(json);
        gaps(Group.ALL, json)
                .put(Metric.JOBS.key(), validation.real.summary().total().get(Metric.JOBS));
        validation
                .groups()
                .forEach((dimension, groups) -> json.put("by_" + dimension.key(), Lists.transform(groups, this::json)));
        json.put("focus", Lists.transform(validation.real.summary().focus(), this::json));
        return json.put(
                        "causes",
                        Lists.transform(
                                causes,
                                cause -> Json.object().put("kind", cause.kind()).put("text", cause.text())))
                .put(
                        "idle_spans",
                        Lists.transform(
                                validation.diagnosis.idle(),
                                span -> Json.object()
                                        .put("nodes", span.nodeList())
                                        .put("start", span.time().start())
                                        .put("end", span.time().end())));
    }

    public Page page() {
        Page page = new Page("The replay beside the history", scope());
        page.section("Overview").note(trust.verdict());
        meanWait().ifPresent(page::text);
        page.text("Next step: " + trust.nextStep()).table(overview());
        focus().ifPresent(page::table);
        page.chart(sources.distributionChart()).table(sources.distribution()).section("Where the error comes from");
        sources.findings().forEach(page::text);
        page.table(sources.probes());
        sources.horizons().ifPresent(table -> page.chart(sources.horizonChart()).table(table));
        page.section("Likely causes of a gap");
        causes.forEach(cause -> page.text(cause.text()));
        if (causes.isEmpty()) {
            page.text(NO_CAUSE);
        }
        page.section("Over time")
                .chart(overTime("Jobs waiting", RunSeries.Quantity.WAITING))
                .chart(overTime("CPUs allocated", RunSeries.Quantity.CPUS));
        divided()
                .forEach((dimension, groups) -> page.section(dimension.title())
                        .chart(bars(largest(groups, GROUPS_IN_CHART)))
                        .table(table(dimension.title(), groups)));
        return page;
    }

    private String scope() {
        return validation.real.summary().total().text(Metric.JOBS) + " "
                + SummaryText.window(validation.window, zone)
                + ", replayed as Slurm " + validation.inputs.site().release() + " with "
                + Figures.count(validation.replays.size(), "seed") + "."
                + SummaryText.leftOut(validation.rowsLeftOut)
                        .map(rows -> " Left out: " + rows + ".")
                        .orElse("");
    }

    private Optional<String> meanWait() {
        return Optional.of(validation.gap(Group.ALL, Metric.MEAN_WAIT))
                .filter(wait -> !Double.isNaN(wait.real()) && !Double.isNaN(wait.replayed()))
                .map(wait -> "The mean wait is " + Figures.duration(wait.replayed()) + " in the replay and was "
                        + Figures.duration(wait.real()) + " in reality, which lies "
                        + (wait.isWithinSpread() ? "within" : "outside") + " the spread of the seeds.");
    }

    private TextTable overview() {
        TextTable table = TextTable.of("Figure", "Real", "Replay", "Seeds", "Error");
        for (Metric metric : SHOWN) {
            table.row(TableRows.join(
                    List.of(metric.title()), validation.gap(Group.ALL, metric).cells(metric)));
        }
        return table;
    }

    private Optional<TextTable> focus() {
        return Optional.of(validation.real.summary().focus())
                .filter(groups -> !groups.isEmpty())
                .map(groups -> table("Focus", groups));
    }

    /** The dimensions that tell more than the totals do. */
    private Map<Dimension, List<Group>> divided() {
        Map<Dimension, List<Group>> groups = validation.groups();
        groups.values().removeIf(list -> list.size() < 2);
        return groups;
    }

    /** The groups with the most jobs, in their own order. */
    private List<Group> largest(List<Group> groups, int count) {
        List<Group> kept = groups.stream()
                .sorted(Comparator.comparingLong(group -> -validation.started(group)))
                .limit(count)
                .toList();
        return groups.stream().filter(kept::contains).toList();
    }

    private TextTable table(String heading, List<Group> groups) {
        TextTable table =
                TextTable.of(heading, "Jobs", "Real mean wait", "Replay", "Seeds", "Error", "Real 95%", "Replay 95%");
        for (Group group : groups) {
            List<String> name = List.of(group.name(), Figures.count((double) validation.started(group)));
            List<String> mean = validation.gap(group, Metric.MEAN_WAIT).cells(Metric.MEAN_WAIT);
            List<String> tail = validation.gap(group, Metric.P95_WAIT).cells(Metric.P95_WAIT);
            table.row(TableRows.join(name, mean, tail.subList(0, 2)));
        }
        return table;
    }

    private Json json(Group group) {
        return gaps(group, group.json()).put(Metric.STARTED.key(), validation.started(group));
    }

    private Json gaps(Group group, Json json) {
        Metric.ALL.forEach(
                metric -> json.put(metric.key(), validation.gap(group, metric).json()));
        return json;
    }

    private Chart overTime(String title, RunSeries.Quantity amount) {
        double[] times = validation.real.schedule().bins.middles();
        return Chart.of(title, Axis.time(zone), Axis.number(title))
                .line("Real", times, validation.real.schedule().series.means(amount))
                .line(
                        "First replay",
                        times,
                        validation.firstReplay.schedule().series.means(amount))
                .zoomable();
    }

    private Chart bars(List<Group> groups) {
        List<Gap> gaps = Lists.transform(groups, group -> validation.gap(group, Metric.MEAN_WAIT));
        return Chart.ofRows("Mean wait", Lists.transform(groups, Group::name), Axis.duration("Mean wait"))
                .bars("Real", Chart.values(gaps, Gap::real))
                .bars("Replay", Chart.values(gaps, Gap::replayed));
    }
}
