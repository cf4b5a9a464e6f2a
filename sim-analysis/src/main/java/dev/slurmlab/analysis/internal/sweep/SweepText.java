package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.metrics.SummaryText;
import dev.slurmlab.formats.internal.output.Harmless;
import dev.slurmlab.inspect.internal.output.Figures;
import dev.slurmlab.inspect.internal.output.TextTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The results in words and tables, for the terminal and the page alike. */
final class SweepText {
    private static final int NAMED_GROUPS = 4;
    private static final List<Metric> SIDE_EFFECTS = List.of(
            Metric.P95_WAIT,
            Metric.SUBMIT_TO_START,
            Metric.SLOWDOWN,
            Metric.UTILIZATION,
            Metric.GPU_UTILIZATION,
            Metric.MAKESPAN,
            Metric.TIMEOUTS,
            Metric.PREEMPTIONS);

    private SweepText() {}

    static String of(Results results) {
        StringBuilder text = new StringBuilder().append(overview(results));
        polling(results).ifPresent(table -> text.append("\nStatus polling\n").append(table));
        for (GroupName group : results.focus()) {
            text.append("\nJobs of ")
                    .append(Harmless.line(group.label()))
                    .append('\n')
                    .append(focus(results, group));
        }
        for (Comparison comparison : results.comparisons()) {
            text.append('\n').append(Harmless.line(title(comparison))).append('\n');
            findings(results, comparison)
                    .forEach(line ->
                            text.append("  ").append(Harmless.line(line)).append('\n'));
        }
        return text.append('\n')
                .append(String.join("\n", method(results)))
                .append('\n')
                .toString();
    }

    static TextTable overview(Results results) {
        TextTable table =
                TextTable.of("Variant", "Mean wait", "Change", "Verdict", "95% wait", "CPUs allocated", "Not run");
        for (Outcome outcome : results.outcomes()) {
            Optional<Change> change =
                    results.comparison(outcome).map(comparison -> comparison.change(Metric.MEAN_WAIT));
            table.row(
                    outcome.name(),
                    withMargin(outcome.estimate(Metric.MEAN_WAIT), Metric.MEAN_WAIT),
                    change.map(found -> found.format(Metric.MEAN_WAIT)).orElse(""),
                    verdict(outcome, change),
                    Metric.P95_WAIT.format(outcome.estimate(Metric.P95_WAIT).mean()),
                    Metric.UTILIZATION.format(
                            outcome.estimate(Metric.UTILIZATION).mean()),
                    Metric.JOBS.format(outcome.estimate(Metric.REJECTED).mean()
                            + outcome.estimate(Metric.NEVER_STARTED).mean()));
        }
        return table;
    }

    /** The share of each server's time that status checks take, if any variant has them. */
    static Optional<TextTable> polling(Results results) {
        TextTable table = TextTable.of("Variant", Metric.CONTROLLER_LOAD.title(), Metric.DATABASE_LOAD.title());
        boolean polled = false;
        for (Outcome outcome : results.succeeded()) {
            double controller = outcome.estimate(Metric.CONTROLLER_LOAD).mean();
            double database = outcome.estimate(Metric.DATABASE_LOAD).mean();
            table.row(outcome.name(), Figures.percent(controller), Figures.percent(database));
            polled |= controller + database > 0;
        }
        return polled ? Optional.of(table) : Optional.empty();
    }

    private static String verdict(Outcome outcome, Optional<Change> change) {
        if (outcome.failure().isPresent()) {
            return "FAILED";
        }
        return change.map(found -> found.verdict().words()).orElse(outcome.isBaseline() ? "baseline" : "no baseline");
    }

    /** One group's time from submission to start, which counts a hold as its user would. */
    static TextTable focus(Results results, GroupName group) {
        TextTable table = TextTable.of("Variant", "Mean wait", "Submit to start", "Change", "Verdict");
        for (Outcome outcome : results.succeeded()) {
            Optional<Change> change = results.comparison(outcome)
                    .map(comparison -> comparison.change(group, RunResult.Group::meanSubmitToStartS));
            table.row(
                    outcome.name(),
                    Figures.duration(Estimate.of(outcome.values(group, RunResult.Group::meanWaitS))
                            .mean()),
                    withMargin(
                            Estimate.of(outcome.values(group, RunResult.Group::meanSubmitToStartS)),
                            Metric.SUBMIT_TO_START),
                    change.map(found -> found.format(Metric.SUBMIT_TO_START)).orElse(""),
                    verdict(outcome, change));
        }
        return table;
    }

