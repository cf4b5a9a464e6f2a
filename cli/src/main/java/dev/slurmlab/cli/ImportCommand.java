package dev.slurmlab.cli;

import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.replay.Snapshot;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.importing.Import;
import dev.slurmlab.store.output.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Load real history into a run, for sacct, timeline, sreport and report.",
        sortOptions = false)
final class ImportCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "EXPORT",
            converter = Bundled.class,
            description =
                    "Output of sacct, scontrol show job or squeue --json, a jobcomp log, or a snapshot's folder. They may overlap.")
    List<Path> exports = new ArrayList<>();

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder to make.")
    Path dir = Path.of("");

    @Option(names = "--force", description = "Replace an earlier run in DIR.")
    boolean force;

    @Option(
            names = "--config",
            paramLabel = "CONFIG",
            converter = Bundled.class,
            description = "The site's slurm.conf, or its folder.")
    @Nullable
    Path config;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Override a setting of CONFIG. May be repeated.")
    List<String> overrides = new ArrayList<>();

    @Option(
            names = "--accounts",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "A file of accounts for CONFIG. May be repeated.")
    List<Path> accountFiles = new ArrayList<>();

    @Mixin
    ReadingOptions reading = new ReadingOptions();

    @Mixin
    PredictionOption prediction = new PredictionOption();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Override
    void execute() {
        if (exports.size() == 1 && Snapshot.is(exports.get(0))) {
            config = config == null ? exports.get(0) : config;
            exports = Snapshot.exports(exports.get(0));
        }
        ReadOptions options = reading.options(warnings());
        Import.Result result =
                Import.run(exports, options, site(options), dir, new Output(force, options.files()::opened));
        prediction.make(dir, plugins, warnings());
        out().println("Imported " + result.jobs() + " job records into " + dir);
        if (result.jobs() > 0) {
            TimeSpan span = result.span();
            out().println("  from " + Times.format(span.start(), zone()) + " to " + Times.format(span.end(), zone()));
        }
        SummaryText.leftOut(reading.files().rowsLeftOut()).ifPresent(rows -> out().println("  left out " + rows));
        if (result.duplicates() > 0) {
            out().println("  dropped " + result.duplicates() + " that another export also had");
        }
    }

    private Optional<SiteInputs> site(ReadOptions options) {
        if (config != null) {
            return Optional.of(new SiteInputs(config, options)
                    .keep(plugins.needs(warnings()))
                    .set(overrides)
                    .accounts(accountFiles));
        }
        if (!overrides.isEmpty() || !accountFiles.isEmpty()) {
            throw new InputException("--set and --accounts need a configuration", "add --config slurm.conf");
        }
        return Optional.empty();
    }
}
