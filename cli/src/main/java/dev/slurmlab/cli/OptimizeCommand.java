package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.search.Aim;
import dev.slurmlab.analysis.search.Optimization;
import dev.slurmlab.analysis.search.SearchReport;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.workload.SiteInputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "optimize",
        description =
                "Search settings for a goal under constraints, confirm the best on fresh runs, and write its patch.",
        footer =
                "%nExample: slurmlab optimize examples/micro --minimize mean_wait_s --keep 'utilization>=-1%%' --out search%nRepeat a command to resume it.",
        sortOptions = false)
final class OptimizeCommand extends SiteCommand {
    @Option(
            names = "--minimize",
            paramLabel = "METRIC",
            description = "A figure to lower, such as 'mean_wait_s[gpus>0]'. May be repeated.")
    List<String> minimize = new ArrayList<>();

    @Option(
            names = "--maximize",
            paramLabel = "METRIC",
            description = "A figure to raise, such as utilization. May be repeated.")
    List<String> maximize = new ArrayList<>();

    @Option(
            names = "--keep",
            paramLabel = "BOUND",
            description =
                    "A constraint: a change, as in 'p95_wait_s<=+10%%', or a level, as in 'utilization>=0.8'. May be repeated.")
    List<String> keep = new ArrayList<>();

    @Option(
            names = "--search",
            paramLabel = "KEY=LOW..HIGH|KEY=A,B",
            description = "A setting to search. May be repeated. Default: the site's priorities, backfill and limits.")
    List<String> ranges = new ArrayList<>();

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "The most runs, those that confirm included. Default: ${DEFAULT-VALUE}.")
    int runs = 500;

    @Option(names = "--seed", paramLabel = "N", description = "Default: 1.")
    long seed = 1;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "The folder for the report, the patch and the runs.")
    @Nullable
    Path folder;

    @Option(names = "--force", description = "Replace the search that is in DIR.")
    boolean force;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    WindowOptions window = new WindowOptions();

    @Mixin
    ExecutorOptions executor = new ExecutorOptions();

    @Override
    void execute() throws IOException {
        executor.check();
        Optimization.Request request = new Optimization.Request(
                Aim.parse(minimize, maximize, keep), ranges, config.changes().changes(), runs, seed);
        SiteInputs files = config.beforeChanges(plugins, warnings());
        Sweep.Program program = new Sweep.Program(Main.version(), plugins.load(files.described(), warnings()));
        SearchReport report;
        Path page;
        try (SweepProgress progress = new SweepProgress(err(), warnings())) {
            Optimization.Means means = new Optimization.Means(
                    step -> config.sources(step.apply(window.applyTo(config.beforeChanges(plugins, warnings())))),
                    program,
                    executor.runner(plugins),
                    executor.threads,
                    // What --set gave stands for how things are today, and is no part of the patch.
                    changes -> config.patch(changes, Warnings.IGNORE),
                    config.output(force),
                    warnings(),
                    progress);
            Optimization search = new Optimization(request, means, requireNonNull(folder));
            report = search.run();
            page = search.page();
        }
        report.warn(warnings());
        out().print(json ? report.json(Json.object()) + "\n" : report.text());
        out().flush();
        err().println("Report: " + page);
    }
}
