package dev.slurmlab.inspect.internal.explain;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;

/** Slurm's pending reasons, in plain words. */
final class Causes {
    static final String NONE = "None";
    static final String PRIORITY = "Priority";
    static final String RESOURCES = "Resources";
    static final String LICENSES = "Licenses";
    static final String UNKNOWN = "Unknown";

    private Causes() {}

    /** The reason that squeue shows, unless that hides a limit: a pass tests no limits behind a job that blocks. */
    static String of(ClusterState state, Job job) {
        String shown = state.reason(job);
        return isContention(name(shown))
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

    /** The reason without the particulars that squeue may add to it. */
    static String name(String shown) {
        if (shown.startsWith("Nodes required for job")) {
            return RESOURCES;
        }
        return shown.startsWith("ReqNodeNotAvail") ? "ReqNodeNotAvail" : shown;
    }

    /** Whether the job could run, and only lacks its turn or free nodes. */
    static boolean isContention(String reason) {
        return reason.equals(NONE) || reason.equals(PRIORITY) || reason.equals(RESOURCES);
    }

    static String detail(ClusterState state, Job job, String shown) {
        JobRequest request = job.request();
        return switch (shown) {
            case NONE -> "no scheduling pass had taken it up yet";
            case PRIORITY -> "jobs that rank higher were waiting too";
            case RESOURCES -> "its turn had come, but too little was free";
            case LICENSES -> "it needs " + request.licenses();
            case "Dependency", "DependencyNeverSatisfied" -> "--dependency=" + request.dependency();
            case "BeginTime" -> request.begin().isEmpty() ? "the pause after a requeue" : "--begin=" + request.begin();
            case "JobHeldUser", "JobHeldAdmin" -> "it was held";
            case "JobArrayTaskLimit" -> "--array=" + request.array();
            case "Reservation" -> "reservation " + request.reservation() + " was not open, or was full";
            default -> shown.equals(name(shown)) ? limit(state, job, shown) : shown;
        };
    }

    private static String limit(ClusterState state, Job job, String reason) {
        return state.limitInTheWay(job)
                .filter(limit -> limit.reason().equals(reason))
                .map(limit -> "the limit " + limit.limit())
                .orElse("");
    }
}
