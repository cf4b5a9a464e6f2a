package dev.slurmlab.cli;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Booleans;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.formats.sbatch.Sbatch;
import dev.slurmlab.inspect.predict.KeptPredictions;
import dev.slurmlab.inspect.predict.Prediction;
import dev.slurmlab.inspect.predict.Predictor;
import dev.slurmlab.inspect.predict.QueuePrediction;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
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
            description = "The run, a snapshot, or a history imported with --config.")
    Path run = Path.of("");

    @Option(names = "--at", paramLabel = "TIME", description = "When the job is submitted. Default: the last moment.")
    String at = "now";

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Who submits it. Default: you. With --all, whose jobs to show.")
    String user = "";

    @Option(
            names = {"-j", "--job"},
            paramLabel = "JOBID",
            description = "Predict for this pending job instead.")
    String job = "";

    @Option(names = "--all", description = "Predict for every pending job.")
    boolean all;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A change that is made at that time, such as NodeName.n[1-4].State=DRAIN. May be repeated.")
    List<String> changes = new ArrayList<>();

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
        if (Booleans.countTrue(all, !job.isEmpty(), !words.isEmpty()) != 1) {
            throw new InputException(
                    "predict needs either sbatch's options or --job or --all",
                    "for example: slurmlab predict --run DIR -- -N 2 -t 1:00:00");
        }
        if (draws != null && (draws < 1 || draws > MOST_DRAWS)) {
            throw new InputException("--draws " + draws + " is out of range", "give a number from 1 to " + MOST_DRAWS);
        }
        List<JobRequest> components = !words.isEmpty()
                ? Sbatch.parseComponents(
                        user.isEmpty() ? System.getProperty("user.name", "root") : user, words, warnings())
                : List.of();
        try (RunStore store = RunStore.open(run)) {
            long time = Times.parsePast(at, store.ended(), zone());
            Optional<KeptPredictions> kept = draws == null && !noArrivals && changes.isEmpty()
                    ? KeptPredictions.of(run, store, time)
                    : Optional.empty();
            Supplier<Predictor> today = Suppliers.memoize(() -> predictor(store, time));
            if (all) {
                QueuePrediction queue = new QueuePrediction(
                        time,
                        ofUser(kept.map(KeptPredictions::queue)
                                .orElseGet(() -> today.get().queue())),
                        changes,
                        changes.isEmpty()
                                ? List.of()
                                : ofUser(today.get().after(changes, warnings()).queue()));
                if (json) {
                    queue.json(zone()).print(out());
                } else {
                    queue.print(out(), zone());
                }
                return;
            }
            Prediction prediction = kept.filter(any -> !job.isEmpty())
                    .map(known -> known.waiting(job))
                    .orElseGet(() -> predict(today.get(), components));
            if (json) {
                prediction.json(zone()).print(out());
            } else {
                prediction.print(out(), zone());
            }
        }
    }

    private Predictor predictor(RunStore store, long time) {
        int futures = draws == null ? Predictor.DEFAULT_DRAWS : draws;
        return changes.isEmpty()
                ? Predictor.at(store, time, futures, !noArrivals, plugins.load(warnings()), warnings())
                : Predictor.fromRecords(store, time, futures, !noArrivals, plugins.load(warnings()), warnings());
    }

    private List<Prediction> ofUser(List<Prediction> queue) {
        return queue.stream()
                .filter(one -> user.isEmpty() || one.job().user().equals(user))
                .toList();
    }

    private Prediction predict(Predictor today, List<JobRequest> components) {
        BiFunction<Predictor, Boolean, Prediction> ask = (predictor, alternatives) ->
                job.isEmpty() ? predictor.submit(components, zone(), alternatives) : predictor.waiting(job, false);
        if (changes.isEmpty()) {
            return ask.apply(today, !noAlternatives);
        }
        Prediction after = ask.apply(today.after(changes, warnings()), !noAlternatives);
        try {
            return after.changedBy(changes, Optional.of(ask.apply(today, false)));
        } catch (InputException refused) {
            warnings().warn(Location.NONE, "without the change, " + refused.problem());
            return after.changedBy(changes, Optional.empty());
        }
    }
}
