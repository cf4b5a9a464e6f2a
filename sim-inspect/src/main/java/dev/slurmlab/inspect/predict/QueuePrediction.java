package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.Times;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The answer of {@code predict --all}.
 *
 * @param after the same jobs after {@code changes}; none if there are no changes
 */
public record QueuePrediction(long time, List<Prediction> jobs, List<String> changes, List<Prediction> after) {
    public Json json(ZoneId zone) {
        List<Json> rows = new ArrayList<>();
        for (int index = 0; index < jobs.size(); index++) {
            Prediction one = jobs.get(index);
            Json row = one.describe(
                    Json.object()
                            .put("job_id", one.job().displayId())
                            .put("user", one.job().user())
                            .put("partition", one.job().partition()),
                    one.asked(),
                    zone);
            rows.add(
                    after.isEmpty()
                            ? row
                            : row.put(
                                    "after",
                                    one.describe(Json.object(), after.get(index).asked(), zone)));
        }
        return Json.object()
                .put("at", Times.format(time, zone))
                .put(
                        "calibrated_on",
                        jobs.stream().mapToInt(Prediction::calibratedOn).max().orElse(0))
                .put("changes", changes)
                .put("jobs", rows);
    }

    public void print(PrintWriter out, ZoneId zone) {
        out.println("At " + Times.format(time, zone) + ", " + Figures.count(jobs.size(), "job")
                + (jobs.size() == 1 ? " is" : " are") + " pending.");
        if (jobs.isEmpty()) {
            return;
        }
        if (!after.isEmpty()) {
            out.println(Harmless.line("With " + String.join(" ", changes) + ", " + moved(-1)
                    + " would start sooner and " + moved(1) + " later, by over a tenth."));
        }
        out.println();
        TextTable table = TextTable.of(
                "Job",
                "User",
                "Partition",
                "Likely start",
                "Wait",
                "Early",
                "Late",
                after.isEmpty() ? "At limits" : "Wait after",
                "");
        for (int index = 0; index < jobs.size(); index++) {
            Prediction one = jobs.get(index);
            Forecast own = one.asked();
            Forecast last = after.isEmpty() ? own : after.get(index).asked();
            table.row(
                    one.job().displayId(),
                    one.job().user(),
                    one.job().partition(),
                    Prediction.likelyStart(own, zone),
                    one.waitText(own.median()),
                    one.waitText(own.early()),
                    one.waitText(own.late()),
                    one.waitText(after.isEmpty() ? own.atLimits() : last.median()),
                    last.obstacle());
        }
        table.print(out);
        out.println();
        Collections.max(jobs, Comparator.comparingInt(Prediction::calibratedOn)).printMethod(out, zone);
    }

    private long moved(int sign) {
        return IntStream.range(0, jobs.size())
                .filter(index -> {
                    double before = (double) (jobs.get(index).asked().median() - time);
                    double changed = (double) (after.get(index).asked().median() - time);
                    return sign * (changed - before) > Math.max(60, before / 10);
                })
                .count();
    }
}
