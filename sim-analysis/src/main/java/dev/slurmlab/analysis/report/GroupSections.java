package dev.slurmlab.analysis.report;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.analysis.metrics.Weeks;
import dev.slurmlab.analysis.page.Axis;
import dev.slurmlab.analysis.page.Chart;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sections of a page that set partitions, accounts, users and kinds of job side by side. */
final class GroupSections {
    static final int MOST_TABLE_ROWS = 300;
    private static final int MOST_BARS = 12;

    private final List<RunProfile> runs;
    private final RunProfile first;
    private final Page page;

    GroupSections(List<RunProfile> runs, Page page) {
        this.runs = runs;
        this.page = page;
        first = runs.get(0);
    }

    void waits() {
        page.section("Waits")
                .text("Wait is Start minus Eligible, of the jobs that started. A chart has the " + MOST_BARS
                        + " groups with the most jobs, and a table the " + MOST_TABLE_ROWS + "; the CSV has them all.");
        page.charts(Arrays.stream(Dimension.values())
                .filter(dimension -> busiest(dimension, MOST_BARS).size() > 1)
                .map(dimension -> dimension == Dimension.WEEK ? weekChart() : waitChart(dimension))
                .toList());
        for (Dimension dimension : Dimension.values()) {
            Set<String> listed = Set.copyOf(busiest(dimension, MOST_TABLE_ROWS));
            for (RunProfile run : runs) {
                Map<String, Measures> groups = Maps.filterKeys(run.summary().by(dimension), listed::contains);
                page.foldedTable(
                        "Table by " + noun(dimension) + (runs.size() > 1 ? ": " + run.name : ""),
                        SummaryText.table(dimension.title(), groups));
            }
        }
    }

    /** The groups whose mean wait differs most from that in the first run. */
    void changes() {
        for (RunProfile run : runs.subList(1, runs.size())) {
            ToDoubleFunction<Group> change = group -> run.summary().of(group).get(Metric.MEAN_WAIT)
                    - first.summary().of(group).get(Metric.MEAN_WAIT);
            List<Group> moved = first.summary().groups().keySet().stream()
                    .filter(group -> !group.equals(Group.ALL)
                            && !group.isOf(Dimension.WEEK)
                            && Math.abs(change.applyAsDouble(group)) >= 1)
                    .sorted(Comparator.comparingDouble(change))
                    .toList();
            TextTable table = TextTable.of("Group", "Jobs", first.name, run.name, "Change");
            Stream.concat(
                            moved.stream()
                                    .filter(group -> change.applyAsDouble(group) < 0)
                                    .limit(MOST_BARS),
                            Lists.reverse(moved).stream()
                                    .filter(group -> change.applyAsDouble(group) > 0)
                                    .limit(MOST_BARS))
                    .forEach(group -> table.row(
                            group.label(),
                            first.summary().of(group).text(Metric.STARTED),
                            first.summary().of(group).text(Metric.MEAN_WAIT),
                            run.summary().of(group).text(Metric.MEAN_WAIT),
                            Figures.signed(Figures.duration(change.applyAsDouble(group)))));
            if (!moved.isEmpty()) {
                page.section("Who waits less, and who more, in " + run.name)
                        .text("Mean waits, of up to " + MOST_BARS
                                + " groups each way. A sweep tells which are beyond noise.")
                        .table(table);
            }
        }
    }

    void shares() {
        page.section("Shares")
                .text(
                        "Delivered is the share of the time billed in the window, or of CPU time where there is no billing. Entitled is the"
                                + " share that the fair-share tree gives, divided among those who submitted jobs. Those who ask for"
                                + " less than their share get less.");
        Map<Boolean, List<Dimension>> unknown = Stream.of(Dimension.ACCOUNT, Dimension.USER)
                .collect(Collectors.partitioningBy(dimension -> first.lacks(dimension.title())));
        page.charts(unknown.getOrDefault(false, List.of()).stream()
                .map(this::shareChart)
                .toList());
        unknown.getOrDefault(true, List.of())
                .forEach(dimension ->
                        page.note("The export has no " + dimension.title() + ", so those shares are unknown."));
        if (first.summary().scope().entitled().isEmpty()) {
            page.note("Entitled shares are unknown without the accounts. Import with --config to get them.");
        }
    }

