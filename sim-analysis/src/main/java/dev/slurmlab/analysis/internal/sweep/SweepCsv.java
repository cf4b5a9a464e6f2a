package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.inspect.internal.output.Csv;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The results as CSV. */
final class SweepCsv {
    private static final List<String> CHANGE = List.of("change", "change_ci_low", "change_ci_high", "verdict");

    private SweepCsv() {}

    /** A row for each variant: every mean, and then the change in the mean wait. */
    static String variants(Results results) {
        List<List<?>> rows = new ArrayList<>();
        rows.add(join(List.of("name", "baseline"), keys(), CHANGE, List.of("error")));
        for (Outcome outcome : results.outcomes()) {
            rows.add(join(
                    List.of(outcome.name(), outcome.variant().against()),
                    Stream.of(Metric.values())
                            .map(metric -> outcome.estimate(metric).mean())
                            .toList(),
                    results.comparison(outcome)
                            .map(found -> cells(found.change(Metric.MEAN_WAIT)))
                            .orElse(List.of("", "", "", "")),
                    List.of(outcome.failure().map(RunResult::error).orElse(""))));
        }
        return write(rows);
    }

    static String groups(Results results) {
        List<List<?>> rows = new ArrayList<>();
        rows.add(join(List.of("variant", "by", "name", "baseline_mean_wait_s", "mean_wait_s"), CHANGE));
        for (Comparison comparison : results.comparisons()) {
            comparison
                    .groups()
                    .forEach((group, change) -> rows.add(join(
                            List.of(
                                    comparison.variant().name(),
                                    group.dimension().key(),
                                    group.name(),
                                    change.before(),
                                    change.after()),
                            cells(change))));
        }
        return write(rows);
    }

    static String runs(Results results) {
        return perRun(
                results, keys(), run -> Stream.of(Metric.values()).map(run::get).toList());
    }

    /** Kept apart, because it alone differs between repeats. */
    static String timing(Results results) {
        return perRun(results, List.of("cpu_s"), run -> List.of(run.cpuSeconds()));
    }

    private static String perRun(Results results, List<String> headings, Function<RunResult, List<?>> cells) {
        List<List<?>> rows = new ArrayList<>();
        rows.add(join(List.of("variant", "seed"), headings));
        for (Outcome outcome : results.succeeded()) {
            long seed = results.manifest().seed();
            for (RunResult run : outcome.runs()) {
                rows.add(join(List.of(outcome.name(), seed++), cells.apply(run)));
            }
        }
        return write(rows);
    }

    private static List<String> keys() {
        return Stream.of(Metric.values()).map(Metric::key).toList();
    }

    private static List<Object> cells(Change change) {
        Estimate difference = change.difference();
        return List.of(
                difference.mean(),
                difference.low(),
                difference.high(),
                change.verdict().key());
    }

    private static List<Object> join(List<?>... parts) {
        return Stream.of(parts).<Object>flatMap(List::stream).toList();
    }

    private static String write(List<List<?>> rows) {
        StringWriter text = new StringWriter();
        try (Csv csv = new Csv(text)) {
            rows.forEach(csv::row);
        }
        return text.toString();
    }
}
