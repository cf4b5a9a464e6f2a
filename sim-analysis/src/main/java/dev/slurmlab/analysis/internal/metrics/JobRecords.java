package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the analyses need to know of a record beyond its fields. */
public final class JobRecords {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})-(\\d{1,9})(?::([1-9]\\d{0,8}))?");

    private JobRecords() {}

    /** How many jobs a record stands for: one, or the tasks of an array range such as {@code 12_[4-9,11%2]}. */
    public static long tasks(JobRecord job) {
        String id = job.displayId();
        int open = id.indexOf('[');
        if (open < 0) {
            return 1;
        }
        long tasks = 0;
        for (String item : id.substring(open + 1).split("[%\\]]", -1)[0].split(",", -1)) {
            Matcher range = RANGE.matcher(item);
            if (range.matches()) {
                long step = range.group(3) == null ? 1 : Long.parseLong(range.group(3));
                tasks += Math.max(0, Long.parseLong(range.group(2)) - Long.parseLong(range.group(1))) / step;
            }
            tasks++;
        }
        return tasks;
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