    private Chart waitChart(Dimension dimension) {
        List<String> names = busiest(dimension, MOST_BARS);
        Chart chart = Chart.ofRows(waitTitle(dimension), labels(names), Axis.duration("Wait"));
        addWaits(dimension, names, chart::bars);
        return chart;
    }

    private Chart weekChart() {
        List<String> weeks = busiest(Dimension.WEEK, Integer.MAX_VALUE);
        double[] mondays = Weeks.mondays(weeks, first.zone);
        Chart chart = Chart.of(waitTitle(Dimension.WEEK), Axis.time(first.zone), Axis.duration("Wait"))
                .weekly();
        addWaits(Dimension.WEEK, weeks, (name, waits) -> chart.line(name, mondays, waits));
        return chart;
    }

    /** The percentiles of one run, or the means of several. */
    private void addWaits(Dimension dimension, List<String> names, BiConsumer<String, double[]> series) {
        if (runs.size() == 1) {
            series.accept("Median", values(first, dimension, names, Metric.MEDIAN_WAIT));
            series.accept("90%", values(first, dimension, names, Metric.P90_WAIT));
            series.accept("99%", values(first, dimension, names, Metric.P99_WAIT));
        } else {
            runs.forEach(run -> series.accept(run.name, values(run, dimension, names, Metric.MEAN_WAIT)));
        }
    }

    private String waitTitle(Dimension dimension) {
        return (runs.size() == 1 ? "Wait by " : "Mean wait by ") + noun(dimension);
    }

    private Chart shareChart(Dimension dimension) {
        List<String> names =
                first.bestServed(dimension).stream().limit(MOST_BARS).toList();
        Chart chart = Chart.ofRows("Share by " + noun(dimension), labels(names), Axis.share("Share"));
        Set<List<Double>> drawn = new HashSet<>();
        for (RunProfile run : runs) {
            String suffix = runs.size() > 1 ? ": " + run.name : "";
            chart.bars("Delivered" + suffix, values(run, dimension, names, Metric.DELIVERED));
            double[] entitled = values(run, dimension, names, Metric.ENTITLED);
            // Runs mostly share one tree, which is then drawn once.
            if (Arrays.stream(entitled).anyMatch(Double::isFinite)
                    && drawn.add(Arrays.stream(entitled)
                            .map(share -> Math.rint(1e6 * share))
                            .boxed()
                            .toList())) {
                chart.bars("Entitled" + (drawn.size() > 1 ? suffix : ""), entitled);
            }
        }
        return chart;
    }

    /** The names of the groups with the most jobs in all the runs, in their own order. */
    private List<String> busiest(Dimension dimension, int most) {
        Map<String, Long> jobs = new TreeMap<>();
        for (RunProfile run : runs) {
            run.summary()
                    .by(dimension)
                    .forEach((name, figures) -> jobs.merge(name, figures.count(Metric.JOBS), Long::sum));
        }
        return jobs.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(most)
                .map(Map.Entry::getKey)
                .sorted(dimension.order())
                .toList();
    }

    private static double[] values(RunProfile run, Dimension dimension, List<String> names, Metric metric) {
        return Chart.values(
                names, name -> run.summary().of(Group.of(dimension, name)).get(metric));
    }

    private static List<String> labels(List<String> names) {
        return names.stream().map(SummaryText::name).toList();
    }

    private static String noun(Dimension dimension) {
        return dimension == Dimension.QOS || dimension == Dimension.GPUS
                ? dimension.title()
                : dimension.title().toLowerCase(Locale.ROOT);
    }
}
