package dev.slurmlab.cli;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.inspect.explain.Explainer;
import dev.slurmlab.inspect.explain.Explanation;
import dev.slurmlab.inspect.explain.ExplanationJson;
import dev.slurmlab.inspect.explain.ExplanationText;
import dev.slurmlab.inspect.explain.Suspensions;
import dev.slurmlab.inspect.explain.WaitingView;
import dev.slurmlab.inspect.moment.Moments;
import dev.slurmlab.inspect.predict.KeptPredictions;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Say why a job is waiting and when it will start, or why it waited and what started it.",
        sortOptions = false)
final class ExplainCommand extends Subcommand {
    private static final int ROWS = 10;

    @Option(
            names = "--run",
            required = true,
            paramLabel = "DIR",
            description = "The run, snapshot or imported history.")
    Path run = Path.of("");

    @Parameters(paramLabel = "JOBID", description = "The job, such as 12, 12_3 or 12+1.")
    String jobId = "";

    @Option(
            names = "--restart",
            paramLabel = "N",
            description = "Of a requeued job, the run after N requeues. Default: the last.")
    @Nullable
    Integer restart;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "Explain the wait as it stood then. A snapshot's pending jobs need none.")
    @Nullable
    String at;

    @Option(
            names = "--no-prediction",
            description = "Of a waiting job, leave out when it will start. That is much quicker.")
    boolean noPrediction;

    @Option(
            names = "--alternatives",
            description = "Try other limits, QOS, accounts and partitions even if over 500 jobs are waiting.")
    boolean alternatives;

    @Option(names = "--all", description = "Show every row of each list, not the first ten.")
    boolean all;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Override
    void execute() {
        try (RunStore store = RunStore.open(run)) {
            int rows = all ? Integer.MAX_VALUE : ROWS;
            if (at != null || (restart == null && Explainer.isListedAsPending(store, jobId))) {
                long time = Moments.timeOf(store, at == null ? "now" : at, zone(), warnings());
                WaitingView view = new WaitingView(
                        Explainer.waitingAt(
                                store,
                                jobId,
                                time,
                                noPrediction
                                        ? Explainer.Outlook.NONE
                                        : alternatives ? Explainer.Outlook.WITH_ALTERNATIVES : Explainer.Outlook.USUAL,
                                KeptPredictions.of(run, store, time),
                                plugins.load(warnings()),
                                warnings()),
                        zone());
                if (json) {
                    view.json().print(out());
                } else {
                    view.print(rows, out());
                }
                return;
            }
            OptionalInt which = restart == null ? OptionalInt.empty() : OptionalInt.of(restart);
            Explanation explanation = Explainer.explain(store, jobId, which, plugins.load(warnings()), warnings());
            Suspensions suspensions = Suspensions.of(store, explanation.job());
            Map<Metric, Double> footprint = RunInputs.storedSite(store)
                    .map(site -> JobRecords.footprint(explanation.job(), site, store.ended()))
                    .orElse(Map.of());
            if (json) {
                Json all = new ExplanationJson(zone()).of(explanation, suspensions);
                footprint.forEach((metric, value) -> all.put(metric.key(), value));
                all.print(out());
            } else {
                new ExplanationText(explanation, suspensions, zone(), rows, out()).print();
                out().print(footprint.isEmpty() ? "" : "\n");
                footprint.forEach((metric, value) -> out().println(metric.title() + ": " + metric.format(value)));
            }
        }
    }
}
