package dev.slurmlab.analysis.advise;

import dev.slurmlab.api.Durations;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.util.List;

/**
 * The answer of {@code advise}.
 *
 * @param rows the most unused time first
 * @param seeds how many seeds were simulated; with 0, every saving is NaN
 */
public record Advice(List<Row> rows, int seeds, Saving overall) {
    /** One user's jobs of one name. */
    public record Row(Habit habit, Saving saving) {}

    public Json json() {
        return Json.object()
                .put("seeds", seeds)
                .put("overall", withSaving(Json.object().put("jobs", jobs()).put("would_kill", wouldKill()), overall))
                .put("advice", rows.stream().map(Advice::json).toList());
    }

    public void print(PrintWriter out, int mostRows) {
        if (rows.isEmpty()) {
            out.println("There is nothing to advise on: no job name has enough jobs that completed or timed out.");
            return;
        }
        TextTable table = TextTable.of(
                "User",
                "Job name",
                "Jobs",
                "Asked",
                "Used",
                "Used p95",
                "Timeouts",
                "Suggested --time",
                "Would kill",
                "Wait",
                "Saved");
        rows.stream().limit(mostRows).forEach(row -> table.row(cells(row.habit(), row.saving())));
        table.print(out);
        if (rows.size() > mostRows) {
            out.println(
                    "and " + Figures.count(rows.size() - mostRows) + " more with less unused time; --all shows them");
        }
        out.println();
        out.println("Asked and Used are medians. The suggestion is Used p95 plus 25%; it would have killed "
                + Figures.count(wouldKill(), "job") + " of " + Figures.count((double) jobs()) + ".");
        if (seeds > 0) {
            out.println("Had all these jobs followed it, their mean wait would have gone from "
                    + Figures.duration(overall.before())
                    + " to " + Figures.duration(overall.after()) + " in simulation (saving "
                    + Figures.duration(overall.least())
                    + " to " + Figures.duration(overall.most()) + " over " + Figures.count(seeds, "seed") + ").");
        }
    }

    private long jobs() {
        return rows.stream().mapToLong(row -> row.habit().jobs()).sum();
    }

    private long wouldKill() {
        return rows.stream().mapToLong(row -> row.habit().wouldKill()).sum();
    }

    private static List<Object> cells(Habit habit, Saving saving) {
        return List.of(
                habit.key().user(),
                habit.key().name(),
                habit.jobs(),
                habit.asked() >= Durations.UNLIMITED ? "-" : Durations.format(habit.asked()),
                Durations.format(habit.used()),
                Durations.format(habit.usedP95()),
                habit.timeouts(),
                Durations.format(habit.suggested()),
                habit.wouldKill(),
                Figures.duration(saving.before()),
                Figures.duration(saving.saved()));
    }

    private static Json json(Row row) {
        Habit habit = row.habit();
        Json json = Json.object()
                .put("user", habit.key().user())
                .put("name", habit.key().name())
                .put("jobs", habit.jobs())
                .put("asked_s", habit.asked() >= Durations.UNLIMITED ? null : habit.asked())
                .put("used_median_s", habit.used())
                .put("used_p95_s", habit.usedP95())
                .put("used_max_s", habit.usedMax())
                .put("timeouts", habit.timeouts())
                .put("suggested_time", Durations.format(habit.suggested()))
                .put("suggested_s", habit.suggested())
                .put("would_kill", habit.wouldKill());
        return withSaving(json, row.saving());
    }

    private static Json withSaving(Json json, Saving saving) {
        return json.put("mean_wait_s", saving.before())
                .put("advised_mean_wait_s", saving.after())
                .put("saved_wait_s", saving.saved())
                .put("saved_wait_min_s", saving.least())
                .put("saved_wait_max_s", saving.most());
    }
}
