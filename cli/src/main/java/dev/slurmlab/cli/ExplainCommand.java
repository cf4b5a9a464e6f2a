package dev.slurmlab.cli;

import dev.slurmlab.inspect.explain.Explainer;
import dev.slurmlab.inspect.explain.Explanation;
import dev.slurmlab.inspect.explain.ExplanationJson;
import dev.slurmlab.inspect.explain.ExplanationText;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Say why a job waited, who was in its way, and what started it.",
        sortOptions = false)
final class ExplainCommand extends Subcommand {
    private static final int ROWS = 10;

    @Option(names = "--run", required = true, paramLabel = "DIR", description = "The run or imported history.")
    Path run = Path.of("");

    @Parameters(paramLabel = "JOBID", description = "The job, such as 12, 12_3 or 12+1.")
    String jobId = "";

    @Option(
            names = "--restart",
            paramLabel = "N",
            description = "Of a requeued job, the run after N requeues. Default: the last.")
    @Nullable
    Integer restart;

    @Option(names = "--all", description = "Show every row of each list, not the first ten.")
    boolean all;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Override
    void execute() {
        try (RunStore store = RunStore.open(run)) {
            OptionalInt which = restart == null ? OptionalInt.empty() : OptionalInt.of(restart);
            Explanation explanation = Explainer.explain(store, jobId, which, plugins.load(warnings()), warnings());
            if (json) {
                new ExplanationJson(zone()).of(explanation).print(out());
            } else {
                new ExplanationText(explanation, zone(), all ? Integer.MAX_VALUE : ROWS, out()).print();
            }
        }
    }
}
