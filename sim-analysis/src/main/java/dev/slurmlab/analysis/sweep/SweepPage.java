package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Decision;
import dev.slurmlab.analysis.internal.study.Sentences;
import dev.slurmlab.analysis.internal.study.WeekByWeek;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Weeks;
import dev.slurmlab.analysis.page.Axis;
import dev.slurmlab.analysis.page.Chart;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.formats.output.TextTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The page of a sweep: one sheet to decide from, and then the detail. */
final class SweepPage {
    private static final int ROWS_ON_FIRST_SHEET = 12;
    private static final int MOST_DETAILED = 20;
    private static final int CHARTED_GROUPS = 20;

    private final Results results;
    private final Metric metric;
    private final Page page;

    private SweepPage(Results results, Page page) {
        this.results = results;
        metric = results.question.metric();
        this.page = page;
    }

    static Page of(Results results) {
        return new SweepPage(
                        results,
                        new Page(
                                "What the sweep found",
                                "Made by slurmlab " + results.manifest.version() + ", from seed "
                                        + results.manifest.seed() + "."))
                .build();
    }

    static void addDetail(Results results, Page page) {
        new SweepPage(results, page).detail();
    }

    private Page build() {
        SweepText.brief(results).forEach(page::facts);
        results.failures().forEach(page::note);
        boolean fits = results.outcomes().size() <= ROWS_ON_FIRST_SHEET;
        if (!fits) {
            page.newSheet();
        }
        page.table(SweepText.overview(results, Integer.MAX_VALUE));
        if (fits) {
            page.newSheet();
        }
        detail();
        return page.section("Looking closer")
                .text(
                        "In this folder, 'slurmlab run . --variant NAME --out DIR' stores a variant's run for sacct, explain and report,"
                                + " and 'slurmlab sweep . --metric NAME --focus GROUP' asks another question of the same runs.");
    }

    private void detail() {
        List<Comparison> all = results.comparisons();
        if (all.size() > 1) {
            int shared = sharedStart(all);
            page.chart(intervals(
                    "Change in the " + results.question.noun(),
                    Lists.transform(
                            all, one -> one.variant.substring(shared) + (one.losesWork() ? " (loses work)" : "")),
                    metric,
                    Lists.transform(all, Comparison::headline)));
        }
        SweepText.polling(results)
                .ifPresent(table -> page.section("Status polling").table(table));
        Capacity.tables(results).forEach((title, table) -> page.section(title).table(table));
        results.question.focus().forEach(group -> page.section(group.title()).table(SweepText.focus(results, group)));
        Stream.concat(results.decisions.stream().map(Decision::subject), all.stream())
                .distinct()
                .limit(MOST_DETAILED)
                .forEach(this::details);
        if (all.size() > MOST_DETAILED) {
            page.note("Only " + MOST_DETAILED + " variants have a section; summary.json and the CSV files have all.");
        }
        results.runWarnings().forEach(message -> page.text("Warning: " + message));
    }

    /** A label has little room, so the keys that all names begin with are left out. */
    private static int sharedStart(List<Comparison> all) {
        String shared = all.stream()
                .map(one -> one.variant)
                .reduce(Strings::commonPrefix)
                .orElse("");
        int equals = shared.lastIndexOf('=');
        return 1 + shared.lastIndexOf('.', equals < 0 ? shared.length() : equals);
    }

    private void details(Comparison one) {
        page.section(one.variant);
        if (results.decisions.stream().noneMatch(decision -> decision.subject().equals(one))
                || results.decisions.size() > 1) {
            page.text("Against " + one.baseline + ". " + results.sentences.finding(one, Sentences.THE_CHANGE))
                    .facts(SweepText.effects(results, one));
        }
        List<Chart> charts = new ArrayList<>();
        Map<Group, Change> changes = one.groups();
        List<Group> largest = Stream.of(one.gainers(), one.losers())
                .flatMap(groups -> groups.stream()
                        .filter(group ->
                                requireNonNull(changes.get(group)).verdict().isReal())
                        .limit(CHARTED_GROUPS / 2))
                .sorted(Comparator.comparingDouble(
                        group -> requireNonNull(changes.get(group)).difference()))
                .toList();
        if (!largest.isEmpty()) {
            charts.add(intervals(
                    "Who gains (left) and who loses (right)",
                    Lists.transform(largest, Group::label),
                    one.ofGroups(),
                    Lists.transform(largest, group -> requireNonNull(changes.get(group)))));
        }
        one.weeks().ifPresent(weeks -> charts.add(weekChart(one, weeks)));
        page.charts(charts);
        List<Group> moved =
                Stream.concat(one.gainers().stream(), one.losers().stream()).toList();
        if (moved.size() > largest.size()) {
            TextTable table = TextTable.of("Group", "Change (95% interval)");
            moved.forEach(group ->
                    table.row(group.label(), requireNonNull(changes.get(group)).format(one.ofGroups())));
            page.foldedTable(
                    "All " + moved.size() + " groups that gain or lose; the chart has " + largest.size(), table);
        }
        if (one.losesWork()) {
            TextTable lost = TextTable.of("Who loses work", "Jobs", "Reason");
            one.losers().stream()
                    .limit(CHARTED_GROUPS)
                    .forEach(group -> one.loss(group)
                            .ifPresent(
                                    loss -> lost.row(group.label(), Metric.JOBS.format(loss.jobs()), loss.reason())));
            page.table(lost);
        }
        results.question
                .chosen()
                .forEach(group -> page.foldedTable("Every figure of " + group.label(), figures(one, group)));
    }

    /** Leaves out what is zero or unknown on both sides. */
    private static TextTable figures(Comparison one, Group group) {
        TextTable table = TextTable.of("Figure", one.baseline, one.variant, "Change (95% interval)", "Verdict");
        for (Metric each : one.metrics) {
            Change change = one.change(group, each);
            if (Math.abs(change.before()) + Math.abs(change.after()) > 0) {
                table.row(
                        each.title(),
                        each.format(change.before()),
                        each.format(change.after()),
                        change.format(each),
                        Sentences.verdict(change, each));
            }
        }
        return table;
    }

    private Chart weekChart(Comparison one, WeekByWeek weeks) {
        ZoneId zone = ZoneId.of(results.manifest.zone());
        double[] mondays = Weeks.mondays(weeks.weeks().keySet(), zone);
        return Chart.of("By week of submission", Axis.time(zone), Axis.of(metric, metric.title()))
                .weekly()
                .joined(one.baseline, mondays, Chart.values(weeks.weeks().values(), Change::before))
                .joined(one.variant, mondays, Chart.values(weeks.weeks().values(), Change::after));
    }

    private static Chart intervals(String title, List<String> names, Metric metric, List<Change> changes) {
        return Chart.ofRows(title, names, Axis.of(metric, "Change"))
                .intervals(
                        "Mean and 95% interval",
                        Chart.values(changes, Change::low),
                        Chart.values(changes, Change::difference),
                        Chart.values(changes, Change::high));
    }
}
