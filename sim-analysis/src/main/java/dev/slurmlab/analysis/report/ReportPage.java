package dev.slurmlab.analysis.report;

import static dev.slurmlab.analysis.internal.tables.TableRows.row;

import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Lays out the page of a report or a comparison. */
final class ReportPage {
    private static final List<Metric> WASTE = List.of(
            Metric.PREEMPTIONS,
            Metric.PREEMPTED_CPU,
            Metric.PREEMPTED_GPU,
            Metric.REQUEUED_CPU,
            Metric.SUSPENSIONS,
            Metric.SUSPENDED,
            Metric.TIMEOUTS,
            Metric.NEVER_STARTED,
            Metric.REJECTED);

    private final List<RunProfile> runs;
    private final List<StartDifferences> differences;
    private final RunProfile first;
    private final Page page;

    ReportPage(List<RunProfile> runs, List<StartDifferences> differences) {
        this.runs = runs;
        this.differences = differences;
        first = runs.get(0);
        page = runs.size() == 1
                ? new Page(first.name, describe(first))
                : new Page(
                        runs.stream().map(run -> run.name).collect(Collectors.joining(" against ")),
                        "Changes are from " + first.name + ". " + describe(first));
    }

    Page build() {
        TimeSections time = new TimeSections(runs, page);
        GroupSections groups = new GroupSections(runs, page);
        runs.forEach(run -> run.leftOut().ifPresent(page::note));
        if (runs.size() == 1) {
            page.figures(figures(first.summary().total(), first.store.isImported()));
        } else {
            comparison();
            time.startDifferences(differences);
            groups.changes();
        }
        first.summary().focus().forEach(group -> page.table(ComparisonTables.headlines(runs, group)));
        time.utilisation();
        time.energy();
        time.jobs();
        time.nodes();
        groups.waits();
        groups.shares();
        time.accounts();
        time.backfill();
        waste();
        Set<Metric> ofPlugins = first.summary().total().ofPlugins();
        if (runs.size() == 1 && !ofPlugins.isEmpty()) {
            TextTable table = TextTable.of("Metric", first.name);
            ofPlugins.forEach(
                    metric -> table.row(metric.key(), first.summary().total().text(metric)));
            page.section("Listener plugins").table(table);
        }
        return page;
    }

    private void comparison() {
        page.table(ComparisonTables.headlines(runs, Group.ALL));
        ComparisonTables.otherJobs(differences).forEach(page::note);
        page.note(ComparisonTables.CAVEAT);
        TextTable settings = ComparisonTables.settings(runs);
        if (!settings.rows().isEmpty()) {
            page.section("What differs").table(settings);
        }
    }

    private void waste() {
        TextTable table = TextTable.of(row("", runs, run -> run.name))
                .row(row("Stranded GPU-hours", runs, run -> Figures.decimal(run.strandedGpuSeconds() / 3600, 1)));
        WASTE.forEach(metric -> table.row(row(
                metric.title(),
                runs,
                run -> metric.equals(Metric.REJECTED) && run.store.isImported()
                        ? "not recorded"
                        : run.summary().total().text(metric))));
        page.section("Waste")
                .table(table)
                .text(
                        "A GPU is stranded while a job waits for it, and it is idle on a node with no CPU, or under 2% of its"
                                + " memory, left. This is an estimate from evenly spaced moments, and needs the configuration.");
        TextTable causes = TextTable.of("Run", "Outcome", "Cause", "Jobs", "First");
        for (RunProfile run : runs) {
            addCauses(run, "Rejected", run.summary().rejections(), causes);
            addCauses(run, "Never started", run.summary().neverStartedReasons(), causes);
            addCauses(run, "Suspended", run.summary().suspenders(), causes);
        }
        if (!causes.rows().isEmpty()) {
            page.table(causes);
        }
    }

    private static void addCauses(RunProfile run, String outcome, List<Summary.Cause> causes, TextTable table) {
        for (Summary.Cause cause : causes.subList(0, Math.min(causes.size(), GroupSections.MOST_TABLE_ROWS))) {
            table.row(run.name, outcome, cause.cause(), Figures.count((double) cause.jobs()), cause.example());
        }
    }

    private static List<Page.Figure> figures(Measures total, boolean imported) {
        return List.of(
                imported
                        ? figure(Metric.JOBS, total, Metric.NEVER_STARTED)
                        : figure(Metric.JOBS, total, Metric.NEVER_STARTED, Metric.REJECTED),
                figure(Metric.MEAN_WAIT, total, Metric.MEDIAN_WAIT, Metric.P90_WAIT),
                figure(Metric.UTILIZATION, total, Metric.MEMORY_UTILIZATION, Metric.GPU_UTILIZATION),
                figure(Metric.QUEUE_LENGTH, total, Metric.SLOWDOWN),
                figure(Metric.MAKESPAN, total, Metric.BACKFILLED));
    }

    private static Page.Figure figure(Metric main, Measures total, Metric... minor) {
        String note = Arrays.stream(minor)
                .filter(metric -> !Double.isNaN(total.get(metric)))
                .map(metric -> metric.title() + " " + total.text(metric))
                .collect(Collectors.joining("\n"));
        return new Page.Figure(main.title(), total.text(main), note);
    }

    private static String describe(RunProfile run) {
        Tres total = run.store.total();
        StringJoiner facts = new StringJoiner(" · ");
        facts.add(
                run.store.isImported()
                        ? "Imported history"
                        : "Simulation"
                                + run.site
                                        .map(site -> " of Slurm " + site.release())
                                        .orElse(""));
        if (!run.store.clusterName().isEmpty()) {
            facts.add("cluster " + run.store.clusterName());
        }
        if (!total.isEmpty()) {
            facts.add(Figures.machine(total));
        }
        TimeSpan window = run.summary().scope().window();
        facts.add("window " + TimeSections.minute(window.start(), run.zone) + " to "
                + TimeSections.minute(window.end(), run.zone) + " (" + run.zone + ")");
        run.store.meta(RunInputs.SEED).ifPresent(seed -> facts.add("seed " + seed));
        RunInputs.overrides(run.store).forEach(override -> facts.add("--set " + override));
        return facts.toString();
    }
}
