package dev.slurmlab.inspect.explain;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.inspect.explain.Explanation.Role;
import dev.slurmlab.inspect.predict.Forecast;
import dev.slurmlab.inspect.predict.Prediction;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A present wait, for people and as JSON. */
public record WaitingView(Waiting waiting, ZoneId zone) {
    private static final Map<Role, String> TITLES = ImmutableMap.of(
            Role.HELD_LIMIT, "Counting towards the limit",
            Role.HELD_LICENSES, "Holding the licences",
            Role.AHEAD, "Ahead of it",
            Role.HELD_NODES, "Running on nodes that it could use");

    public void print(int mostRows, PrintWriter out) {
        JobRecord job = waiting.job();
        Sections text = new Sections(mostRows, out);
        text.line(ExplanationText.request(job, "asks") + ". At " + time(waiting.at()) + " it has waited "
                + Figures.duration((double) (waiting.at() - job.submit())) + ".");
        text.line("It is waiting because " + waiting.meaning() + " (" + PendingReasons.name(waiting.leadingReason())
                + ").");
        disagreement().ifPresent(text::line);
        rank().ifPresent(text::line);
        waiting.prediction().map(this::start).ifPresent(text::line);
        waiting.listed()
                .map(one -> one.word().expectedStart())
                .filter(start -> start != Times.UNKNOWN)
                .ifPresent(start -> text.line("Slurm's own estimate, for which every job runs to its limit, is "
                        + time(Math.max(start, waiting.at())) + "."));
        advice().ifPresent(text::line);
        text.section(
                "To start sooner, with scontrol update or by submitting again",
                waiting.remedies(),
                TextTable.of("Change", "Likely start", "In"),
                one -> List.of(one.change(), time(one.median()), inTime(one.median())));
        TITLES.forEach((role, title) -> text.section(
                title,
                waiting.blockers().stream().filter(one -> one.role() == role).toList(),
                TextTable.of(
                        "Job",
                        "User",
                        role == Role.AHEAD ? "Asks for" : "Has",
                        role == Role.AHEAD ? "Priority" : "Ends by"),
                one -> List.of(
                        one.job().displayId(),
                        one.job().user(),
                        resources(one.job()),
                        role == Role.AHEAD ? one.job().priority() : time(one.endsBy()))));
    }

    private Optional<String> disagreement() {
        return waiting.listed()
                .map(one -> PendingReasons.name(one.word().reason()))
                .filter(slurms -> !slurms.equals(PendingReasons.name(waiting.reason()))
                        && !waiting.reason().equals(ReasonTexts.NOT_ELIGIBLE))
                .map(slurms -> "Slurm says " + slurms + "; slurmlab finds " + PendingReasons.name(waiting.reason())
                        + (waiting.particulars().isEmpty() ? "" : ": " + waiting.particulars()) + ".");
    }

    private Optional<String> rank() {
        Optional<Waiting.Listed> listed = waiting.listed().filter(one -> one.rank() > 0 && one.queued() > 0);
        Optional<String> slurms = listed.map(one -> "In Slurm's listing it is " + one.rank() + " of " + one.queued()
                + ", with priority " + waiting.job().priority() + ".");
        return waiting.standing()
                .map(own -> "It is " + own.rank() + " of " + own.queued() + " in the queue of " + own.partition()
                        + ", with priority " + own.priority()
                        + (own.parts().isEmpty()
                                ? ""
                                : " ("
                                        + Joiner.on(", ")
                                                .withKeyValueSeparator(' ')
                                                .join(own.parts()) + ")")
                        + "."
                        + (listed.filter(one -> one.rank() != own.rank()
                                                || (!own.parts().isEmpty()
                                                        && waiting.job().priority() != own.priority()))
                                        .isPresent()
                                ? " " + slurms.orElseThrow()
                                : ""))
                .or(() -> slurms);
    }

