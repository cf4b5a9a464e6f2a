package dev.slurmlab.formats.replay;

import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.JobRequest;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Says what held each job back before it became eligible. A dependency or an array's throttle stays what it was, so that
 * it follows the replay. Whatever they do not explain ended at Eligible, and becomes a begin time.
 */
final class Links {
    /** Slurm notices that a job is free at its next pass. */
    private static final long NOTICED = 5 * 60;

    /** The tasks of an array may be stamped eligible a moment after their submission. */
    private static final long AT_ONCE = 10;

    private static final int PAGE_BITS = 6;
    private static final Pattern TARGET = Pattern.compile("(?<![\\w+])(\\d{1,18})");

    private static final class Array {
        long eligible = Times.NEVER;
        String throttle = "";
    }

    private final Map<Long, Array> arrays = new HashMap<>();

    /** When each job or whole array ended, by its number: 0 if it is unknown or never ran. */
    private final Map<Long, long[]> ends = new HashMap<>();

    private final boolean hasSubmitLines;

    Links(List<String> columns) {
        hasSubmitLines = columns.contains("SubmitLine");
    }

    void add(JobRecord job) {
        JobId id = JobId.parse(job.displayId());
        if (id.isArray()) {
            Array array = arrays.computeIfAbsent(id.number(), absent -> new Array());
            array.eligible =
                    job.eligible() == Times.UNKNOWN ? array.eligible : Math.min(array.eligible, job.eligible());
            array.throttle = id.tasks().contains("%") ? throttle(id.tasks()) : array.throttle;
        }
        if (hasSubmitLines && (job.started() || !job.state().isEnded())) {
            long[] page = ends.computeIfAbsent(id.number() >> PAGE_BITS, absent -> new long[1 << PAGE_BITS]);
            page[slot(id.number())] =
                    Math.max(page[slot(id.number())], job.state().isEnded() ? job.end() : Times.NEVER);
        }
    }

    private static int slot(long number) {
        return (int) (number & ((1 << PAGE_BITS) - 1));
    }

    private long end(long number) {
        long[] page = ends.get(number >> PAGE_BITS);
        return page == null ? 0 : page[slot(number)];
    }

    private static String throttle(String tasks) {
        return tasks.matches(".*%[1-9]\\d{0,8}") ? tasks.substring(tasks.lastIndexOf('%')) : "";
    }

    JobRequest.Builder restore(JobRequest.Builder builder, JobRecord job, Optional<JobRequest> typed) {
        long eligible = job.eligible() == Times.UNKNOWN ? Times.NEVER : job.eligible();
        JobId id = JobId.parse(job.displayId());
        Array array = id.isArray() ? arrays.get(id.number()) : null;
        boolean held = job.reason().startsWith("JobHeld") && eligible == Times.NEVER;
        if (array != null && !held) {
            String throttle = array.throttle.isEmpty()
                    ? throttle(typed.map(JobRequest::array).orElse(""))
                    : array.throttle;
            if (!throttle.isEmpty() && id.task() >= 0) {
                builder.array(id.task() + throttle);
            }
            eligible = !throttle.isEmpty() || eligible - array.eligible <= AT_ONCE
                    ? Math.min(eligible, array.eligible)
                    : eligible;
            eligible = eligible - job.submit() <= AT_ONCE ? job.submit() : eligible;
        }
        boolean explained =
                typed.isPresent() && !typed.get().dependency().isEmpty() && depend(builder, job, typed.get(), eligible);
        if (held || (!explained && eligible == Times.NEVER)) {
            Set<JobRequest.Flag> flags = EnumSet.of(JobRequest.Flag.HOLD);
            flags.addAll(builder.build().flags());
            builder.flags(flags);
        } else if (!explained && eligible > job.submit()) {
            builder.begin("now+" + Math.min(Integer.MAX_VALUE, eligible - job.submit()));
        }
        return builder;
    }

    /** Keeps the dependency unless the records contradict it, and says whether it alone explains Eligible. */
    private boolean depend(JobRequest.Builder builder, JobRecord job, JobRequest typed, long eligible) {
        String dependency = typed.dependency();
        LongSummaryStatistics targets = TARGET.matcher(dependency)
                .results()
                .mapToLong(match -> end(Long.parseLong(match.group(1))))
                .summaryStatistics();
        boolean awaitsEveryEnd = !dependency.matches("(?i).*(?:[?_]|after:|aftercorr).*") && targets.getCount() > 0;
        if (awaitsEveryEnd && job.started() && job.start() + AT_ONCE < targets.getMax()) {
            // It was taken off with scontrol update.
            return false;
        }
        builder.dependency(dependency);
        if (!typed.begin().isEmpty() || (typed.has(JobRequest.Flag.HOLD) && targets.getCount() == 0)) {
            return false;
        }
        return dependency.toLowerCase(Locale.ROOT).contains("singleton")
                || (targets.getCount() > 0 && eligible <= targets.getMax() + NOTICED);
    }
}
