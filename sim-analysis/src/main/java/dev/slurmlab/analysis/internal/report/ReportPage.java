package dev.slurmlab.analysis.internal.report;

import dev.slurmlab.analysis.internal.metrics.Summary;
import dev.slurmlab.analysis.internal.page.Page;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.inspect.internal.output.Figures;
import dev.slurmlab.inspect.internal.output.TextTable;
import dev.slurmlab.inspect.internal.run.RunInputs;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Lays out the page of a report or a comparison. */
final class ReportPage {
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
            page.figures(figures(first.summary()));
        } else {
            comparison();
            time.startDifferences(differences);
        }
        time.utilisation();
        time.jobs();
        time.nodes();
        groups.waits();
        groups.shares();
        time.backfill();
        waste();
        return page;
    }

    private void comparison() {
        page.table(ComparisonTables.headlines(runs)).note(ComparisonTables.CAVEAT);
        TextTable settings = ComparisonTables.settings(runs);
        if (!settings.rows().isEmpty()) {
            page.section("What differs").table(settings);
        }
    }

    private void waste() {
        page.section("Waste")
                .table(TextTable.of(ComparisonTables.row("", runs, run -> run.name))
                        .row(hours("Stranded GPU-hours", run -> run.strandedGpuSeconds()))
                        .row(count(
                                "Preempted runs",
                                run -> run.summary().preemption().runs()))
                        .row(hours(
                                "CPU-hours lost to preemption",
                                run -> run.summary().preemption().cpuSeconds()))
                        .row(hours(
                                "GPU-hours lost to preemption",
                                run -> run.summary().preemption().gpuSeconds()))
                        .row(hours(
                                "CPU-hours lost to other requeues",
                                run -> run.summary().otherRequeues().cpuSeconds()))
                        .row(count(
                                "Jobs that timed out",
                                run -> run.summary().states().getOrDefault(JobState.TIMEOUT, 0L)))
                        .row(count(
                                "Jobs that never started", run -> run.summary().neverStarted()))
                        .row(count("Rejected jobs", run -> run.summary().rejected())))
                .text(
                        "A GPU is stranded while it is idle on a node with no CPU, or under 2% of its memory, left. This is an"
                                + " estimate from evenly spaced moments, and needs the configuration.");
        TextTable causes = TextTable.of("Run", "Outcome", "Cause", "Jobs", "First");
        for (RunProfile run : runs) {
            addCauses(run, "Rejected", run.summary().rejections(), causes);
            addCauses(run, "Never started", run.summary().neverStartedReasons(), causes);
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

    private List<String> hours(String label, ToDoubleFunction<RunProfile> seconds) {
        return ComparisonTables.row(label, runs, run -> Figures.decimal(seconds.applyAsDouble(run) / 3600, 1));
    }

    private List<String> count(String label, ToLongFunction<RunProfile> jobs) {
        return ComparisonTables.row(label, runs, run -> Figures.count((double) jobs.applyAsLong(run)));
    }

    private static List<Page.Figure> figures(Summary summary) {
        return List.of(
                figure(Headline.JOBS, summary, Headline.NEVER_STARTED, Headline.REJECTED),
                figure(Headline.MEAN_WAIT, summary, Headline.MEDIAN_WAIT, Headline.P90_WAIT),
                figure(Headline.CPUS, summary, Headline.MEMORY, Headline.GPUS),
                figure(Headline.QUEUE, summary, Headline.SLOWDOWN),
                figure(Headline.MAKESPAN, summary, Headline.BACKFILLED));
    }

    private static Page.Figure figure(Headline main, Summary summary, Headline... minor) {
        String note = Arrays.stream(minor)
                .filter(figure -> !Double.isNaN(figure.of(summary)))
                .map(figure -> figure.title + " " + figure.text(summary))
                .collect(Collectors.joining("\n"));
        return new Page.Figure(main.title, main.text(summary), note);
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
        facts.add((run.scope().isPresent() ? "window " : "") + TimeSections.minute(run.span.start(), run.zone) + " to "
                + TimeSections.minute(run.span.end(), run.zone) + " (" + run.zone + ")");
        run.store.meta(RunInputs.SEED).ifPresent(seed -> facts.add("seed " + seed));
        RunInputs.overrides(run.store).forEach(override -> facts.add("--set " + override));
        return facts.toString();
    }
}
