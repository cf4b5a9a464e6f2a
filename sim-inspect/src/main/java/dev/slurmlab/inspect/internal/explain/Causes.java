package dev.slurmlab.inspect.internal.explain;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.workload.JobRequest;

/** Slurm's pending reasons, in plain words. */
final class Causes {
    static final String NONE = "None";
    static final String PRIORITY = "Priority";
    static final String RESOURCES = "Resources";
    static final String LICENSES = "Licenses";
    static final String UNKNOWN = "Unknown";

    private Causes() {}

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
            default -> shown.equals(name(shown)) ? limit(state, job) : shown;
        };
    }

    private static String limit(ClusterState state, Job job) {
        return state.limitHolders(job).isEmpty() ? "" : "running jobs had used up the limit";
    }
}