    static String withMargin(Estimate estimate, Metric metric) {
        return metric.format(estimate.mean())
                + (Double.isNaN(estimate.margin()) ? "" : " ± " + metric.format(estimate.margin()));
    }

    static String title(Comparison comparison) {
        return comparison.variant().name() + ", against "
                + comparison.baseline().name();
    }

    static List<String> findings(Results results, Comparison comparison) {
        List<String> lines = new ArrayList<>(List.of(headline(comparison.change(Metric.MEAN_WAIT))));
        if (comparison.startedOtherJobs()) {
            Change started = comparison.change(Metric.STARTED);
            lines.add("Take care: " + Metric.STARTED.format(started.after()) + " jobs started, against "
                    + Metric.STARTED.format(started.before()) + ", so the waits are not of the same jobs.");
        }
        List<String> effects = SIDE_EFFECTS.stream()
                .filter(metric -> comparison.change(metric).verdict().isReal()
                        && (metric != Metric.SUBMIT_TO_START || results.hasHolds()))
                .map(metric -> metric.title() + " " + comparison.change(metric).format(metric))
                .toList();
        if (!effects.isEmpty()) {
            lines.add("Also beyond noise: " + String.join("; ", effects) + ".");
        }
        if (results.manifest().replicas() > 1) {
            lines.add("Gains: " + names(comparison.ranked(Change.Verdict.LOWER)));
            lines.add("Loses: " + names(comparison.ranked(Change.Verdict.HIGHER)));
        }
        return lines;
    }

    private static String headline(Change wait) {
        String fromTo = "from " + Figures.duration(wait.before()) + " to " + Figures.duration(wait.after()) + " ("
                + wait.format(Metric.MEAN_WAIT) + ")";
        return switch (wait.verdict()) {
            case LOWER -> "The mean wait falls " + fromTo + ".";
            case HIGHER -> "The mean wait rises " + fromTo + ".";
            case WITHIN_NOISE ->
                "The change in mean wait, " + fromTo + ", is within noise: these runs do not show a difference.";
            case IDENTICAL -> "The mean wait is identical in every replica.";
            case UNKNOWN ->
                "The mean wait goes " + fromTo + ", but without two replicas that cannot be told from noise.";
        };
    }

    private static String names(List<Map.Entry<GroupName, Change>> ranked) {
        if (ranked.isEmpty()) {
            return "nobody, beyond noise.";
        }
        String first = ranked.stream()
                .limit(NAMED_GROUPS)
                .map(entry -> entry.getKey().label() + " ("
                        + Figures.signed(
                                Figures.duration(entry.getValue().difference().mean())) + ")")
                .collect(Collectors.joining(", "));
        return first + (ranked.size() > NAMED_GROUPS ? " and " + (ranked.size() - NAMED_GROUPS) + " more." : ".");
    }

    static List<String> method(Results results) {
        Manifest manifest = results.manifest();
        boolean generated = manifest.runs().stream()
                .allMatch(run -> !manifest.inputs(run).generatorSite().isEmpty());
        List<String> lines = new ArrayList<>();
        results.window()
                .ifPresent(window -> lines.add("Counted are the "
                        + SummaryText.window(window, ZoneId.of(manifest.zone()))
                        + (results.succeeded().stream()
                                        .allMatch(outcome -> outcome.window().equals(results.window()))
                                ? "."
                                : ", unless a variant moves that window.")));
        SummaryText.leftOut(manifest.rowsLeftOut()).ifPresent(rows -> lines.add("Left out: " + rows + "."));
        Collections.addAll(
                lines,
                "Means of " + Figures.count(manifest.replicas(), "replica")
                        + " with paired seeds; ± is a 95% confidence interval.",
                generated
                        ? "Each replica has its own generated workload, the same for a variant and its baseline unless changed."
                        : "Replicas vary Slurm's timing, not the jobs: the verdicts hold for this workload.");
        return lines;
    }
}
