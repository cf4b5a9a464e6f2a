package dev.slurmlab.analysis.search;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.slurmlab.analysis.internal.study.Change;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.study.Sentences;
import dev.slurmlab.analysis.page.Axis;
import dev.slurmlab.analysis.page.Chart;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.analysis.sweep.Results;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.formats.patch.SitePatch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a search found, as text, JSON and a page. Every figure in it is of the confirming runs. */
public final class SearchReport {
    /** @param heldOut whether the confirming runs are of a period that the search never saw */
    record Effort(int runs, int points, boolean heldOut) {}

    private final Aim aim;
    private final Screening screening;
    private final Results results;
    private final Effort effort;
    private final Optional<Confirmation> best;
    private final List<Confirmation> curve;
    private final Optional<SitePatch> patch;
    private final Path folder;

    /** @param confirmed the search's best first, if it has one, and then the other points of the curve */
    SearchReport(
            Aim aim,
            Screening screening,
            Results results,
            Effort effort,
            List<Confirmation> confirmed,
            Function<List<String>, SitePatch> patches,
            Path folder) {
        this.aim = aim;
        this.screening = screening;
        this.results = results;
        this.effort = effort;
        this.folder = folder;
        best = confirmed.stream()
                .filter(one -> one.name.equals(Optimization.BEST))
                .findFirst();
        curve = aim.goals().size() == 2
                ? confirmed.stream()
                        .sorted(Comparator.comparingDouble(
                                one -> aim.goals().get(0).sign()
                                        * one.of(aim.goals().get(0).figure()).after()))
                        .toList()
                : List.of();
        patch = winner().map(one -> patches.apply(one.changes));
    }

    private Optional<Confirmation> winner() {
        return best.filter(one -> one.objection().isEmpty());
    }

    Optional<SitePatch> patch() {
        return patch;
    }

    public void warn(Warnings warnings) {
        results.warn(warnings);
    }

    private String answer() {
        if (best.isEmpty()) {
            return "Keep today's settings. "
                    + (screening.keys(Screening.Effect.NONE).size() == screening.knobs.size()
                            ? "None of those searched changes these figures."
                            : "Nothing that was tried does better"
                                    + (aim.keeps().isEmpty() ? "." : " within the constraints."));
        }
        Confirmation one = best.get();
        if (one.objection().isPresent()) {
            return "Keep today's settings. The best that was found failed on fresh runs: "
                    + one.objection().get() + ".";
        }
        return "Make " + Figures.count(one.changes.size(), "change") + ". "
                + aim.goals().stream()
                        .map(goal -> "The " + goal.figure().noun()
                                + Sentences.course(
                                        one.of(goal.figure()), goal.figure().metric()))
                        .collect(Collectors.joining(" "));
    }

    private List<Page.Fact> facts() {
        List<Page.Fact> facts = new ArrayList<>(
                List.of(new Page.Fact("Question", aim.words()), new Page.Fact("Answer", answer(), true)));
        best.ifPresent(one -> {
            aim.keeps().forEach(keep -> facts.add(new Page.Fact("Bound", bound(one, keep))));
            facts.add(new Page.Fact(
                    winner().isPresent() ? "Change" : "Tried",
                    one.changes.stream()
                            .map(word -> "--set " + Harmless.word(word))
                            .collect(Collectors.joining(" "))));
        });
        facts.addAll(results.factsAbout(winner().map(one -> one.comparison)));
        facts.add(new Page.Fact(
                "Search",
                Figures.count(effort.points, "combination") + " in " + Figures.count(effort.runs, "run")
                        + ". The figures above are of fresh seeds"
                        + (effort.heldOut
                                ? ", and of the last third of the history, which the search never saw."
                                : ". The workload is the one that was searched, so another may gain less.")));
        for (Screening.Effect effect : Screening.Effect.values()) {
            String label = effect == Screening.Effect.MATTERS
                    ? "Matter"
                    : effect == Screening.Effect.LITTLE ? "Little" : "No effect";
            if (!screening.keys(effect).isEmpty()) {
                facts.add(new Page.Fact(label, String.join(", ", screening.keys(effect))));
            }
        }
        return facts;
    }

