package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.internal.history.JobId;
import java.util.ArrayList;
import java.util.List;

/** What the analyses need to know of a record beyond its fields. */
public final class JobRecords {

    private JobRecords() {}

    /** How many jobs a record stands for: one, or the tasks of an array range such as {@code 12_[4-9,11%2]}. */
    public static long tasks(JobRecord job) {
        return job.displayId().indexOf('[') < 0
                ? 1
                : JobId.parse(job.displayId()).count();
    }

    /** When the job was eligible and waiting, counting up to {@code now}; empty if it never became eligible. */
    public static TimeSpan queued(JobRecord job, long now) {
        if (job.started()) {
            return new TimeSpan(job.start() - job.waitSeconds(), job.start());
        }
        long until = endOr(job, now);
        return new TimeSpan(job.eligible() == Times.UNKNOWN ? until : Math.min(job.eligible(), until), until);
    }

    /** When the job ran, between its suspensions, counting up to {@code now}. */
    public static List<TimeSpan> running(JobRecord job, long now) {
        if (!job.started()) {
            return List.of();
        }
        long from = job.start();
        long until = Math.max(from, endOr(job, now));
        if (job.suspensions().isEmpty()) {
            return List.of(new TimeSpan(from, until));
        }
        List<TimeSpan> spans = new ArrayList<>();
        for (TimeSpan pause : job.suspensions()) {
            spans.add(new TimeSpan(from, Math.max(from, Math.min(pause.start(), until))));
            from = Math.max(from, Math.min(pause.end(), until));
        }
        spans.add(new TimeSpan(from, until));
        return spans;
    }

    private static long endOr(JobRecord job, long now) {
        return job.end() == Times.UNKNOWN ? now : job.end();
    }
}
