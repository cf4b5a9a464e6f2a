package dev.slurmlab.cli;

import dev.slurmlab.api.Times;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.replay.ExportScript;
import dev.slurmlab.formats.replay.Snapshot;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.importing.Import;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description =
                "On a login node, store the cluster as it is now, for explain, predict, squeue, sprio and sshare.",
        footer =
                "%nIt only reads. The controller is asked about ten questions, one of them a listing of all jobs, as by squeue.",
        sortOptions = false)
final class SnapshotCommand extends Subcommand {
    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder to make.")
    Path dir = Path.of("");

    @Option(
            names = "--days",
            paramLabel = "N",
            description = "How much history to learn from. Default: ${DEFAULT-VALUE}.")
    int days = ExportScript.SNAPSHOT_DAYS;

    @Mixin
    PredictionOption prediction = new PredictionOption();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Override
    void execute() {
        Snapshot.take(dir, ExportScript.checkDays(days), warnings());
        ReadOptions options = ReadOptions.of(zone(), warnings());
        Import.Result result = Import.ofSnapshot(dir, new SiteInputs(dir, options).keep(plugins.needs(warnings())));
        prediction.make(dir, plugins, warnings());
        out().println("Stored " + Figures.count(result.jobs(), "job") + " in " + dir + ", as of "
                + Times.format(result.span().end(), zone()));
        out().println("Next: slurmlab explain --run " + dir + " JOBID");
    }
}
