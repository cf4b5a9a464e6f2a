package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Json;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An explanation as JSON, with nothing left out. */
public final class ExplanationJson {
    private final ZoneId zone;

    private ExplanationJson(ZoneId zone) {
        this.zone = zone;
    }

    public static Json of(Explanation explanation, ZoneId zone) {
        return new ExplanationJson(zone).whole(explanation);
    }

    private Json whole(Explanation explanation) {
        JobRecord job = explanation.job();
        return Json.object()
                .put("job_id", job.displayId())
                .put("name", job.name())
                .put("user", job.user())
                .put("account", job.account())
                .put("qos", job.qos())
                .put("partition", job.partition())
                .put("state", job.state())
                .put("restarts", job.restarts())
                .put("submit", time(job.submit()))
                .put("eligible", time(job.eligible()))
                .put("start", time(job.start()))
                .put("wait_s", explanation.waited())
                .put("pending_s", explanation.until() - job.submit())
                .put("resolution_s", explanation.resolution())
                .put("seconds_by_reason", explanation.secondsByReason())
                .put("timeline", explanation.spells().stream().map(this::spell).toList())
                .put(
                        "standings",
                        explanation.standings().stream().map(this::standing).toList())
                .put(
                        "in_the_way",
                        explanation.obstacles().stream()
                                .map(ExplanationJson::obstacle)
                                .toList())
                .put(
                        "overtaken_by",
                        explanation.overtakers().stream().map(this::overtaker).toList())
                .put("started_by", job.started() ? lower(job.startedBy()) : null)
                .put("freed_by", explanation.outcome().freedBy())
                .put("outcome", explanation.outcome().text());
    }

    private Json spell(Explanation.Spell spell) {
        return Json.object()
                .put("from", time(spell.from()))
                .put("to", time(spell.to()))
                .put("seconds", spell.to() - spell.from())
                .put("reason", spell.reason())
                .put("detail", spell.detail());
    }

    private Json standing(Explanation.Standing standing) {
        return Json.object()
                .put("at", time(standing.time()))
                .put("partition", standing.partition())
                .put("priority", standing.priority())
                .put("parts", standing.parts())
                .put("rank", standing.rank())
                .put("queued", standing.queued());
    }

    private static Json obstacle(Explanation.Obstacle obstacle) {
        return Json.object()
                .put("job_id", obstacle.jobId())
                .put("user", obstacle.user())
                .put("role", lower(obstacle.role()))
                .put("seconds", obstacle.seconds());
    }

    private Json overtaker(Explanation.Overtaker other) {
        return Json.object()
                .put("job_id", other.jobId())
                .put("user", other.user())
                .put("start", time(other.start()))
                .put("priority", other.priority())
                .put("cause", lower(other.cause()))
                .put("detail", other.detail());
    }

    private @Nullable String time(long time) {
        return time == Times.UNKNOWN ? null : Times.format(time, zone);
    }

    static String lower(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
