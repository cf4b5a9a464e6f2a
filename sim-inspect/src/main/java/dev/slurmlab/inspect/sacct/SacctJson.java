package dev.slurmlab.inspect.sacct;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Writes jobs under the keys that {@code sacct --json} has in Slurm 26.05, leaving out what a record cannot know. */
record SacctJson(PrintContext spelling) {

    void print(Stream<JobRow> rows, PrintWriter out) {
        Json slurm = Json.object().put("release", spelling.release.toString()).put("cluster", spelling.cluster);
        Json.object()
                .put("jobs", new Once<>(rows.map(this::job).iterator()))
                .put("meta", Json.object().put("slurm", slurm))
                .put("errors", List.of())
                .put("warnings", List.of())
                .print(out);
    }

    private Json job(JobRow row) {
        JobRecord job = row.job();
        JobId name = job.jobId();
        return Json.object()
                .put("account", job.account())
                .put("allocation_nodes", job.allocated().get(Tres.NODE))
                .put("array", array(name))
                .put("cluster", row.text("Cluster"))
                .put("constraints", job.constraints())
                .put("time", time(row))
                .put("exit_code", exitCode(job))
                .put("flags", flags(job))
                .put("group", job.group())
                .put("het", component(name))
                .put("job_id", job.id())
                .put("name", job.name())
                .put("nodes", row.text("NodeList"))
                .put("partition", job.partition())
                .put("priority", number(job.priority()))
                .put("qos", job.qos())
                .put("required", Json.object().put("CPUs", job.requested().get(Tres.CPU)))
                .put("restart_cnt", job.restarts())
                .put("reservation", Json.object().put("name", job.reservation()))
                .put("state", Json.object().put("current", List.of(job.state())).put("reason", row.text("Reason")))
                .put("steps", List.of())
                .put("submit_line", row.text("SubmitLine"))
                .put(
                        "tres",
                        Json.object().put("allocated", tres(job.allocated())).put("requested", tres(job.requested())))
                .put("user", job.user())
                .put("working_directory", row.text("WorkDir"));
    }

    private static Json array(JobId name) {
        boolean array = name.isArray();
        return Json.object()
                .put("job_id", array ? name.number() : 0)
                .put("task_id", index(name.task()))
                .put("task", name.tasks());
    }

    private static Json component(JobId name) {
        return Json.object()
                .put("job_id", name.isComponent() ? name.number() : 0)
                .put("job_offset", index(name.component()));
    }

    private static Json time(JobRow row) {
        long limit = row.job().timeLimit();
        boolean unlimited = limit >= Durations.UNLIMITED;
        return Json.object()
                .put("elapsed", row.elapsed())
                .put("eligible", Math.max(0, row.job().eligible()))
                .put("end", Math.max(0, row.end()))
                .put("planned", number(row.planned()))
                .put("start", Math.max(0, row.start()))
                .put("submission", Math.max(0, row.job().submit()))
                .put("suspended", row.suspended())
                .put("limit", number(limit > 0 && !unlimited, unlimited, unlimited ? 0 : (limit + 59) / 60));
    }

    private static Json exitCode(JobRecord job) {
        boolean signaled = job.signal() != 0;
        return Json.object()
                .put("status", List.of(signaled ? "SIGNALED" : job.exitCode() == 0 ? "SUCCESS" : "ERROR"))
                .put("return_code", number(!signaled, false, job.exitCode()))
                .put("signal", Json.object().put("id", number(signaled, false, job.signal())));
    }

    private static List<String> flags(JobRecord job) {
        return switch (job.startedBy()) {
            case SUBMIT -> List.of("STARTED_ON_SUBMIT", "START_RECEIVED");
            case MAIN -> List.of("STARTED_ON_SCHEDULE", "START_RECEIVED");
            case BACKFILL -> List.of("STARTED_ON_BACKFILL", "START_RECEIVED");
            case UNKNOWN -> List.of("START_RECEIVED");
        };
    }

    private List<Json> tres(Tres all) {
        List<Json> items = new ArrayList<>();
        for (String name : spelling.tracked(all).names()) {
            int slash = name.indexOf('/');
            items.add(Json.object()
                    .put("type", slash < 0 ? name : name.substring(0, slash))
                    .put("name", slash < 0 ? "" : name.substring(slash + 1))
                    .put("count", all.get(name)));
        }
        return items;
    }

    private static Json number(long value) {
        return number(true, false, value);
    }

    private static Json index(long value) {
        return number(value >= 0, false, Math.max(0, value));
    }

    private static Json number(boolean set, boolean infinite, long value) {
        return Json.object().put("set", set).put("infinite", infinite).put("number", value);
    }

    /** Lets jobs be written as they are read. */
    private record Once<T>(Iterator<T> iterator) implements Iterable<T> {}
}
