package dev.slurmlab.cli;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.sbatch.Sbatch;
import dev.slurmlab.inspect.predict.Prediction;
import dev.slurmlab.inspect.predict.Predictor;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "predict",
        description = "Say when a job would start, and whether another limit, QOS, account or partition would help.",
        sortOptions = false)
final class PredictCommand extends Subcommand {
    private static final int MOST_DRAWS = 10_000;

    @Option(
            names = "--run",
            required = true,
            paramLabel = "DIR",
            description = "The run, or a history imported with --config.")
    Path run = Path.of("");

    @Option(names = "--at", paramLabel = "TIME", description = "When the job is submitted. Default: the last moment.")
    String at = "now";

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Who submits it. Default: you.")
    String user = "";

    @Option(
            names = {"-j", "--job"},
            paramLabel = "JOBID",
            description = "Predict for this pending job instead.")
    String job = "";

    @Option(
            names = "--draws",
            paramLabel = "N",
            description = "Futures to simulate. Default: 21, or fewer after a long past.")
    @Nullable
    Integer draws;

    @Option(names = "--no-arrivals", description = "Assume that no later job is submitted.")
    boolean noArrivals;

    @Option(names = "--no-alternatives", description = "Predict only for the request as it is.")
    boolean noAlternatives;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Parameters(paramLabel = "SBATCH-OPTIONS", description = "The job's options, after --.")
    List<String> words = new ArrayList<>();

    @Override
    void execute() {
        if (job.isEmpty() == words.isEmpty()) {
            throw new InputException(
                    "predict needs either sbatch's options or --job",
                    "for example: slurmlab predict --run DIR -- -N 2 -t 1:00:00");
        }
        if (draws != null && (draws < 1 || draws > MOST_DRAWS)) {
            throw new InputException("--draws " + draws + " is out of range", "give a number from 1 to " + MOST_DRAWS);
        }
        List<JobRequest> components = job.isEmpty()
                ? Sbatch.parseComponents(
                        user.isEmpty() ? System.getProperty("user.name", "root") : user, words, warnings())
                : List.of();
        try (RunStore store = RunStore.open(run)) {
            Predictor predictor = Predictor.at(
                    store,
                    Times.parsePast(at, store.ended(), zone()),
                    draws == null ? Predictor.DEFAULT_DRAWS : draws,
                    !noArrivals,
                    plugins.load(warnings()),
                    warnings());
            Prediction prediction =
                    job.isEmpty() ? predictor.submit(components, zone(), !noAlternatives) : predictor.waiting(job);
            if (json) {
                prediction.json(zone()).print(out());
            } else {
                prediction.print(out(), zone());
            }
        }
    }
}
