package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;

/** Slurm's pending reasons, in plain words. */
final class ReasonTexts {
    static final String UNKNOWN = "Unknown";

    private ReasonTexts() {}

    /** The reason that squeue shows, unless that hides a limit: a pass tests no limits behind a job that blocks. */
    static String of(ClusterState state, Job job) {
        String shown = state.reason(job);
        return PendingReasons.isContention(shown)
                ? state.limitInTheWay(job)
                        .map(ClusterState.LimitInTheWay::reason)
                        .orElse(shown)
                : shown;
    }

    /** The running jobs that fill the limit, or hold the licence, for which a job waits. */
    static List<Job> holders(ClusterState state, Job job, String reason) {
        return state.limitInTheWay(job)
                .filter(limit -> limit.reason().equals(reason))
                .map(ClusterState.LimitInTheWay::holders)
                .orElseGet(() -> state.limitHolders(job));
    }

    static String detail(ClusterState state, Job job, String shown) {
        JobRequest request = job.request();
        return switch (shown) {
            case PendingReasons.NONE -> "no scheduling pass had taken it up yet";
            case PendingReasons.PRIORITY -> "jobs that rank higher were waiting too";
            case PendingReasons.RESOURCES -> "its turn had come, but too little was free";
            case PendingReasons.LICENSES -> "it needs " + request.licenses();
            case PendingReasons.DEPENDENCY, PendingReasons.NEVER_SATISFIED -> "--dependency=" + request.dependency();
            case PendingReasons.BEGIN_TIME ->
                request.begin().isEmpty() ? "the pause after a requeue" : "--begin=" + request.begin();
            case PendingReasons.HELD_BY_USER, PendingReasons.HELD_BY_ADMIN -> "it was held";
            case PendingReasons.ARRAY_LIMIT -> "--array=" + request.array();
            case PendingReasons.RESERVATION -> "reservation " + request.reservation() + " was not open, or was full";
            default -> shown.equals(PendingReasons.name(shown)) ? limit(state, job, shown) : shown;
        };
    }

    private static String limit(ClusterState state, Job job, String reason) {
        return state.limitInTheWay(job)
                .filter(limit -> limit.reason().equals(reason))
                .map(limit -> "the limit " + limit.limit())
                .orElse("");
    }
}
