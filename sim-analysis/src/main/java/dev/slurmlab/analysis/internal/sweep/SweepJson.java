package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.metrics.SummaryJson;
import dev.slurmlab.inspect.internal.output.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The results as JSON. It holds nothing that depends on where or when the runs were done. */
final class SweepJson {
    private SweepJson() {}

    static Json of(Results results) {
        return SummaryJson.addWindow(results.window(), Json.object())
                .put("rows_left_out", results.manifest().rowsLeftOut())
                .put("replicas", results.manifest().replicas())
                .put("seed", results.manifest().seed())
                .put("confidence", 1 - Estimate.ALPHA)
                .put(
                        "variants",
                        results.outcomes().stream()
                                .map(outcome -> variant(results, outcome))
                                .toList())
                .put("warnings", results.runWarnings());
    }

    private static Json variant(Results results, Outcome outcome) {
        Optional<Comparison> comparison = results.comparison(outcome);
        Json json = Json.object()
                .put("name", outcome.name())
                .put("baseline", outcome.variant().against())
                .put("changes", outcome.variant().changes())
                .put("error", outcome.failure().map(RunResult::error))
                .put(
                        "verdict",
                        comparison.map(found ->
                                found.change(Metric.MEAN_WAIT).verdict().key()));
        SummaryJson.addWindow(outcome.window(), json);
        Json metrics = Json.object();
        for (Metric metric : Metric.values()) {
            json.put(metric.key(), outcome.estimate(metric).mean());
            metrics.put(metric.key(), figure(outcome.values(metric), comparison.map(found -> found.change(metric))));
        }
        return json.put("metrics", metrics)
                .put(
                        "focus",
                        results.focus().stream()
                                .map(group -> focus(outcome, comparison, group))
                                .toList())
                .put("gains", groups(comparison, Change.Verdict.LOWER))
                .put("loses", groups(comparison, Change.Verdict.HIGHER));
    }

    private static Json figure(double[] values, Optional<Change> change) {
        Estimate estimate = Estimate.of(values);
        return Json.object()
                .put("mean", estimate.mean())
                .put("ci_low", estimate.low())
                .put("ci_high", estimate.high())
                .put("values", Arrays.stream(values).boxed().toList())
                .put("change", change.map(SweepJson::change));
    }

    private static Json change(Change change) {
        return Json.object()
                .put("mean", change.difference().mean())
                .put("ci_low", change.difference().low())
                .put("ci_high", change.difference().high())
                .put("relative", change.relative())
                .put("verdict", change.verdict().key());
    }

    private static Json focus(Outcome outcome, Optional<Comparison> comparison, GroupName group) {
        Function<ToDoubleFunction<RunResult.Group>, Json> of =
                figure -> figure(outcome.values(group, figure), comparison.map(found -> found.change(group, figure)));
        return named(group)
                .put(Metric.MEAN_WAIT.key(), of.apply(RunResult.Group::meanWaitS))
                .put(Metric.SUBMIT_TO_START.key(), of.apply(RunResult.Group::meanSubmitToStartS));
    }

    private static List<Json> groups(Optional<Comparison> comparison, Change.Verdict verdict) {
        return comparison.stream()
                .flatMap(found -> found.ranked(verdict).stream())
                .map(entry -> named(entry.getKey())
                        .put("mean_wait_s", entry.getValue().after())
                        .put("change", change(entry.getValue())))
                .toList();
    }

    private static Json named(GroupName group) {
        return Json.object().put("by", group.dimension().key()).put("name", group.name());
    }
}
