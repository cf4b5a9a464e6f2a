package dev.slurmlab.cli;

import dev.slurmlab.analysis.internal.metrics.SummaryCollector;
import dev.slurmlab.analysis.internal.metrics.SummaryText;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.internal.replay.SiteInputs;
import dev.slurmlab.inspect.internal.run.RunInputs;
import dev.slurmlab.inspect.internal.run.RunProgress;
import dev.slurmlab.inspect.internal.run.RunRecorder;
import dev.slurmlab.inspect.internal.snapshot.Snapshots;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Simulate a workload on a configuration, and print a summary.")
final class RunCommand extends Subcommand {
    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Mixin
    WindowOptions window = new WindowOptions();

    @Option(names = "--out", paramLabel = "DIR", description = "Store the run here, for sacct, report and the rest.")
    @Nullable
    Path folder;

    @Option(names = "--force", description = "Replace the run that DIR holds.")
    boolean force;

    @Option(names = "--seed", paramLabel = "N", description = "Moves timer phases and latencies. The default is 1.")
    long seed = 1;

    @Option(names = "--exhaustive", description = "Plan every pass in full. The schedule stays the same.")
    boolean exhaustive;

    @Option(names = "--json", description = "Print the summary as JSON, with its figures by user, partition and more.")
    boolean json;

    @Override
    void execute() {
        long began = System.nanoTime();
        SummaryCollector collector = json ? new SummaryCollector() : new SummaryCollector().withoutGroups();
        SiteInputs files = window.applyTo(config.inputs(plugins, warnings()));
        RunInputs inputs =
                new RunInputs(files.site(), config.workload(files), seed, plugins.load(files.site(), warnings()));
        collector.rowsLeftOut(config.reading.files().rowsLeftOut());
        List<String> used = simulate(inputs, collector);
        RunOutcome outcome = new RunOutcome(inputs, used, collector.summary(), (System.nanoTime() - began) / 1e9);
        if (json) {
            outcome.json().print(out());
        } else {
            outcome.print(out());
            if (folder != null) {
                SummaryText.line("Stored in", folder.toString(), out());
            }
        }
        if (outcome.summary().rejected() > 0 && json) {
            warnings().warn(Location.NONE, outcome.rejections());
        }
    }

    /** Returns the names of the plugins that were used. */
    private List<String> simulate(RunInputs inputs, SummaryCollector collector) {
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
                RunInputs.saveRowsLeftOut(config.reading.files().rowsLeftOut(), recorder.store());
                recorder.describe(Main.version(), config.overrides, exhaustive).commit(simulation);
            }
            return simulation.pluginNames();
        }
    }

    private static Simulation.Builder listening(Simulation.Builder builder, @Nullable Snapshots snapshots) {
        if (snapshots != null) {
            snapshots.listeners().forEach(builder::listener);
        }
        return builder;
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
}