    private String start(Prediction prediction) {
        Forecast forecast = prediction.asked();
        if (forecast.isUnknown()) {
            return "No start can be predicted, since the files do not show that limit.";
        }
        if (forecast.median() == Times.NEVER) {
            return "It is not expected to start as things stand.";
        }
        return "It is likely to start at " + time(forecast.median()) + ", in " + inTime(forecast.median())
                + (forecast.early() == forecast.late()
                        ? ""
                        : ", and between " + time(forecast.early()) + " and " + time(forecast.late())
                                + (prediction.calibratedOn() > 0
                                        ? " in 8 cases of 10"
                                        : " in 8 of 10 simulated futures"))
                + ".";
    }

    private Optional<String> advice() {
        String id = Long.toString(waiting.job().jobId().number());
        return Optional.ofNullable(
                switch (waiting.leadingReason()) {
                    case PendingReasons.HELD_BY_USER -> "To let it start: scontrol release " + id;
                    case PendingReasons.HELD_BY_ADMIN -> "Only an administrator can release it.";
                    case PendingReasons.NEVER_SATISFIED ->
                        "Cancel it, or free it with: scontrol update JobId=" + id + " Dependency=";
                    case PendingReasons.BEGIN_TIME ->
                        "To let it start now: scontrol update JobId=" + id + " StartTime=now";
                    case PendingReasons.ARRAY_LIMIT ->
                        "To run more tasks at once: scontrol update JobId=" + id + " ArrayTaskThrottle=N";
                    case PendingReasons.DEPENDENCY ->
                        waiting.prediction()
                                .filter(one -> one.asked().median() == Times.NEVER)
                                .map(any -> "A job that it depends on is not expected to run: explain that one.")
                                .orElse(null);
                    default ->
                        ReasonTexts.isHeldBySlurm(waiting.leadingReason())
                                ? "To try it again: scontrol release " + id
                                : waiting.prediction().map(this::noRemedy).orElse(null);
                });
    }

    private @Nullable String noRemedy(Prediction prediction) {
        if (!waiting.triedAlternatives() && !prediction.asked().isUnknown()) {
            return "To see whether another limit, QOS, account or partition would start it sooner, add --alternatives.";
        }
        return prediction.alternatives().isEmpty() || !waiting.remedies().isEmpty()
                ? null
                : "No shorter limit, and no other QOS, account or partition, would start it much sooner.";
    }

    public Json json() {
        JobRecord job = waiting.job();
        ExplanationJson parts = new ExplanationJson(zone);
        return ExplanationJson.identity(job)
                .put("submit", parts.time(job.submit()))
                .put("eligible", parts.time(job.eligible()))
                .put("at", parts.time(waiting.at()))
                .put("pending_s", waiting.at() - job.submit())
                .put("reason", PendingReasons.name(waiting.leadingReason()))
                .put("meaning", waiting.meaning())
                .put("own_reason", PendingReasons.name(waiting.reason()))
                .put(
                        "standings",
                        waiting.standing().map(parts::standing).stream().toList())
                .put(
                        "in_the_way",
                        Lists.transform(
                                waiting.blockers(),
                                one -> Json.object()
                                        .put("job_id", one.job().displayId())
                                        .put("user", one.job().user())
                                        .put("role", ExplanationJson.lower(one.role()))
                                        .put("tres", resources(one.job()))
                                        .put("ends_by", parts.time(one.endsBy()))))
                .put(
                        "slurm",
                        waiting.listed()
                                .map(one -> Json.object()
                                        .put(
                                                "reason",
                                                PendingReasons.name(one.word().reason()))
                                        .put("priority", job.priority())
                                        .put("rank", one.rank() == 0 || one.queued() == 0 ? null : one.rank())
                                        .put("start", parts.time(one.word().expectedStart()))))
                .put("prediction", waiting.prediction().map(one -> one.json(zone)));
    }

    private static String resources(JobRecord job) {
        return (job.started() ? job.allocated() : job.requested()).toString();
    }

    private String inTime(long start) {
        return Figures.duration((double) Math.max(0, start - waiting.at()));
    }

    private String time(long time) {
        return time == Times.UNKNOWN || time == Times.NEVER ? "never" : Times.format(time, zone);
    }
}
