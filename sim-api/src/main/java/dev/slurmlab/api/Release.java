package dev.slurmlab.api;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of Slurm, such as 22.05. Code asks {@link #has} about a behaviour, and never compares versions. */
public record Release(int year, int month) implements Comparable<Release> {

    public static final Release NEWEST = new Release(26, 5);

    /** The ways in which releases differ. More may be added. */
    public enum Behaviour {
        /** bf_max_job_test is 500 by default, not 100. */
        DEEP_BACKFILL_BY_DEFAULT(21_08),
        /** Fair Tree is the default, and NO_FAIR_TREE opts out. */
        FAIR_TREE_BY_DEFAULT(19_05),
        /** select/cons_tres exists. */
        CONS_TRES(19_05),
        /** select/cons_res exists. */
        CONS_RES(0, 23_11),
        /** The cons selectors use CR_Core_Memory when SelectTypeParameters is unset. */
        CORE_MEMORY_BY_DEFAULT(21_08),
        /** The defaults are select/cons_tres and priority/multifactor, not linear and basic. */
        CONS_TRES_AND_MULTIFACTOR_BY_DEFAULT(23_11),
        /** {@code scontrol reconfigure} starts the daemons anew, so that no change of policy needs a restart. */
        RECONFIGURE_RESTARTS(23_11),
        /** Node limits count each node once, however many jobs share it. */
        LIMITS_COUNT_DISTINCT_NODES(19_05),
        /** A node's offer is not rounded down to whole tasks. */
        OFFERS_IGNORE_WHOLE_TASKS(22_05, 23_02),
        /** Only jobs without GRES have their offers rounded down to whole tasks. */
        GRES_OFFERS_IGNORE_WHOLE_TASKS(22_05),
        /** Will-run's batches share one anchor on a 30 s grid. */
        WILL_RUN_ALIGNS_BATCHES(20_11),
        /** Will-run sees the weights that the last job to be tried left on the nodes. */
        WILL_RUN_SEES_OLD_WEIGHTS(0, 23_11),
        /** Will-run starts from backfill's trial time and stops at its retry time. */
        WILL_RUN_FROM_TRIAL_TIME(24_11),
        /** Will-run answers with the last end among jobs on the nodes that it chose. */
        WILL_RUN_IGNORES_OTHER_NODES(25_05),
        /** Under cons_tres a job limited to one node takes the first node that fits. */
        ONE_NODE_FIRST_FIT(26_05),
        /** Beside a count of tasks, {@code --mincpus} says only what a node must have free. */
        MINCPUS_ONLY_FILTERS(26_05),
        /** The CPUs that MaxMemPerCPU adds to a job with {@code --mem} are rounded up to whole tasks. */
        MEMORY_WIDENS_TASKS(23_11),
        /** With a total of GPUs, {@code --cpus-per-gpu} counts all that a node offered, though it may give fewer. */
        CPUS_GO_BY_OFFERED_GPUS(26_05),
        /** select/linear follows topology/tree. */
        LINEAR_FOLLOWS_TOPOLOGY(0, 24_05),
        /** Backfill grants exactly --time-min, instead of stretching it to the next hold. */
        TIME_MIN_IS_NOT_STRETCHED(20_02, 25_05),
        /** Once backfill has cut one task to its --time-min, the rest of the array has that limit too. */
        ARRAYS_KEEP_TIME_MIN(20_02, 24_05),
        /** The end of a backfill hold rounds up, and a job with no other retry time is tried again three slices on. */
        HOLD_ENDS_ROUND_UP(24_11),
        /** Backfill marks the idle nodes that it holds as PLANNED, which counts as a change. */
        PLANNED_NODES(21_08),
        /** It marks busy nodes too. */
        BUSY_NODES_PLANNED(24_11),
        /** Backfill holds nodes for no more of an array's tasks than its throttle allows. */
        ARRAY_HOLDS_OBEY_THROTTLE(23_02),
        /** Backfill plans a job for when the users whom --exclusive=user parts it from have left. */
        BACKFILL_PLANS_AROUND_OWNERS(24_11),

        /** defer_batch is an option of its own, and not a spelling of defer. */
        DEFER_BATCH(23_02),
        /** srun gives way to jobs of equal priority, but only in partitions that share its nodes. */
        IMMEDIATE_START_BY_RANK(24_11),
        /** cons_tres takes a leaf switch to hold a job only if it has the CPUs as well as the nodes. */
        LEAF_MUST_HAVE_THE_CPUS(23_02),
        /** cons_tres prefers a nearer leaf switch that holds the job to a tighter one. */
        NEARER_LEAF_BEFORE_TIGHTER(24_11),
        /** A reservation recurs in one way only. */
        ONE_RECURRENCE(23_02),
        /** An update may name the recurrence that a reservation already has. */
        RECURRENCE_MAY_BE_RESTATED(23_11),
        /** A --no-kill job's script goes on when its node is set DOWN. */
        SCRIPT_SURVIVES_DOWN_NODE(25_11),
        /** --nodes takes a list of sizes. */
        NODE_COUNT_LISTS(23_02),
        /** --ntasks-per-node alone no longer gives the number of tasks that --gpus-per-task needs. */
        GPUS_PER_TASK_NEEDS_TASKS(23_02),
        /** A node offers a job with GRES no more CPUs than all its tasks could use. */
        GRES_OFFERS_CAPPED_BY_JOB(25_11),
        /** The nodes that are chosen first give all that they can of a job's total of a GRES, not those that are first in order. */
        GRES_TOTALS_FILL_IN_CHOSEN_ORDER(24_05),
        /** A requeued job has its priority drawn afresh. */
        REQUEUE_RENEWS_PRIORITY(24_05),
        /** A socket without a job's GRES counts as near them, if it has more free cores than theirs. */
        FREER_SOCKETS_COUNT_AS_NEAR(0, 23_02),
        /** A job gets a whole GPU whose shards are in use, if it has no type or cores or some were given back. Will-run counts the shards of busy GPUs. */
        GPUS_IGNORE_THEIR_SHARDS(0, 23_02),
        /** Under enforce-binding, a placement is given up if a task's GRES turn out to be on another socket. */
        FAR_GRES_VOID_A_PLACEMENT(23_11),
        /** Under enforce-binding, a node's offer is not cut to what the job still needs. */
        BOUND_JOBS_TAKE_WHOLE_OFFERS(23_11),
        /** Under priority/multifactor and enforced limits, a heterogeneous job is billed nothing. */
        HETEROGENEOUS_JOBS_GO_UNBILLED(26_05),
        /** A Lua script sees the tasks that --ntasks-per-node implies, even where nothing is asked for each task. */
        LUA_SEES_IMPLIED_TASKS(0, 23_11),
        /** Under enforce-binding, a GPU whose socket is full still makes its node preferred, if an earlier GPU is near a core. */
        FAR_GPUS_RANK_A_NODE(25_11),
        /** Under enforce-binding, a job with a total of GPUs and one CPU for each node uses one socket of each. */
        ONE_CPU_BINDS_TO_ONE_SOCKET(0, 25_11),
        /** Backfill keeps a job with --exclusive=topo out of every block in which a node is held. */
        HOLDS_CLOSE_BLOCKS(25_05),
        /** A segment may be larger than a base block. */
        SEGMENTS_MAY_SPAN_BLOCKS(25_11),
        /** A segment that is larger than its job is ignored, not refused. */
        LARGE_SEGMENTS_ARE_IGNORED(26_05),
        /** A partition with exclusive topology gives out whole nodes. */
        EXCLUSIVE_TOPO_TAKES_WHOLE_NODES(26_05),
        /** squeue says when a job lacks only a shape of blocks. */
        TOPOLOGY_REASONS(26_05),
        /** job_submit.lua knows every error by name, not just eight. */
        LUA_KNOWS_EVERY_ERROR(23_02),
        /** job_submit.lua gets its numbers as floats, as under Lua 5.3 and later. */
        LUA_GETS_FLOATS(23_02),
        /** job_submit.lua sees gres/gpu for gres:gpu, and -c in tres_per_task. */
        LUA_SEES_TRES_NAMES(23_11),
        /** job_submit.lua sees the nodes that -n and --ntasks-per-node imply, and the CPUs that --cpus-per-gpu does. */
        LUA_SEES_IMPLIED_NODES(26_05),
        /** An error in job_submit.lua refuses the job. */
        LUA_ERRORS_REFUSE(26_05),
        /** Only the last of a job's bracketed features preempts, once all have been tried on free nodes. */
        FEATURES_BEFORE_PREEMPTION(25_11),
        /** A job that ends by itself within its grace time counts as preempted. */
        GRACE_ENDS_AS_PREEMPTED(24_05),
        /** Under preempt/partition_prio, PreemptExemptTime protects from suspension too. */
        EXEMPT_FROM_SUSPENSION(26_05),
        /** afterok and afternotok must name a known job. */
        DEPENDENCY_TARGET_MUST_EXIST(23_02),
        /** Of a QOS's accrual limits the smallest applies, not the first. */
        SMALLEST_ACCRUAL_LIMIT(26_05),
        /** AllowAccounts and DenyAccounts cover sub-accounts, and a barred job shows PartitionConfig. */
        ACCOUNT_LISTS_COVER_SUBACCOUNTS(23_02),
        /** A QOS's MaxTRESRunMinsPerUser and PerAccount are enforced. */
        MAX_TRES_RUN_MINS(24_05),
        /** A job may list several QOS. */
        QOS_LISTS(24_11),
        /** UnavailableNodes lists down nodes but not drained ones. */
        UNAVAILABLE_NODES_OMIT_DRAINED(25_05),
        /** A job ended by a node failure has exit code 1. */
        NODE_FAIL_EXIT_CODE(24_11),
        /** sacct shows 0 CPUs for a job that never started, and says Planned for Reserved. */
        SACCT_PLANNED_FIELDS(23_02),
        /** sacct spells its flag StartReceived. */
        SACCT_SPELLS_RECEIVED(23_11),
        /** The client commands have the columns and spellings recorded on 26.05. */
        NEWER_CLIENT_LAYOUTS(23_11);

        private final int since;
        private final int until;

        Behaviour(int since) {
            this(since, Integer.MAX_VALUE);
        }

        Behaviour(int since, int until) {
            this.since = since;
            this.until = until;
        }
    }

    /** Reads {@code 22.05} or {@code 22.05.8}. */
    public static Release parse(String text) {
        Matcher version = Pattern.compile("(\\d\\d)\\.(\\d\\d?)(?:[.-].*)?").matcher(text);
        if (version.matches()) {
            Release release = new Release(Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2)));
            if (release.month >= 1 && release.month <= 12) {
                return release;
            }
        }
        throw new InputException("'" + text + "' is not a Slurm release", "write one such as 22.05 or " + NEWEST);
    }

    public boolean has(Behaviour behaviour) {
        return number() >= behaviour.since && number() < behaviour.until;
    }

    private int number() {
        return year * 100 + month;
    }

    @Override
    public int compareTo(Release other) {
        return Integer.compare(number(), other.number());
    }

    @Override
    public String toString() {
        return year + "." + Durations.twoDigits(month);
    }
}
