package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;

/** Slurm's pending reasons, in plain words. */
final class ReasonTexts {
    static final String UNKNOWN = "Unknown";
    static final String NOT_ELIGIBLE = "NotEligible";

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
            case UNKNOWN -> "by the files it could have started, so something that they do not show held it";
            case NOT_ELIGIBLE -> "a dependency, hold or begin time";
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

    /** What a reason means for a job that is waiting now. {@code particulars} are its limit or dependency, if they are known. */
    static String now(String reason, String particulars) {
        String which = particulars.isEmpty() ? "" : ": " + particulars;
        return switch (PendingReasons.name(reason)) {
            case UNKNOWN -> "of something unknown" + which;
            case NOT_ELIGIBLE -> "it is not in the queue yet, because of a dependency, a hold or a begin time";
            case PendingReasons.NONE -> "no scheduling pass has taken it up yet";
            case PendingReasons.PRIORITY -> "jobs that rank higher are waiting for the same nodes";
            case PendingReasons.RESOURCES -> "its turn has come, but too little is free";
            case PendingReasons.LICENSES -> "the licences that it needs are in use" + which;
            case PendingReasons.DEPENDENCY -> "it depends on other jobs" + which;
            case PendingReasons.NEVER_SATISFIED -> "it depends on a job that ended in the wrong way" + which;
            case PendingReasons.BEGIN_TIME -> "its begin time has not come";
            case PendingReasons.HELD_BY_USER -> "its user holds it";
            case PendingReasons.HELD_BY_ADMIN -> "an administrator holds it";
            case PendingReasons.ARRAY_LIMIT -> "its array has as many tasks running as it allows";
            case PendingReasons.RESERVATION -> "its reservation is not open, or is full";
            case PendingReasons.NODE_NOT_AVAILABLE ->
                "nodes that it needs are down, drained or reserved"
                        + reason.replaceFirst("^[^:]*:?", "").replaceFirst("^(?=.)", ": ");
            case PendingReasons.BAD_CONSTRAINTS -> "no nodes can give what it asks for";
            case PendingReasons.PARTITION_DOWN, PendingReasons.PARTITION_INACTIVE -> "its partition is closed";
            case PendingReasons.PARTITION_TIME_LIMIT -> "it asks for more time than its partition allows";
            case PendingReasons.PARTITION_NODE_LIMIT -> "its partition does not allow that number of nodes";
            case "QOSNotAllowed", "AccountNotAllowed" -> "its partition does not admit its QOS or account";
            default ->
                PendingReasons.isLimit(reason)
                        ? "a limit of its QOS or account binds" + which
                        : isHeldBySlurm(reason)
                                ? "Slurm held it after it was requeued or failed to launch"
                                : "of what Slurm calls " + reason;
        };
    }

    static boolean isHeldBySlurm(String reason) {
        return reason.matches("JobHoldMaxRequeue|.*requeued (in )?held.*");
    }

    private static String limit(ClusterState state, Job job, String reason) {
        return state.limitInTheWay(job)
                .filter(limit -> limit.reason().equals(reason))
                .map(limit -> "the limit " + limit.limit())
                .orElse("");
    }
}
