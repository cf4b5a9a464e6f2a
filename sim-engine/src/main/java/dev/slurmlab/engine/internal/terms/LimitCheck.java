package dev.slurmlab.engine.internal.terms;

import com.google.common.collect.ImmutableList;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Limit;
import java.util.List;
import java.util.stream.Stream;

/**
 * One limit as it applies to one kind of job, after Slurm's {@code acct_policy_job_runnable_pre_select} and {@code
 * _post_select}.
 *
 * @param tres the TRES that it limits, or empty
 * @param kind that TRES's place in the counters
 * @param qos the QOS that sets it, or empty if an association does
 */
public record LimitCheck(Limit limit, String tres, int kind, long value, LimitUsage usage, String qos, String reason) {

    /** When a limit is checked. Within a stage, one level's limits are checked in this order. */
    enum Stage {
        SUBMISSION(Limit.GRP_SUBMIT_JOBS, Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT, Limit.MAX_SUBMIT_JOBS_PER_USER),
        BEFORE_SELECTION(
                Limit.GRP_JOBS, Limit.GRP_WALL, Limit.MAX_JOBS_PER_ACCOUNT, Limit.MAX_JOBS_PER_USER, Limit.MAX_WALL),
        AFTER_SELECTION(
                Limit.GRP_TRES_MINS,
                Limit.GRP_TRES,
                Limit.GRP_TRES_RUN_MINS,
                Limit.MAX_TRES_MINS_PER_JOB,
                Limit.MAX_TRES_PER_JOB,
                Limit.MAX_TRES_PER_NODE,
                Limit.MIN_TRES_PER_JOB,
                Limit.MAX_TRES_PER_ACCOUNT,
                Limit.MAX_TRES_PER_USER,
                Limit.MAX_TRES_RUN_MINS_PER_ACCOUNT,
                Limit.MAX_TRES_RUN_MINS_PER_USER),
        ACCRUAL(Limit.GRP_JOBS_ACCRUE, Limit.MAX_JOBS_ACCRUE_PER_ACCOUNT, Limit.MAX_JOBS_ACCRUE_PER_USER),
        BACKFILL(Limit.MIN_PRIO_THRESHOLD);

        private final ImmutableList<Limit> limits;

        Stage(Limit... limits) {
            this.limits = ImmutableList.copyOf(limits);
        }

        LimitCheck[] among(List<LimitCheck> checks) {
            return checks.stream().filter(check -> limits.contains(check.limit)).toArray(LimitCheck[]::new);
        }
    }

    public static final List<Limit> ORDER =
            Stream.of(Stage.values()).flatMap(stage -> stage.limits.stream()).toList();

    /** Whether a job of {@code amount} and {@code minutes} would break it even if nothing else were running. */
    public boolean failsAlone(long amount, long minutes, int nodes) {
        return switch (limit) {
            case GRP_WALL, MAX_WALL -> minutes > value;
            case GRP_TRES, MAX_TRES_PER_JOB, MAX_TRES_PER_USER, MAX_TRES_PER_ACCOUNT -> amount > value;
            case GRP_TRES_MINS,
                    GRP_TRES_RUN_MINS,
                    MAX_TRES_MINS_PER_JOB,
                    MAX_TRES_RUN_MINS_PER_USER,
                    MAX_TRES_RUN_MINS_PER_ACCOUNT -> (double) amount * minutes > value;
            case MAX_TRES_PER_NODE -> amount / nodes > value;
            case MIN_TRES_PER_JOB -> amount < value;
            default -> false;
        };
    }

    /**
     * Whether it keeps such a job from starting now.
     *
     * @param safe whether a budget must cover the whole job
     * @param free whether the job's QOS charges nothing, so that it sees no minutes as spent
     */
    public boolean fails(long amount, long minutes, int nodes, boolean safe, boolean free) {
        return switch (limit) {
            case GRP_JOBS, MAX_JOBS_PER_USER, MAX_JOBS_PER_ACCOUNT -> usage.running >= value;
            case GRP_WALL -> isSpent() || (safe && usedMinutes() + minutes > value);
            case GRP_TRES, MAX_TRES_PER_USER, MAX_TRES_PER_ACCOUNT ->
                amount > 0 && usage.allocated[kind] + amount > value;
            case GRP_TRES_MINS ->
                (free ? value == 0 : isSpent())
                        || (safe
                                && (free ? 0 : usedMinutes() + usage.committed[kind] / 60) + (double) amount * minutes
                                        > value);
            case GRP_TRES_RUN_MINS, MAX_TRES_RUN_MINS_PER_USER, MAX_TRES_RUN_MINS_PER_ACCOUNT ->
                (free ? 0 : usage.committed[kind] / 60) + (double) amount * minutes > value;
            default -> failsAlone(amount, minutes, nodes);
        };
    }

    public boolean isBudget() {
        return limit == Limit.GRP_WALL || limit == Limit.GRP_TRES_MINS;
    }

    /** Whether it is a budget that has been used up. */
    public boolean isSpent() {
        return isBudget() && usedMinutes() >= value;
    }

    public long usedMinutes() {
        return (long) (limit == Limit.GRP_WALL ? usage.usedWall : usage.used[kind]) / 60;
    }

    /** Whether it caps the nodes that several jobs use between them. */
    public boolean countsDistinctNodes() {
        return tres.equals(Tres.NODE)
                && (limit == Limit.GRP_TRES || limit == Limit.MAX_TRES_PER_USER || limit == Limit.MAX_TRES_PER_ACCOUNT);
    }
}
