package dev.slurmlab.inspect.moment;

import com.google.common.collect.Lists;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A job as squeue and scontrol see it.
 *
 * @param record as it stood at that moment
 * @param completing whether it has ended but still holds its nodes
 * @param dependency what is left of it, or empty
 */
public record JobView(
        JobRecord record, Details details, boolean completing, String reason, String dependency, Outlook outlook) {
    /**
     * What a record does not hold.
     *
     * @param demand the request with its defaults applied; unknown in a history
     */
    public record Details(
            JobRequest request,
            @Nullable Demand demand,
            long accrueTime,
            @Nullable Allocation allocation) {
        static Details of(Job job) {
            boolean started = job.startTime() != Times.UNKNOWN;
            return new Details(
                    job.request(), job.entry().demand(), job.accrueTime(), started ? job.allocation() : null);
        }

        /** The little that a record implies. */
        static Details of(JobRecord record) {
            JobRequest request = JobRequest.builder(record.user())
                    .constraint(record.constraints())
                    .comment(record.columns().getOrDefault("Comment", ""))
                    .build();
            return new Details(request, null, record.eligible(), null);
        }
    }

    /**
     * The start and end that have happened or are expected, or {@link Times#UNKNOWN}.
     *
     * @param plannedNodes where backfill expects a pending job to run, or empty
     * @param evaluated when a scheduler last looked at the job
     */
    public record Outlook(long start, long end, String plannedNodes, long evaluated) {
        /** Of a job that is not pending. */
        static Outlook of(JobRecord record, long expectedEnd) {
            long start = record.started() ? record.start() : record.end();
            return new Outlook(start, record.end() == Times.UNKNOWN ? expectedEnd : record.end(), "", start);
        }
    }

    static JobView ended(JobRecord record, Details details, boolean completing) {
        String reason = switch (record.state()) {
            case TIMEOUT -> "TimeLimit";
            case FAILED -> "NonZeroExitCode";
            case NODE_FAIL -> "NodeDown";
            case OUT_OF_MEMORY -> "OutOfMemory";
            case DEADLINE -> "DeadLine";
            default -> "None";
        };
        return new JobView(record, details, completing, reason, "", Outlook.of(record, Times.UNKNOWN));
    }

    public JobRequest request() {
        return details.request();
    }

    public JobId name() {
        return record.jobId();
    }

    public boolean isPending() {
        return !completing && record.state() == JobState.PENDING;
    }

    /** Whether it is running or suspended. */
    public boolean isActive() {
        return record.started() && !record.state().isEnded();
    }

    public String state() {
        return completing ? "COMPLETING" : record.state().name();
    }

    public String stateCode() {
        return completing ? "CG" : record.state().code();
    }

    /** A suspended job shows none. */
    public long priority() {
        return record.state() == JobState.SUSPENDED ? 0 : record.priority();
    }

    /** What it holds or held, or else what it asks for. */
    public Tres resources() {
        return record.allocated().isEmpty() ? record.requested() : record.allocated();
    }

    /** The array indices that it stands for; none if it is not of an array. */
    public LongStream tasks() {
        return name().indices().limit(TaskRange.MOST_TASKS);
    }

    /** The number of jobs that it stands for. */
    public long count() {
        return Math.max(1, tasks().count());
    }

    /** The same job under the name of some of its array tasks. */
    public JobView narrowed(List<Long> tasks) {
        String part = tasks.size() == 1 ? tasks.get(0).toString() : "[" + compress(tasks) + "]";
        JobRecord renamed =
                record.toBuilder().displayId(name().number() + "_" + part).build();
        return new JobView(renamed, details, completing, reason, dependency, outlook);
    }

    /** Writes rising array indices as {@code 0-2,5}. */
    public static String compress(List<? extends Number> ascending) {
        return HostList.compress(Lists.transform(ascending, index -> "t" + index))
                .replaceAll("[t\\[\\]]", "");
    }
}
