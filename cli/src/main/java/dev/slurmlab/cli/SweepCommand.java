package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.sweep.Results;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.analysis.variant.Experiment;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.formats.workload.SiteInputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code slurmlab sweep}. */
@Command(
        name = "sweep",
        description = "Run variants of a configuration many times, and say what differs beyond noise.",
        footer = "%nExample: slurmlab sweep examples/micro --vary SchedulerParameters.bf_max_job_user=20,3 --out study"
                + "%nRepeat a command to resume it. With a sweep's folder as CONFIG, it finishes and shows that sweep.",
        sortOptions = false)
final class SweepCommand extends SiteCommand {

    @Mixin
    WindowOptions window = new WindowOptions();

    @Option(
            names = "--vary",
            paramLabel = "KEY=V1,V2",
            description = "An axis of the grid; its first value is the baseline. May be repeated.")
    List<String> axes = new ArrayList<>();

    @Option(
            names = "--experiment",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "A file of named variants.")
    @Nullable
    Path experimentFile;

    @Option(
            names = "--generate",
            paramLabel = "FILE",
            description = "Give each replica its own workload, from this description.")
    @Nullable
    String description;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "Runs of each variant, with paired seeds. Default: 10.")
    @Nullable
    String replicas;

    @Option(names = "--seed", paramLabel = "N", description = "The first replica's seed. Default: 1.")
    @Nullable
    String seed;

    @Option(
            names = "--resample",
            paramLabel = "weeks|users",
            description = "Give each replica its own workload, drawn from the weeks or the users of this one.")
    @Nullable
    String resample;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            description = "What the verdict is on, such as p95_wait_s or 'mean_wait_s[gpus>0]'. Default: mean_wait_s.")
    @Nullable
    String metric;

    @Mixin
    FocusOptions focus = new FocusOptions();

    @Option(names = "--out", paramLabel = "DIR", description = "The folder for results and the report.")
    @Nullable
    Path folder;

    @Option(names = "--force", description = "Replace the sweep that is in DIR.")
    boolean force;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--csv", description = "Print CSV.")
    boolean csv;

    @Mixin
    ExecutorOptions executor = new ExecutorOptions();

    @Option(names = "--task", hidden = true)
    int task = -1;

    private int exitCode;

    @Override
    void execute() throws IOException {
        checkUsage();
        try (Sweep sweep = Sweep.isIn(config.path()) ? reopen() : plan()) {
            run(sweep);
            if (task < 0) {
                show(sweep);
            }
        }
    }

    private void run(Sweep sweep) throws IOException {
        try (SweepProgress progress = new SweepProgress(err(), warnings())) {
            if (task >= 0) {
                sweep.runTask(task, executor.tasks, progress);
            } else {
                executor.runner(plugins).run(sweep, progress);
            }
        }
    }

    @Override
    int exitCode() {
        return exitCode;
    }

    private void checkUsage() {
        executor.check();
        require(!(json && csv), "--json and --csv exclude each other", "choose one; the folder gets both");
    }

    private Sweep reopen() throws IOException {
        require(
                axes.isEmpty()
                        && !force
                        && !config.hasOptions()
                        && !window.anyGiven()
                        && Stream.of(experimentFile, description, seed, resample, folder)
                                .allMatch(Objects::isNull),
                config.path() + " is a sweep, whose variants and inputs are fixed",
                "give its folder alone, or a configuration in its place");
        Sweep.Program program = program(plugins.load(warnings()));
        return task >= 0
                ? Sweep.join(config.path(), program)
                : Sweep.open(config.path(), options(Settings.NONE), program, warnings());
    }

    private Sweep plan() throws IOException {
        require(folder != null, "a sweep needs a folder for its results", "add --out DIR");
        Experiment experiment = experimentFile == null
                ? Experiment.unchanged()
                : Experiment.parse(experimentFile, config.reading.text(experimentFile));
        experiment = experiment
                .withCommon(config.changes().changes())
                .withCommon(GivenOption.of("Generate", description).stream().toList())
                .vary(axes);
        SiteInputs inputs = window.applyTo(config.beforeChanges(plugins, warnings()));
        Sweep.Program program = program(plugins.load(inputs.described(), warnings()));

        return Sweep.plan(
                requireNonNull(folder),
                new Experiment(experiment.variants(), options(experiment.options())),
                config.sources(inputs),
                program,
                config.output(force),
                warnings());
    }

    private static Sweep.Program program(List<Plugin> plugins) {
        return new Sweep.Program(Main.version(), plugins);
    }

    private Settings options(Settings ofFile) {
        Stream<Setting> given = Stream.of(
                        GivenOption.of("Replicas", replicas),
                        GivenOption.of("Seed", seed),
                        GivenOption.of("Resample", resample),
                        GivenOption.of("Metric", metric),
                        focus.given())
                .flatMap(Optional::stream);
        return Settings.of(Stream.concat(ofFile.all().stream(), given).toList());
    }

    private void show(Sweep sweep) throws IOException {
        Results results = sweep.results(executor.threads);
        results.warn(warnings());
        out().print(json ? results.json() + "\n" : csv ? results.csv() : results.text());
        out().flush();
        err().println(sweep.publish(results)
                .map(page -> "Report: " + page)
                .orElse("The folder cannot be written now, so its report was not refreshed."));
        results.failures().forEach(err()::println);
        exitCode = results.failures().isEmpty() ? 0 : results.hasOwnFault() ? 1 : 2;
    }
}
