package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Decision;
import dev.slurmlab.analysis.internal.study.LostWork;
import dev.slurmlab.analysis.internal.study.Mean;
import dev.slurmlab.analysis.internal.study.WeekByWeek;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.analysis.metrics.SummaryJson;
import dev.slurmlab.formats.output.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The results as JSON. It holds nothing that depends on where or when the runs were done. */
public final class SweepJson {
    private SweepJson() {}

    static Json of(Results results) {
        return SummaryJson.addWindow(results.scope().map(Scope::window), Json.object())
                .put("rows_left_out", results.manifest.rowsLeftOut())
                .put("replicas", results.manifest.replicas())
                .put("seed", results.manifest.seed())
                .put("confidence", Mean.CONFIDENCE)
                .put(
                        "intervals_cover",
                        Stream.concat(Stream.of("timing"), results.sampled().stream())
                                .toList())
                .put("metric", results.question.key())
                .put("answers", Lists.transform(results.decisions, decision -> answer(results, decision)))
                .put("variants", Lists.transform(results.outcomes(), outcome -> variant(results, outcome)))
                .put("warnings", results.runWarnings());
    }

    private static Json answer(Results results, Decision decision) {
        return Json.object()
                .put("baseline", decision.baseline())
                .put("choice", decision.choice())
                .put(
                        "changes",
                        decision.subject().judgement() == Comparison.Judgement.BETTER
                                ? results.changes(decision.subject())
                                : List.of())
                .put("text", results.sentences.answer(decision));
    }

    private static Json variant(Results results, Outcome outcome) {
        Optional<Comparison> comparison = results.comparison(outcome);
        Optional<LostWork.Loss> loss = comparison.flatMap(one -> one.loss(Group.ALL));
        Json json = Json.object()
                .put("name", outcome.name())
                .put("baseline", outcome.variant().against())
                .put("changes", outcome.variant().changes())
                .put("error", outcome.failed() ? outcome.first().error() : null)
                .put("verdict", comparison.map(one -> one.headline().verdict().key()))
                .put("judgement", comparison.map(one -> one.judgement().key()))
                .put("headline", figure(outcome, comparison, results.question.group(), results.question.metric()))
                .put("lost_jobs", comparison.map(one -> one.lostJobs(Group.ALL)))
                .put(
                        "restored_jobs",
                        comparison.map(one ->
                                one.restored(Group.ALL).map(LostWork.Loss::jobs).orElse(0.0)))
                .put("lost_reason", loss.map(LostWork.Loss::reason))
                .put("weeks", comparison.flatMap(Comparison::weeks).map(SweepJson::weeks))
                .put("real", results.real(outcome).isEmpty() ? null : results.real(outcome));
        SummaryJson.addWindow(outcome.window(), json);
        results.metrics.forEach(
                metric -> json.put(metric.key(), outcome.figures().mean(Group.ALL, metric)));
        return json.put("metrics", addFigures(outcome, comparison, Group.ALL, Json.object()))
                .put(
                        "focus",
                        Lists.transform(
                                results.question.focus(),
                                group -> addFigures(outcome, comparison, group, group.json())))
                .put("gains", groups(outcome, comparison, Comparison::gainers))
                .put("loses", groups(outcome, comparison, Comparison::losers));
    }

    private static Json addFigures(Outcome outcome, Optional<Comparison> comparison, Group group, Json json) {
        comparison
                .map(one -> one.metrics)
                .orElseGet(() -> Metric.allWith(outcome.figures().ofPlugins()))
                .forEach(metric -> json.put(metric.key(), figure(outcome, comparison, group, metric)));
        return json;
    }

    private static Json figure(Outcome outcome, Optional<Comparison> comparison, Group group, Metric metric) {
        Mean mean = outcome.estimate(group, metric);
        return Json.object()
                .put("mean", outcome.figures().mean(group, metric))
                .put("ci_low", Math.max(0, mean.low()))
                .put("ci_high", mean.high())
                .put("values", Doubles.asList(outcome.figures().values(group, metric)))
                .put("change", comparison.map(one -> change(one.change(group, metric))));
    }

    public static Json change(Change change) {
        return addSize(change, Json.object())
                .put("verdict", change.verdict().key())
                .put("replicas_needed", change.replicasNeeded() > 0 ? change.replicasNeeded() : null);
    }

    private static Json addSize(Change change, Json json) {
        return json.put("before", change.before())
                .put("after", change.after())
                .put("mean", change.difference())
                .put("ci_low", change.low())
                .put("ci_high", change.high())
                .put("relative", change.relative(change.difference()))
                .put("relative_ci_low", change.relative(change.low()))
                .put("relative_ci_high", change.relative(change.high()));
    }

    private static Json weeks(WeekByWeek weeks) {
        Change over = weeks.overWeeks();
        return Json.object()
                .put("relative_ci_low", over.relative(over.low()))
                .put("relative_ci_high", over.relative(over.high()))
                .put(
                        "each",
                        weeks.weeks().entrySet().stream()
                                .map(week ->
                                        addSize(week.getValue(), Json.object().put("week", week.getKey())))
                                .toList());
    }

    private static List<Json> groups(
            Outcome outcome, Optional<Comparison> comparison, Function<Comparison, List<Group>> side) {
        return comparison
                .map(one -> Lists.transform(side.apply(one), group -> group(outcome, one, group)))
                .orElse(List.of());
    }

    private static Json group(Outcome outcome, Comparison one, Group group) {
        return group.json()
                .put(Metric.MEAN_WAIT.key(), outcome.figures().mean(group, Metric.MEAN_WAIT))
                .put("metric", one.ofGroups().key())
                .put("change", change(requireNonNull(one.groups().get(group))))
                .put("lost_jobs", one.lostJobs(group))
                .put("reason", one.loss(group).map(LostWork.Loss::reason));
    }
}
