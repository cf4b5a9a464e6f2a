package dev.slurmlab.formats.history;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an export made at an earlier moment would have shown. */
public final class KnownAt {
    private KnownAt() {}

    /** The row of a job that had been submitted by then. */
    public static JobRecord row(JobRecord job, long now) {
        if (job.state().isEnded() && job.end() <= now) {
            return job;
        }
        Map<String, String> columns = new LinkedHashMap<>(job.columns());
        columns.keySet().removeAll(List.of("Elapsed", "ElapsedRaw"));
        JobRecord.Builder known = job.toBuilder()
                .end(Times.UNKNOWN)
                .exitCode(0)
                .requeued(false)
                .suspensions(List.of())
                .columns(columns);
        if (job.started() && job.start() <= now) {
            return known.state(JobState.RUNNING).build();
        }
        return known.state(JobState.PENDING)
                .eligible(job.eligible() > now && ListedJob.word(job).isEmpty() ? Times.UNKNOWN : job.eligible())
                .start(Times.UNKNOWN)
                .allocated(Tres.NONE)
                .nodeList("")
                .build();
    }

    public static History history(History whole, long now) {
        return whole.mapped(job -> job.submit() > now ? null : row(job, now));
    }

    /** The usage that sshare showed is of a later day, and so is not part of it. */
    public static Export export(Export later, long now) {
        Optional<Window> window = later.window().map(whole -> {
            long until = Math.max(whole.from(), Math.min(whole.until(), now));
            return new Window(whole.since(), whole.from(), until, until + Export.GRACE);
        });
        return new Export(now, window, false, later.deleted(), later.outSince(), later.hidden());
    }
}
