package dev.slurmlab.analysis.sweep;

import com.google.common.collect.Iterables;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Comparison;
import dev.slurmlab.analysis.internal.study.Decision;
import dev.slurmlab.analysis.internal.study.Sentences;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.TextTable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as labelled lines and tables, for the terminal and the page alike. */
final class SweepText {
    private static final int MOST_DECISIONS = 5;
    private static final int MOST_ROWS = 30;

    /** From this error in the mean wait on, a replay is too far from its history to take figures from. */
    private static final double POOR_REPLAY = 0.25;

    private SweepText() {}

    static String of(Results results) {
        List<String> blocks = new ArrayList<>();
        List<List<Page.Fact>> parts = brief(results);
        parts.forEach(facts -> blocks.add(Page.Fact.text(facts)));
        if (results.comparisons().size() != 1 || results.outcomes().size() > 2) {
            int more = results.outcomes().size() - MOST_ROWS;
            blocks.add(overview(results, MOST_ROWS)
                    + (more > 0 ? "and " + more + " more, which the page and --csv have\n" : ""));
        }
        polling(results).ifPresent(table -> blocks.add("Status polling\n" + table));
        Capacity.tables(results).forEach((title, table) -> blocks.add(title + "\n" + table));
        results.question
                .focus()
                .forEach(group -> blocks.add(Harmless.line(group.title()) + "\n" + focus(results, group)));
        return String.join("\n", blocks);
    }

    /** All that a decision needs, in blocks: one for each baseline, the last of which also says how sure it all is. */
    static List<List<Page.Fact>> brief(Results results) {
        List<List<Page.Fact>> blocks = new ArrayList<>();
        results.decisions.stream().limit(MOST_DECISIONS).forEach(decision -> blocks.add(facts(results, decision)));
        if (blocks.size() != 1) {
            blocks.add(new ArrayList<>());
        }
        blocks.get(blocks.size() - 1).addAll(footing(results));
        return blocks;
    }

    /** What the figures rest on. */
    static List<Page.Fact> footing(Results results) {
        List<Page.Fact> last = new ArrayList<>();
        last.add(new Page.Fact("How sure", method(results)));
        results.outcomes().stream()
                .findFirst()
                .flatMap(first -> replay(results, first))
                .ifPresent(text -> last.add(new Page.Fact("Replay", text)));
        results.scope().ifPresent(scope -> last.add(new Page.Fact("Window", window(results, scope))));
        SummaryText.leftOut(results.manifest.rowsLeftOut())
                .ifPresent(rows -> last.add(new Page.Fact("Left out", rows)));
        return last;
    }

    private static List<Page.Fact> facts(Results results, Decision decision) {
        Comparison one = decision.subject();
        List<Page.Fact> facts = new ArrayList<>(List.of(
                new Page.Fact("Question", results.sentences.question(decision)),
                new Page.Fact("Answer", results.sentences.answer(decision), true)));
        facts.addAll(effects(results, one));
        return facts;
    }

    /** Who gains, who loses, what else moves, and the change itself. */
    static List<Page.Fact> effects(Results results, Comparison one) {
        List<Page.Fact> facts = new ArrayList<>();
        results.sentences.weeks(one).ifPresent(text -> facts.add(new Page.Fact("By week", text)));
        if (results.manifest.replicas() > 1) {
            facts.add(new Page.Fact("Gains", results.sentences.gainers(one)));
        }
        if (results.manifest.replicas() > 1 || one.losesWork()) {
            facts.add(new Page.Fact("Loses", results.sentences.losers(one)));
        }
        results.sentences.sideEffects(one).ifPresent(text -> facts.add(new Page.Fact("Also", text)));
        String change = Stream.concat(
                        results.changes(one).stream().map(word -> "--set " + Harmless.word(word)),
                        results.undone(one).stream().map(word -> "without " + Harmless.word(word)))
                .collect(Collectors.joining(" "));
        if (!change.isEmpty()) {
            facts.add(new Page.Fact(one.judgement() == Comparison.Judgement.BETTER ? "Change" : "Tried", change));
        }
        return facts;
    }

    /** A row for each variant that is not just a baseline. */
    static TextTable overview(Results results, int mostRows) {
        Metric metric = results.question.metric();
        TextTable table =
                TextTable.of("Variant", "Against", "Before", "After", "Change (95% interval)", "Verdict", "Loses");
        Set<String> baselines =
                results.decisions.stream().map(Decision::baseline).collect(Collectors.toSet());
        for (Outcome outcome : Iterables.limit(results.outcomes(), mostRows)) {
            Optional<Comparison> comparison = results.comparison(outcome);
            if (comparison.isPresent()) {
                Change change = comparison.get().headline();
                table.row(
                        outcome.name(),
                        outcome.variant().against(),
                        metric.format(change.before()),
                        metric.format(change.after()),
                        change.format(metric),
                        results.sentences.verdict(comparison.get()),
                        results.sentences.firstLoser(comparison.get()));
            } else if (!baselines.contains(outcome.name())) {
                table.row(
                        outcome.name(),
                        outcome.variant().isBaseline() ? "" : outcome.variant().against(),
                        "",
                        level(outcome, results.question.group(), metric),
                        "",
                        role(outcome),
                        "");
            }
        }
        return table;
    }

