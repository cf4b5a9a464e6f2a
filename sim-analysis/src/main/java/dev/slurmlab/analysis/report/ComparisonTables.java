package dev.slurmlab.analysis.report;

import static dev.slurmlab.analysis.internal.tables.TableRows.row;

import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The tables that set runs side by side, for a terminal and for a page. */
final class ComparisonTables {
    static final String CAVEAT =
            "Slurm is chaotic: two runs differ by chance too. 'slurmlab sweep' says whether a difference is real.";

    private static final List<Metric> HEADLINES = List.of(
            Metric.JOBS,
            Metric.NEVER_STARTED,
            Metric.REJECTED,
            Metric.MEAN_WAIT,
            Metric.MEDIAN_WAIT,
            Metric.P90_WAIT,
            Metric.P99_WAIT,
            Metric.SLOWDOWN,
            Metric.UTILIZATION,
            Metric.MEMORY_UTILIZATION,
            Metric.GPU_UTILIZATION,
            Metric.QUEUE_LENGTH,
            Metric.MAKESPAN,
            Metric.BACKFILLED,
            Metric.ENERGY,
            Metric.CO2,
            Metric.COST);

    private ComparisonTables() {}

    static TextTable headlines(List<RunProfile> runs, Group group) {
        Measures baseline = runs.get(0).summary().of(group);
        List<RunProfile> others = runs.subList(1, runs.size());
        List<String> headings =
                new ArrayList<>(List.of(group.equals(Group.ALL) ? "" : group.title(), runs.get(0).name));
        others.forEach(run -> headings.addAll(List.of(run.name, "Change")));
        TextTable table = TextTable.of(headings);
        Set<Metric> metrics = new LinkedHashSet<>(HEADLINES);
        runs.forEach(run -> metrics.addAll(run.summary().of(group).ofPlugins()));
        for (Metric metric : metrics) {
            if (runs.stream()
                    .anyMatch(run -> !Double.isNaN(run.summary().of(group).get(metric)))) {
                List<String> row = new ArrayList<>(List.of(metric.title(), baseline.text(metric)));
                for (RunProfile run : others) {
                    double change = run.summary().of(group).get(metric) - baseline.get(metric);
                    row.add(run.summary().of(group).text(metric));
                    row.add(
                            change == 0 || Double.isNaN(change)
                                    ? ""
                                    : metric.formatChange(baseline.get(metric), change));
                }
                table.row(row);
            }
        }
        return table;
    }

    /** Warns where a run's waits are of other jobs than the first run's. */
    static List<String> otherJobs(List<StartDifferences> all) {
        return all.stream()
                .filter(one -> one.onlyInBaseline + one.onlyInRun > 0 && !one.pairs.isEmpty())
                .map(one -> "The waits above are not of the same jobs: " + count(one.onlyInBaseline)
                        + " started only in the first run, and " + count(one.onlyInRun) + " only in " + one.run.name
                        + ". The starts of the other " + count(one.pairs.size()) + " move by " + shift(one.mean())
                        + " on average.")
                .toList();
    }

    static TextTable starts(List<StartDifferences> all) {
        TextTable table = TextTable.of(row("Start against the first run", all, one -> one.run.name))
                .row(row("Jobs that started earlier", all, one -> count(one.earlier())))
                .row(row("at the same time", all, one -> count(one.same())))
                .row(row("later", all, one -> count(one.later())))
                .row(row("only in the first run", all, one -> count(one.onlyInBaseline)))
                .row(row("only in this run", all, one -> count(one.onlyInRun)))
                .row(row("Mean difference", all, one -> shift(one.mean())));
        for (int percent : StartDifferences.PERCENTS) {
            String label = percent == 0 ? "Least" : percent == 100 ? "Greatest" : percent + "% quantile";
            table.row(row(label, all, one -> shift(one.percentile(percent))));
        }
        return table;
    }

    /** The settings in which the runs' stored configurations differ. */
    static TextTable settings(List<RunProfile> runs) {
        TextTable table = TextTable.of(row("Setting", runs, run -> run.name));
        Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        runs.forEach(run -> settingsOf(run).all().forEach(setting -> keys.add(setting.key())));
        List<List<String>> rows = new ArrayList<>();
        if (runs.stream().allMatch(run -> run.site.isPresent())) {
            keys.forEach(key -> rows.add(row(key, runs, run -> settingsOf(run).text(key, "(unset)"))));
        }
        rows.add(row("Machine", runs, run -> run.store.total().toString()));
        rows.add(row("--set", runs, run -> String.join(" ", RunInputs.overrides(run.store))));
        rows.add(row("--seed", runs, run -> run.store.meta(RunInputs.SEED).orElse("")));
        rows.stream().filter(row -> row.stream().skip(1).distinct().count() > 1).forEach(table::row);
        return table;
    }

    private static Settings settingsOf(RunProfile run) {
        return run.site.map(Site::settings).orElse(Settings.NONE);
    }

    private static String count(long jobs) {
        return Figures.count((double) jobs);
    }

    private static String shift(double seconds) {
        return seconds == 0 ? "0s" : Figures.signed(Figures.duration(seconds));
    }
}
