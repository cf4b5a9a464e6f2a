package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.slurmlab.analysis.fit.FitReport;
import dev.slurmlab.analysis.fit.FittedFiles;
import dev.slurmlab.analysis.fit.Fitting;
import dev.slurmlab.analysis.fit.MachineGuess;
import dev.slurmlab.analysis.validate.Columns;
import dev.slurmlab.analysis.validate.RealJobs;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.history.KnownAt;
import dev.slurmlab.formats.history.UnknownUsers;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.replay.Narrowing;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fit",
        description =
                "Infer from a history what the site's files leave out: caps, usable nodes, outages and priority weights.",
        footer =
                "%nWithout CONFIG, the machine is made from the history too.%nExample: slurmlab fit --history jobs.psv --out site; slurmlab validate site")
final class FitCommand extends Subcommand {
    private static final int MOST_ROWS = 2_000_000;

    @Mixin
    ConfigOptions.Omissible config = new ConfigOptions.Omissible();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(
            names = "--history",
            paramLabel = "EXPORT",
            converter = Bundled.class,
            description = "A sacct export or a jobcomp log. Default: the workload beside CONFIG.")
    @Nullable
    Path export;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "Where to write the fitted site, which is itself a CONFIG.")
    @Nullable
    Path folder;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Learn only from what had happened by then, and report the error on the rest.")
    @Nullable
    String until;

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    @Option(names = "--force", description = "Replace an earlier fit in DIR.")
    boolean force;

    @Override
    void execute() throws IOException {
        Path given = export == null ? config.workloadFile : export;
        require(
                given != null || config.config != null,
                "there is no history to learn from",
                "give a sacct export or a jobcomp log with --history");
        Output output = config.output(force);
        try (Staging staging = output.claim(requireNonNull(folder), new FittedFiles())) {
            staging.check();
            Optional<MachineGuess> machine = config.config == null
                    ? Optional.of(guessMachine(requireNonNull(given), staging, output))
                    : Optional.empty();
            SiteInputs files = read(Optional.ofNullable(given), List.of(), warnings());
            Path history = files.workloadFile(warnings())
                    .filter(any -> files.hasHistory())
                    .orElseThrow(
                            () -> new InputException(
                                    Location.of((given == null ? config.path() : given).toString()),
                                    "there is no history of real jobs to learn from",
                                    "give a sacct export or a jobcomp log with --history, or export the cluster with the script of 'slurmlab init'"));
            SiteInputs own = read(Optional.of(history), List.of(), Warnings.IGNORE);
            long asked = cut(files.described().zone());
            boolean goesOn = until != null
                    && own.workload()
                            .flatMap(Workload::window)
                            .filter(window -> window.until() > asked)
                            .isPresent();
            if (until != null && !goesOn) {
                warnings()
                        .warn(
                                Location.NONE,
                                "the history's submissions end before --until, so nothing later can check the fit");
            }
            long cut = until != null && lastMoment(own.history().orElseThrow()) > asked ? asked : Times.NEVER;
            Fitting fitting = fit(history, cut, files.knownAt(cut));
            Map<String, String> texts = FittedFiles.of(fitting, machine, history, files.statedWindow(history));
            FitReport report = new FitReport(fitting);
            RunInputs before = goesOn ? later(read(Optional.of(history), List.of(), Warnings.IGNORE), cut) : null;
            texts.forEach((name, text) -> output.put(
                    staging.folder().resolve(name), out -> out.write(text.getBytes(StandardCharsets.UTF_8))));
            if (before != null) {
                SiteInputs fitted = new SiteInputs(staging.folder(), config.reading.options(Warnings.IGNORE))
                        .keep(plugins.needs(Warnings.IGNORE));
                RunInputs after = later(fitted, cut);
                report.judgeLater(before, real(own, before), after, real(fitted, after));
            }
            output.put(
                    staging.folder().resolve(FittedFiles.REPORT),
                    out -> out.write(
                            FittedFiles.report(report.text(), texts.keySet()).getBytes(StandardCharsets.UTF_8)));
            staging.publish();
            if (json) {
                report.json().print(out());
            } else {
                out().print(report.text() + "\nNext: slurmlab validate " + Harmless.word(folder.toString()) + "\n");
            }
        }
    }

    private MachineGuess guessMachine(Path history, Staging staging, Output output) {
        long cut = cut(zone());
        History all = Histories.read(history, config.reading.options(warnings()));
        all.requireReplayable();
        MachineGuess machine = new MachineGuess(cut == Times.NEVER ? all : KnownAt.history(all, cut), cut);
        if (config.overrides.stream().anyMatch(word -> word.matches("(?i)(QOS|Account|User)\\..*"))) {
            machine.enforceLimits();
        }
        config.config = staging.folder();
        output.put(
                staging.folder().resolve(FittedFiles.SLURM_CONF),
                out -> out.write(machine.slurmConf().getBytes(StandardCharsets.UTF_8)));
        return machine;
    }

    private static long lastMoment(History history) {
        LongSummaryStatistics times = new LongSummaryStatistics();
        history.forEach((job, where) -> times.accept(Longs.max(job.submit(), job.start(), job.end())));
        return times.getMax();
    }

    private long cut(ZoneId zone) {
        return until == null
                ? Times.NEVER
                : Narrowing.moment(
                        new Setting("--until", until, Location.NONE),
                        Instant.now().getEpochSecond(),
                        zone);
    }

    private SiteInputs read(Optional<Path> history, List<String> more, Warnings warnings) {
        return config.inputs(plugins, warnings)
                .workload(history)
                .set(Stream.concat(config.overrides.stream(), more.stream()).toList());
    }

    private Fitting fit(Path history, long cut, SiteInputs files) {
        RunInputs inputs = inputs(files);
        require(
                inputs.workload().submissions() <= MOST_ROWS,
                "the history is past the limit of 2,000,000 jobs for a fit",
                "export fewer months, or end it sooner with --until");
        // Fair-share can be tried only among users, so an export without any gets stand-ins.
        SiteInputs withUsers = new Columns(files.history().orElseThrow().columns()).has("User|UID")
                ? files
                : read(Optional.of(history), List.of(UnknownUsers.KEY + "=" + UnknownUsers.BY_REQUEST), Warnings.IGNORE)
                        .knownAt(cut);
        RunInputs learnt = inputs(withUsers);
        // The replays keep their warnings to themselves.
        inputs.simulation().warnings(warnings()).build().close();
        Settings stated = inputs.site().settings();
        return new Fitting(
                learnt.withSite(learnt.site().toBuilder().settings(stated).build()),
                real(withUsers, learnt),
                warnings());
    }

    private RunInputs later(SiteInputs files, long cut) {
        return inputs(files.from(cut));
    }

    private RunInputs inputs(SiteInputs files) {
        Workload workload = files.workload().orElseThrow();
        require(
                workload.window().filter(window -> window.until() < Times.NEVER).isPresent(),
                until == null
                        ? "the history does not say when its jobs really started"
                        : "no job of the history had started by " + until,
                until == null
                        ? "export it with: " + Histories.EXPORT_COMMAND
                        : "give a later --until, and a history with Submit, Start and End");
        return new RunInputs(files.site(), workload, 1, plugins.load(files.site(), warnings()));
    }

    private static RealJobs real(SiteInputs files, RunInputs inputs) {
        return new RealJobs(files.history().orElseThrow(), inputs.workload());
    }
}
