package dev.slurmlab.analysis.fit;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.validate.Gap;
import dev.slurmlab.analysis.validate.RealJobs;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** What a fit found, as text and as JSON. */
public final class FitReport {
    /** Waits within this ratio of the real ones count as explained. */
    private static final double EXPLAINED = 1.25;

    /** The error after {@code --until}, which had no say in the fit. */
    private record Later(TimeSpan span, Closeness before, Closeness after) {}

    private final Fitting fitting;
    private final Evidence evidence;
    private Optional<Later> later = Optional.empty();

    public FitReport(Fitting fitting) {
        this.fitting = fitting;
        evidence = fitting.evidence;
    }

    /** Replays the rest of the history on the site's own files and on the fitted ones. */
    public void judgeLater(RunInputs own, RealJobs ownJobs, RunInputs fitted, RealJobs fittedJobs) {
        later = Optional.of(new Later(
                        own.workload().window().orElseThrow().counted(),
                        closeness(own, ownJobs),
                        closeness(fitted, fittedJobs)))
                .filter(rest -> rest.before.jobs() > 0);
    }

    private static Closeness closeness(RunInputs inputs, RealJobs real) {
        Referee referee = new Referee(inputs, real);
        Referee.Replayed replayed = referee.replay(inputs.site());
        return referee.closeness(
                replayed,
                referee.jobs(inputs.workload().window().orElseThrow().counted()::contains, job -> true, replayed));
    }

    static String evidence(Fitting.Judged judged) {
        return judged.inference().evidence()
                + "\nOn jobs that it was not learnt from, the distance of replayed from real waits goes from "
                + Figures.decimal(judged.before(), 2) + " to " + Figures.decimal(judged.after(), 2) + ".";
    }

    public String text() {
        TimeSpan span = evidence.folds.span();
        StringBuilder text = new StringBuilder(headline() + "\nThe history from " + evidence.date(span.start())
                + " until " + evidence.date(span.end()) + " was cut into " + Folds.COUNT
                + " stretches. Every other one was learnt from, and the rest checked.\n\n");
        text.append(table("The checking stretches", fitting.before, fitting.after));
        later.ifPresent(rest ->
                text.append('\n').append(table("From " + evidence.date(rest.span.start()), rest.before, rest.after)));
        section(
                text,
                "Inferred",
                Lists.transform(fitting.kept, one -> one.inference().what() + "\n" + evidence(one)));
        section(
                text,
                "Seen, but left out for it did not clearly help",
                Lists.transform(fitting.dropped, one -> one.inference().what()));
        section(text, "Where the history contradicts the files, which were kept", List.copyOf(evidence.contradictions));
        section(text, "Not explained", unexplained());
        return text.toString();
    }

    public Json json() {
        Json json = Json.object()
                .put("from", evidence.folds.span().start())
                .put("until", evidence.folds.span().end())
                .put("verdict", headline())
                .put("replays", fitting.referee.runs())
                .put("inferences", Lists.transform(fitting.kept, FitReport::json))
                .put("left_out", Lists.transform(fitting.dropped, FitReport::json))
                .put("contradictions", List.copyOf(evidence.contradictions))
                .put("unexplained", unexplained())
                .put("checking", json(fitting.before, fitting.after));
        later.ifPresent(rest -> json.put(
                "later",
                json(rest.before, rest.after).put("from", rest.span.start()).put("until", rest.span.end())));
        return json;
    }

    private String headline() {
        if (fitting.kept.isEmpty()) {
            return fitting.agrees
                    ? "Nothing was inferred: the files already replay the history as closely as Slurm repeats itself."
                    : "Nothing was inferred: no change that the history suggests helped on jobs that it was not learnt from.";
        }
        Closeness before = later.map(Later::before).orElse(fitting.before);
        Closeness after = later.map(Later::after).orElse(fitting.after);
        return Figures.count(fitting.kept.size(), "inference")
                + " kept. On jobs that were not learnt from, the error of the mean wait goes from "
                + error(before, Closeness.Waits::mean) + " to " + error(after, Closeness.Waits::mean) + "."
                + (Math.abs(after.replayed().mean() - after.real().mean())
                                > Math.abs(
                                        before.replayed().mean() - before.real().mean())
                        ? " That is worse, though single jobs come nearer, from a factor of " + factor(before) + " to "
                                + factor(after) + ": two errors may have cancelled before."
                        : "");
    }

