package dev.slurmlab.analysis.sweep;

import static dev.slurmlab.analysis.internal.tables.TableRows.join;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.LostWork;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Csv;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The results as CSV. */
final class SweepCsv {
    private static final List<String> CHANGE = List.of("change", "change_ci_low", "change_ci_high", "verdict");

    private SweepCsv() {}

    /** A row for each variant: every mean, and then the change in the headline. */
    static void variants(Results results, Csv csv) {
        csv.row(join(
                List.of("name", "baseline"),
                Metric.keys(results.metrics),
                CHANGE,
                List.of("error", "metric", "judgement", "lost_jobs")));
        for (Outcome outcome : results.outcomes()) {
            Optional<Comparison> comparison = results.comparison(outcome);
            csv.row(join(
                    List.of(outcome.name(), outcome.variant().against()),
                    means(results, outcome, Group.ALL),
                    comparison.map(one -> cells(one.headline())).orElse(List.of("", "", "", "")),
                    List.of(outcome.first().error(), results.question.key()),
                    comparison
                            .<List<Object>>map(one -> List.of(one.judgement().key(), one.lostJobs(Group.ALL)))
                            .orElse(List.of("", ""))));
        }
    }

    static void groups(Results results, Csv csv) {
        csv.row(join(
                List.of("variant", "by", "name", "baseline_mean_wait_s", "mean_wait_s"),
                CHANGE,
                List.of("baseline", "metric", "lost_jobs", "reason")));
        for (Comparison one : results.comparisons()) {
            one.groups()
                    .forEach((group, change) -> csv.row(join(
                            List.of(one.variant, group.by(), group.name()),
                            Stream.of(one.baseline, one.variant)
                                    .map(name -> results.outcome(name).figures().mean(group, Metric.MEAN_WAIT))
                                    .toList(),
                            cells(change),
                            List.of(
                                    one.baseline,
                                    one.ofGroups().key(),
                                    one.lostJobs(group),
                                    one.loss(group).map(LostWork.Loss::reason).orElse("")))));
        }
    }

    /** Every metric of every group. */
    static void metrics(Results results, Csv csv) {
        csv.row(join(List.of("variant", "by", "name"), Metric.keys(results.metrics)));
        for (Outcome outcome : results.succeeded()) {
            outcome.figures()
                    .groups()
                    .forEach(group -> csv.row(
                            join(List.of(outcome.name(), group.by(), group.name()), means(results, outcome, group))));
        }
    }

    static void runs(Results results, Csv csv) {
        perRun(
                results,
                csv,
                Metric.keys(results.metrics),
                (outcome, replica) -> Lists.transform(
                        results.metrics, metric -> outcome.figures().values(Group.ALL, metric)[replica]));
    }

    /** Kept apart, because it alone differs between repeats. */
    static void timing(Results results, Csv csv) {
        perRun(
                results,
                csv,
                List.of("cpu_s"),
                (outcome, replica) -> List.of(outcome.cpuSeconds().get(replica)));
    }

    private static void perRun(
            Results results, Csv csv, List<String> headings, BiFunction<Outcome, Integer, List<?>> cells) {
        csv.row(join(List.of("variant", "seed"), headings));
        for (Outcome outcome : results.succeeded()) {
            for (int replica = 0; replica < results.manifest.replicas(); replica++) {
                csv.row(join(
                        List.of(outcome.name(), results.manifest.seed() + replica), cells.apply(outcome, replica)));
            }
        }
    }

    private static List<Object> cells(Change change) {
        return List.of(
                change.difference(),
                change.low(),
                change.high(),
                change.verdict().key());
    }

    private static List<Double> means(Results results, Outcome outcome, Group group) {
        return Lists.transform(results.metrics, metric -> outcome.figures().mean(group, metric));
    }
}