    private static String role(Outcome outcome) {
        return outcome.failed() ? "FAILED" : outcome.variant().isBaseline() ? "baseline" : "no baseline";
    }

    private static String level(Outcome outcome, Group group, Metric metric) {
        return metric.format(outcome.figures().mean(group, metric));
    }

    /** The share of each server's time that status checks take, if any variant has them. */
    static Optional<TextTable> polling(Results results) {
        TextTable table = TextTable.of("Variant", Metric.CONTROLLER_LOAD.title(), Metric.DATABASE_LOAD.title());
        boolean polled = false;
        for (Outcome outcome : results.succeeded()) {
            double controller = outcome.figures().mean(Group.ALL, Metric.CONTROLLER_LOAD);
            double database = outcome.figures().mean(Group.ALL, Metric.DATABASE_LOAD);
            table.row(outcome.name(), Figures.percent(controller), Figures.percent(database));
            polled |= controller + database > 0;
        }
        return polled ? Optional.of(table) : Optional.empty();
    }

    /** One group's time from submission to start, which counts a hold as its user would. */
    static TextTable focus(Results results, Group group) {
        Metric metric = Metric.SUBMIT_TO_START;
        TextTable table = TextTable.of(
                "Variant", "Against", "Not run", "Mean wait", "Submit to start", "Change (95% interval)", "Verdict");
        for (Outcome outcome : results.succeeded()) {
            Optional<Comparison> comparison = results.comparison(outcome);
            Optional<Change> change = comparison.map(one -> one.change(group, metric));
            boolean loses = comparison.flatMap(one -> one.loss(group)).isPresent();
            table.row(
                    outcome.name(),
                    comparison.map(one -> one.baseline).orElse(""),
                    level(outcome, group, Metric.NOT_RUN),
                    level(outcome, group, Metric.MEAN_WAIT),
                    level(outcome, group, metric),
                    change.map(found -> found.format(metric)).orElse(""),
                    loses
                            ? "loses work"
                            : change.map(found -> Sentences.verdict(found, metric))
                                    .orElse(role(outcome)));
        }
        return table;
    }

    private static String method(Results results) {
        Manifest manifest = results.manifest;
        if (manifest.format() == 1) {
            return "Slurmlab " + manifest.version() + " made these " + Figures.count(manifest.replicas(), "replica")
                    + ". They vary too little, so the intervals may be too narrow; waits are not of the same jobs, and utilisation includes the drain. Run the sweep again.";
        }
        if (manifest.replicas() == 1) {
            return "One replica gives no interval; use --replicas 10.";
        }
        return "Intervals are 95%, from " + manifest.replicas() + " paired replicas. They cover Slurm's timing"
                + results.sampled()
                        .map(what -> what.equals("workloads")
                                ? " and the luck of generated workloads"
                                : " and other draws of the " + what)
                        .orElse(" on these jobs, not other jobs")
                + (results.sampled().isPresent() ? ", not" : " or") + " the model's error.";
    }

    private static String window(Results results, Scope scope) {
        boolean alike = results.sampled().isEmpty()
                && results.succeeded().stream()
                        .allMatch(outcome -> outcome.window().equals(Optional.of(scope.window())));
        return scope.describe(ZoneId.of(results.manifest.zone()))
                + (alike ? "" : "; other runs have windows of their own");
    }

    private static Optional<String> replay(Results results, Outcome baseline) {
        Map<Metric, Double> real = results.real(baseline);
        Double wait = real.get(Metric.MEAN_WAIT);
        if (wait == null) {
            return Optional.empty();
        }
        double error = baseline.figures().mean(Group.ALL, Metric.MEAN_WAIT) - wait;
        String figures = real.entrySet().stream()
                .map(one -> one.getKey().noun() + " " + level(baseline, Group.ALL, one.getKey()) + " for a real "
                        + one.getKey().format(one.getValue())
                        + (one.getKey().equals(Metric.MEAN_WAIT)
                                ? " (" + Metric.MEAN_WAIT.formatChange(wait, error) + ")"
                                : ""))
                .collect(Collectors.joining("; "));
        return Optional.of("The baseline has " + figures + "."
                + (Math.abs(error) > Math.max(60, POOR_REPLAY * wait)
                        ? " That is far from the history, so see 'slurmlab validate' before you act on this."
                        : ""));
    }
}