    private static String factor(Closeness closeness) {
        return Figures.decimal(Math.exp(closeness.jobError()), 1);
    }

    private List<String> unexplained() {
        List<String> notes = new ArrayList<>();
        Closeness left = later.map(Later::after).orElse(fitting.after);
        double ratio = left.replayed().mean() / left.real().mean();
        if (fitting.agrees || Math.abs(left.replayed().mean() - left.real().mean()) < 60) {
            return notes;
        }
        if (!evidence.contradictions.isEmpty()) {
            notes.add("The replay has " + Figures.percent(ratio)
                    + " of the real waiting. Mend the contradictions first.");
        } else if (ratio < 1 / EXPLAINED) {
            notes.add("Something that this export lacks holds jobs back: the replay has only " + Figures.percent(ratio)
                    + " of the real waiting."
                    + useWhileWaiting()
                            .map(share -> " While jobs waited, " + Figures.percent(share)
                                    + " of their nodes' capacity was in use.")
                            .orElse(""));
        } else if (ratio > EXPLAINED) {
            notes.add(
                    "Something that this export lacks lets jobs start sooner: the replay has " + Figures.percent(ratio)
                            + " of the real waiting. The machine may be larger, or the order another.");
        }
        notes.add("A single job's wait is typically still out by a factor of " + factor(left) + ".");
        if (!evidence.columns.losses().isEmpty()) {
            notes.add("The export lacks " + String.join("; ", evidence.columns.losses()) + ".");
        }
        return notes;
    }

    /** Averaged over the time that jobs spent waiting. */
    private Optional<Double> useWhileWaiting() {
        double sum = 0;
        long steps = 0;
        for (NodePool pool : fitting.pools) {
            int size = pool.nodes.count();
            for (Observed job : pool.jobs) {
                for (int step = pool.stepAt(job.since()) + 1; step < pool.stepAt(job.start()); step++) {
                    sum += pool.busy[step] / size;
                    steps++;
                }
            }
        }
        return steps == 0 ? Optional.empty() : Optional.of(sum / (double) steps);
    }

    private static TextTable table(String title, Closeness before, Closeness after) {
        TextTable table = TextTable.of(
                title + ", " + Figures.count(before.jobs(), "job"), "Real", "Before", "Error", "After", "Error");
        ImmutableMap.<Metric, ToDoubleFunction<Closeness.Waits>>of(
                        Metric.MEAN_WAIT,
                        Closeness.Waits::mean,
                        Metric.MEDIAN_WAIT,
                        Closeness.Waits::median,
                        Metric.P90_WAIT,
                        Closeness.Waits::p90)
                .forEach((metric, figure) -> table.row(
                        metric.title(),
                        metric.format(figure.applyAsDouble(before.real())),
                        metric.format(figure.applyAsDouble(before.replayed())),
                        error(before, figure),
                        metric.format(figure.applyAsDouble(after.replayed())),
                        error(after, figure)));
        return table;
    }

    private static String error(Closeness closeness, ToDoubleFunction<Closeness.Waits> figure) {
        return Gap.of(
                        figure.applyAsDouble(closeness.real()),
                        DoubleStream.of(figure.applyAsDouble(closeness.replayed())))
                .errorText();
    }

    private static void section(StringBuilder text, String heading, List<String> items) {
        if (!items.isEmpty()) {
            text.append('\n').append(heading).append('\n');
            items.forEach(item -> text.append("- ")
                    .append(item.lines().map(Harmless::line).collect(Collectors.joining("\n  ")))
                    .append('\n'));
        }
    }

    private static Json json(Fitting.Judged judged) {
        Inference inference = judged.inference();
        return Json.object()
                .put("kind", inference.kind())
                .put("what", inference.what())
                .put("evidence", inference.evidence())
                .put("error_before", judged.before())
                .put("error_after", judged.after());
    }

    private static Json json(Closeness before, Closeness after) {
        return Json.object()
                .put("jobs", before.jobs())
                .put("real", before.real().json())
                .put("before", before.json())
                .put("after", after.json());
    }
}
