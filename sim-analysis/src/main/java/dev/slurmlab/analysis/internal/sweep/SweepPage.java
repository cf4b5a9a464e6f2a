package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.page.Axis;
import dev.slurmlab.analysis.internal.page.Chart;
import dev.slurmlab.analysis.internal.page.Page;
import dev.slurmlab.inspect.internal.output.Figures;
import dev.slurmlab.inspect.internal.output.TextTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The HTML report of a sweep. */
final class SweepPage {
    private static final int MOST_DETAILED = 50;
    private static final int CHARTED_GROUPS = 20;
    private static final List<Metric> CHARTED =
            List.of(Metric.P95_WAIT, Metric.SLOWDOWN, Metric.UTILIZATION, Metric.MAKESPAN);

    private SweepPage() {}

    static Page of(Results results) {
        Page page = new Page(
                "Sweep of " + Figures.count(results.outcomes().size(), "variant"),
                String.join(" ", SweepText.method(results)));
        page.section("Overview").table(SweepText.overview(results));
        results.failures().forEach(page::note);
        if (!results.comparisons().isEmpty()) {
            page.chart(intervals(
                    "Change in mean wait against the baseline; a stroke that crosses zero is within noise",
                    results.comparisons().stream()
                            .map(comparison -> comparison.variant().name())
                            .toList(),
                    Axis.duration("Change"),
                    results.comparisons().stream()
                            .map(comparison ->
                                    comparison.change(Metric.MEAN_WAIT).difference())
                            .toList()));
        }
        if (!results.succeeded().isEmpty()) {
            page.chart(levels(results, Metric.MEAN_WAIT));
            page.charts(CHARTED.stream().map(metric -> levels(results, metric)).toList());
        }
        SweepText.polling(results)
                .ifPresent(table -> page.section("Status polling").table(table));
        results.focus()
                .forEach(group -> page.section("Jobs of " + group.label()).table(SweepText.focus(results, group)));
        results.comparisons().stream().limit(MOST_DETAILED).forEach(comparison -> details(page, results, comparison));
        return notes(page, results);
    }

    private static Page notes(Page page, Results results) {
        page.section("Inputs");
        if (results.comparisons().size() > MOST_DETAILED) {
            page.note("Only the first " + MOST_DETAILED
                    + " comparisons have a section; summary.json and groups.csv have all.");
        }
        TextTable table = TextTable.of("Variant", "Baseline", "Changes");
        results.outcomes()
                .forEach(outcome -> table.row(
                        outcome.name(),
                        outcome.variant().against(),
                        String.join(" ", outcome.variant().changes())));
        page.table(table)
                .text("Made by slurmlab " + results.manifest().version() + ", from seed "
                        + results.manifest().seed() + ".");
        results.runWarnings().forEach(message -> page.text("Warning: " + message));
        return page;
    }

    private static void details(Page page, Results results, Comparison comparison) {
        List<String> findings = SweepText.findings(results, comparison);
        page.section(comparison.variant().name())
                .note("Against " + comparison.baseline().name() + ". " + findings.get(0));
        findings.stream().skip(1).forEach(page::text);
        List<Map.Entry<GroupName, Change>> largest = Stream.of(Change.Verdict.LOWER, Change.Verdict.HIGHER)
                .flatMap(verdict -> comparison.ranked(verdict).stream().limit(CHARTED_GROUPS / 2))
                .sorted(Comparator.comparingDouble(
                        entry -> entry.getValue().difference().mean()))
                .toList();
        if (!largest.isEmpty()) {
            page.chart(intervals(
                    "Who gains (left) and who loses (right)",
                    largest.stream().map(entry -> entry.getKey().label()).toList(),
                    Axis.duration("Change in mean wait"),
                    largest.stream().map(entry -> entry.getValue().difference()).toList()));
        }
        TextTable table = TextTable.of("Figure", "Baseline", "Variant", "Change", "Verdict");
        comparison.metrics().forEach((metric, change) -> {
            if (!Double.isNaN(change.before())) {
                table.row(
                        metric.title(),
                        metric.format(change.before()),
                        metric.format(change.after()),
                        change.format(metric),
                        change.verdict().words());
            }
        });
        page.foldedTable("All figures", table);
    }

    private static Chart levels(Results results, Metric metric) {
        Axis axis = metric.isDuration()
                ? Axis.duration(metric.title())
                : metric.isShare() ? Axis.share(metric.title()) : Axis.number(metric.title());
        return intervals(
                metric.title(),
                results.succeeded().stream().map(Outcome::name).toList(),
                axis,
                results.succeeded().stream()
                        .map(outcome -> outcome.estimate(metric))
                        .toList());
    }

    private static Chart intervals(String title, List<String> names, Axis axis, List<Estimate> estimates) {
        return Chart.ofRows(title, names, axis)
                .intervals(
                        "Mean and 95% interval",
                        estimates.stream().mapToDouble(Estimate::low).toArray(),
                        estimates.stream().mapToDouble(Estimate::mean).toArray(),
                        estimates.stream().mapToDouble(Estimate::high).toArray());
    }
}