    private String bound(Confirmation one, Aim.Keep keep) {
        Change change = one.of(keep.figure());
        String course = "The " + keep.figure().noun() + " goes to "
                + keep.figure().metric().format(change.after()) + ", "
                + change.format(keep.figure().metric());
        return course
                + switch (one.standing(keep)) {
                    case KEPT -> ", which keeps it " + keep.bounded() + ".";
                    case BROKEN -> ", which does not keep it " + keep.bounded() + ".";
                    case UNSETTLED ->
                        ". Noise hides whether it stays " + keep.bounded() + ": 'slurmlab sweep "
                                + Harmless.word(
                                        SearchFolder.confirmation(folder).toString()) + " --replicas "
                                + one.replicasToSettle(keep) + "' would about settle it.";
                };
    }

    private Optional<TextTable> curveTable() {
        List<Question> figures = aim.figures();
        TextTable table = TextTable.of(
                Streams.concat(Stream.of("Trade-off"), figures.stream().map(Question::key), Stream.of("Changes"))
                        .toList());
        for (Confirmation one : curve) {
            table.row(Streams.concat(
                            Stream.of(one.name
                                    + (one.comparison.losesWork()
                                            ? " (loses work)"
                                            : aim.keeps().stream().allMatch(one::keeps) ? "" : " (breaks a bound)")),
                            figures.stream()
                                    .map(figure -> figure.metric()
                                            .formatChange(
                                                    one.of(figure).before(),
                                                    one.of(figure).difference())),
                            Stream.of(String.join(" ", one.changes)))
                    .toList());
        }
        return Optional.of(table).filter(any -> !curve.isEmpty());
    }

    public String text() {
        return Page.Fact.text(facts())
                + curveTable().map(table -> "\n" + table).orElse("")
                + patch.map(one -> "\n" + one.preview() + "\n" + one.steps(folder.resolve(SearchFolder.PATCH)))
                        .orElse("");
    }

    public Json json(Json json) {
        return json.put("changes", winner().map(one -> one.changes).orElse(List.of()))
                .put("answer", answer())
                .put("best", best.map(Confirmation::json).orElse(null))
                .put("curve", Lists.transform(curve, Confirmation::json))
                .put("runs", effort.runs)
                .put("combinations", effort.points)
                .put("held_out", effort.heldOut)
                .put(
                        "settings",
                        Lists.transform(
                                screening.knobs,
                                one -> Json.object()
                                        .put("key", one.knob().key())
                                        .put("values", one.knob().values())
                                        .put("needs", one.knob().needs())
                                        .put("effect", one.effect().name().toLowerCase(Locale.ROOT))))
                .put("patch", patch.map(SitePatch::json).orElse(null));
    }

    Page page(String subtitle) {
        Page page = new Page("What the search found", subtitle).facts(facts());
        patch.ifPresent(one ->
                page.section("The patch").code(one.preview()).code(one.steps(folder.resolve(SearchFolder.PATCH))));
        curveTable()
                .ifPresent(table ->
                        page.section("The trade-off").chart(curveChart()).table(table));
        results.addDetail(page.newSheet());
        return page;
    }

    private Chart curveChart() {
        Question across = aim.goals().get(0).figure();
        Question up = aim.goals().get(1).figure();
        Confirmation any = curve.get(0);
        return Chart.of(
                        "What each goal costs the other",
                        Axis.of(across.metric(), across.noun()),
                        Axis.of(up.metric(), up.noun()))
                .joined(
                        "Found",
                        Chart.values(curve, one -> one.of(across).after()),
                        Chart.values(curve, one -> one.of(up).after()))
                .points("Today", new double[] {any.of(across).before()}, new double[] {
                    any.of(up).before()
                });
    }
}
