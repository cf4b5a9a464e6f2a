package dev.slurmlab.inspect.predict;

import com.google.common.collect.Lists;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The answer of {@code predict}.
 *
 * @param time when the job is submitted, or asked about; waits count from here
 * @param knownUntil the last second of which anything was used
 * @param job the job with its defaults filled in
 * @param arrivals whether recent submissions stood in for later ones
 * @param calibratedOn the earlier moments by which the range was scaled; 0 if it is as simulated
 */
public record Prediction(
        long time,
        long knownUntil,
        JobRecord job,
        boolean arrivals,
        int calibratedOn,
        Forecast asked,
        List<Forecast> alternatives) {
    /** The same, named as what follows some changes, with how it is without them as the first alternative. */
    public Prediction changedBy(List<String> changes, Optional<Prediction> today) {
        List<Forecast> others = Stream.concat(
                        today.stream().map(one -> one.asked.named("without the change")), alternatives.stream())
                .toList();
        return new Prediction(
                time,
                knownUntil,
                job,
                arrivals,
                calibratedOn,
                asked.named("with " + String.join(" ", changes)),
                others);
    }

    public Json json(ZoneId zone) {
        Json head = Json.object()
                .put("at", Times.format(time, zone))
                .put("known_until", Times.format(knownUntil, zone))
                .put("user", job.user())
                .put("account", job.account())
                .put("qos", job.qos())
                .put("partition", job.partition())
                .put("time_limit_s", job.timeLimit() >= Durations.UNLIMITED ? null : job.timeLimit())
                .put("draws", asked.draws())
                .put("calibrated_on", calibratedOn)
                .put("arrivals", arrivals ? "recent" : "none");
        return describe(head, asked, zone)
                .put(
                        "alternatives",
                        Lists.transform(
                                alternatives,
                                other -> describe(Json.object().put("change", other.change()), other, zone)));
    }

    public void print(PrintWriter out, ZoneId zone) {
        out.println(Harmless.line("At " + Times.format(time, zone) + ", " + job.user() + " asks for " + job.requested()
                + " for " + Durations.format(job.timeLimit()) + " in partition " + job.partition()
                + (job.account().isEmpty() ? "" : ", account " + job.account())
                + (job.qos().isEmpty() ? "" : ", QOS " + job.qos()) + "."));
        out.println(Harmless.line(verdict(zone)));
        out.println();
        TextTable table = TextTable.of("Request", "Likely start", "Wait", "Early", "Late", "At limits", "");
        Stream.concat(Stream.of(asked), alternatives.stream())
                .forEach(one -> table.row(
                        one.change().isEmpty() ? "as asked" : one.change(),
                        likelyStart(one, zone),
                        waitText(one.median()),
                        waitText(one.early()),
                        waitText(one.late()),
                        waitText(one.atLimits()),
                        one.obstacle()));
        table.print(out);
        out.println();
        printMethod(out, zone);
    }

    void printMethod(PrintWriter out, ZoneId zone) {
        out.println(
                calibratedOn == 0
                        ? "Early and Late are the 10th and 90th percentile of the wait in "
                                + Figures.count(asked.draws(), "draw") + "."
                        : "Early to Late should hold 8 starts in 10, going by how predictions fared here at "
                                + calibratedOn + " earlier moments.");
        out.println("Nothing after " + Times.format(knownUntil, zone)
                + " was used: run times are drawn from each user's past,");
        out.println(
                arrivals
                        ? "and recent submissions stand in for later ones."
                        : "and no later job is assumed to arrive.");
        out.println("At limits is the wait if every job runs to its time limit and none arrives.");
    }

    private String verdict(ZoneId zone) {
        if (asked.isUnknown()) {
            return "No start can be predicted: Slurm holds it for " + asked.obstacle() + ".";
        }
        String it = asked.change().isEmpty() ? "It" : "With the change, it";
        if (asked.early() == Times.NEVER) {
            return it + " would not start: " + asked.obstacle() + ".";
        }
        return asked.early() == asked.late()
                ? it + " would start at " + moment(asked.early(), zone) + "."
                : it + " would start between " + moment(asked.early(), zone) + " and " + moment(asked.late(), zone)
                        + ".";
    }

    Json describe(Json json, Forecast forecast, ZoneId zone) {
        return json.put("start", range(forecast, start -> Times.format(start, zone)))
                .put("wait_s", range(forecast, start -> Math.max(0, start - time)))
                .put("obstacle", forecast.obstacle().isEmpty() ? null : forecast.obstacle());
    }

    private static Json range(Forecast forecast, Function<Long, Object> show) {
        Function<Long, Optional<Object>> value =
                start -> start == Times.NEVER ? Optional.empty() : Optional.of(show.apply(start));
        return Json.object()
                .put("early", value.apply(forecast.early()))
                .put("median", value.apply(forecast.median()))
                .put("late", value.apply(forecast.late()))
                .put("at_limits", value.apply(forecast.atLimits()));
    }

    String waitText(long start) {
        return start == Times.NEVER ? "-" : Figures.duration((double) Math.max(0, start - time));
    }

    static String likelyStart(Forecast forecast, ZoneId zone) {
        return forecast.isUnknown() ? "unknown" : moment(forecast.median(), zone);
    }

    private static String moment(long start, ZoneId zone) {
        return start == Times.NEVER ? "never" : Times.format(start, zone);
    }
}
