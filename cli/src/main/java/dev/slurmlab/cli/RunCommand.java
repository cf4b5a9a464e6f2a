package dev.slurmlab.cli;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.SummaryCollector;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.analysis.sweep.Sweep;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.inspect.run.RunProgress;
import dev.slurmlab.inspect.run.RunRecorder;
import dev.slurmlab.inspect.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Simulate a workload on a configuration, and print a summary.")
final class RunCommand extends SiteCommand {

    @Mixin
    WindowOptions window = new WindowOptions();

    @Mixin
    FocusOptions focus = new FocusOptions();

    @Option(names = "--out", paramLabel = "DIR", description = "Store the run here, for sacct, report and the rest.")
    @Nullable
    Path folder;

    @Option(names = "--force", description = "Replace the run that DIR holds.")
    boolean force;

    @Option(names = "--seed", paramLabel = "N", description = "Moves timer phases and latencies. The default is 1.")
    @Nullable
    Long seed;

    @Option(
            names = "--variant",
            paramLabel = "NAME",
            description = "With a sweep's folder as CONFIG: the variant to run, by name or by place from 1.")
    @Nullable
    String variant;

    @Option(names = "--replica", paramLabel = "N", description = "Which of that variant's replicas. The default is 1.")
    @Nullable
    Integer replica;

    @Option(names = "--exhaustive", description = "Plan every pass in full. The schedule stays the same.")
    boolean exhaustive;

    @Option(names = "--json", description = "Print the summary as JSON, with its figures by user, partition and more.")
    boolean json;

    @Override
    void execute() throws IOException {
        long began = System.nanoTime();
        SummaryCollector collector =
                new SummaryCollector(json ? List.of(Dimension.values()) : List.of(), focus.groups());
        Sweep.Run run = Sweep.isIn(config.path()) ? ofSweep() : ofFiles();
        RunInputs inputs = run.inputs();
        collector.rowsLeftOut(run.rowsLeftOut());
        List<String> used = simulate(run, collector);
        RunOutcome outcome = new RunOutcome(inputs, used, collector.summary(), (System.nanoTime() - began) / 1e9);
        if (json) {
            outcome.json().print(out());
        } else {
            outcome.print(out());
            if (folder != null) {
                SummaryText.line("Stored in", folder.toString(), out());
            }
        }
        if (!outcome.summary().rejections().isEmpty() && json) {
            warnings().warn(Location.NONE, outcome.rejections());
        }
    }

    private Sweep.Run ofFiles() {
        if (variant != null || replica != null) {
            throw new InputException(
                    Location.of(config.path().toString()),
                    "is not a sweep, so it has no variants or replicas",
                    "give a sweep's folder as CONFIG");
        }
        return new Sweep.Run(
                inputs(window, seed == null ? 1 : seed),
                config.overrides,
                config.reading.files().rowsLeftOut());
    }

    private Sweep.Run ofSweep() throws IOException {
        if (config.hasOptions() || window.anyGiven() || seed != null) {
            throw new InputException(
                    config.path() + " is a sweep, whose variants and inputs are fixed",
                    "choose a run with --variant and --replica alone, or give a configuration");
        }
        try (Sweep sweep = Sweep.join(config.path(), new Sweep.Program(Main.version(), plugins.load(warnings())))) {
            // The stored run is then as private as the sweep.
            config.reading.files().open(sweep.manifestFile());
            return sweep.run(Optional.ofNullable(variant), replica == null ? 1 : replica, warnings());
        }
    }

    /** Returns the names of the plugins that were used. */
    private List<String> simulate(Sweep.Run run, SummaryCollector collector) {
        RunInputs inputs = run.inputs();
        try (RunRecorder recorder = folder == null ? null : new RunRecorder(folder, config.output(force), inputs);
                Snapshots snapshots = recorder == null
                        ? null
                        : new Snapshots(inputs.site(), recorder.store().folder());
                Simulation simulation = listening(
                                recorder == null ? inputs.simulation() : recorder.simulation(), snapshots)
                        .exhaustive(exhaustive)
                        .warnings(warnings())
                        .listener(collector)
                        .listener(new RunProgress(warnings(), inputs, 1).listener())
                        .build()) {
            advance(simulation, inputs.site(), snapshots);
            if (recorder != null) {
                RunInputs.saveRowsLeftOut(run.rowsLeftOut(), recorder.store());
                recorder.describe(Main.version(), run.changes(), exhaustive).commit(simulation);
            }
            return simulation.pluginNames();
        }
    }

    /** Takes the simulation to its end. */
    private void advance(Simulation simulation, Site site, @Nullable Snapshots snapshots) {
        if (snapshots != null) {
            snapshots.run(simulation, exhaustive);
            return;
        }
        List<Setting> requests = Snapshots.requests(site);
        if (!requests.isEmpty()) {
            String keys = requests.stream().map(Setting::key).collect(Collectors.joining(", "));
            warnings().warn(requests.get(0).location(), "the files of " + keys + " are written only with --out DIR");
        }
        simulation.run();
    }

    private static Simulation.Builder listening(Simulation.Builder builder, @Nullable Snapshots snapshots) {
        return snapshots == null ? builder : snapshots.listenTo(builder);
    }
}
