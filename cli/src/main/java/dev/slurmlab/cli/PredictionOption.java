package dev.slurmlab.cli;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.inspect.predict.KeptPredictions;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Whether a listing's starts are predicted as it is stored. */
final class PredictionOption {
    @Option(
            names = "--no-prediction",
            description = "Of a listing, do not predict the starts now. Each later question then takes that time.")
    boolean skipped;

    void make(Path run, PluginOptions plugins, Warnings warnings) {
        if (!skipped) {
            KeptPredictions.make(run, plugins.load(Warnings.IGNORE), warnings);
        }
    }
}
