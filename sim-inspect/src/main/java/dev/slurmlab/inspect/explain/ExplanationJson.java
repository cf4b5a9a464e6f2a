package dev.slurmlab.inspect.explain;

import com.google.common.collect.Lists;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Json;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An explanation as JSON, with nothing left out. */
public record ExplanationJson(ZoneId zone) {

    static Json identity(JobRecord job) {
        return Json.object()
                .put("job_id", job.displayId())
                .put("name", job.name())
                .put("user", job.user())
                .put("account", job.account())
                .put("qos", job.qos())
                .put("partition", job.partition())
                .put("state", job.state())
                .put("restarts", job.restarts());
    }

    public Json of(Explanation explanation, Suspensions suspensions) {
        JobRecord job = explanation.job();
        return identity(job)
                .put("submit", time(job.submit()))
                .put("eligible", time(job.eligible()))
                .put("start", time(job.start()))
                .put("wait_s", explanation.waited())
                .put("pending_s", explanation.until() - job.submit())
                .put("resolution_s", explanation.resolution())
                .put("seconds_by_reason", explanation.secondsByReason())
                .put("timeline", Lists.transform(explanation.spells(), this::spell))
                .put("standings", Lists.transform(explanation.standings(), this::standing))
                .put("in_the_way", Lists.transform(explanation.obstacles(), ExplanationJson::obstacle))
                .put("overtaken_by", Lists.transform(explanation.overtakers(), this::overtaker))
                .put("started_by", job.started() ? lower(job.startedBy()) : null)
                .put("freed_by", explanation.outcome().freedBy())
                .put("outcome", explanation.outcome().text())
                .put(
                        "suspensions",
                        suspensions.count().isPresent() ? suspensions.count().getAsInt() : null)
                .put("suspended_s", suspensions.seconds())
                .put(
                        "suspended_by",
                        Lists.transform(
                                suspensions.by(),
                                one -> Json.object()
                                        .put("job_id", one.jobId())
                                        .put("user", one.user())
                                        .put("times", one.times())));
    }

    private Json spell(Explanation.Spell spell) {
        return Json.object()
                .put("from", time(spell.from()))
                .put("to", time(spell.to()))
                .put("seconds", spell.to() - spell.from())
                .put("reason", spell.reason())
                .put("detail", spell.detail());
    }

    Json standing(Explanation.Standing standing) {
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

    @Nullable
    String time(long time) {
        return time == Times.UNKNOWN ? null : Times.format(time, zone);
    }

    static String lower(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
