package dev.slurmlab.api.plugin;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.CycleStats;
import java.util.List;

/**
 * What a scheduler may know and do. Only {@link #queue}, {@link #start} and {@link #startTogether} change anything.
 *
 * <p>A simple scheduler needs {@link #queue}, {@link #isWaiting} and {@link #start}, which makes every check itself. One
 * that plans adds {@link #candidates} and {@link #willRun}. What serves only to save work is in {@link #shortcuts}. Masks that are returned
 * are read-only: copy one to change it. Times are epoch seconds.
 */
public interface SchedulerContext extends PluginContext {
    /** How an attempt to start a job ended. More outcomes may be added. */
    enum Outcome {
        STARTED,
        /** It does not fit now; or it has begun to preempt, and must wait for its victims to go. */
        BUSY,
        /** A limit, a licence or the job's own state stands in the way. */
        REFUSED
    }

    /**
     * The eligible entries in Slurm's order. The list stays as it is until the next call, so check {@link #isWaiting}.
     * An array has one entry, which stands for its next task and goes on waiting while it has more.
     */
    List<QueueEntry> queue();

    /**
     * Entries as the site's {@code BackfillOrderPlugin} sorts them; the same list if there is none. A scheduler that
     * calls this lists that key in its options.
     */
    List<QueueEntry> backfillOrder(List<QueueEntry> entries);

    /** Whether the entry is still eligible and unstarted. */
    boolean isWaiting(QueueEntry entry);

    /** How many of an array's tasks to plan for: those that its throttle lets start, or before 23.02 all; else 1. */
    int waitingTasks(QueueEntry entry);

    /** The entries that must start together with this one, itself included: more than one for a heterogeneous job. */
    List<QueueEntry> components(QueueEntry entry);

    /** Whether the entry passes the checks made before nodes are chosen: its partition, job counts and wall time. */
    boolean passesLimits(QueueEntry entry);

    /** Whether the placement that {@link #willRun} found would pass the TRES limits at today's usage. */
    boolean passesLimits(QueueEntry entry, Estimate placement);

    /** Whether the entry's licences are free now. */
    boolean hasLicenses(QueueEntry entry);

    /** The priority below which the entry may hold no nodes, from MinPrioThreshold or bf_min_prio_reserve. */
    long priorityThreshold(QueueEntry entry);

    /** The nodes that are neither down nor drained, busy or not. */
    NodeMask upNodes();

    /** Whether no job holds any of the node. */
    boolean isIdle(int node);

    /** The nodes on which a job is still completing, and so none can start. */
    NodeMask completingNodes();

    /**
     * Writes the nodes that the entry may use from {@code start} for {@code duration} seconds, busy or not: its
     * possible nodes that are up, not another user's (from 24.11: not at {@code start}), and not reserved for others.
     *
     * @return the earliest end of a reservation that took nodes away, or {@link Times#NEVER}
     */
    long candidates(QueueEntry entry, long start, long duration, NodeMask answer);

    /**
     * From 24.11, when {@code --exclusive=user} next keeps the entry off fewer of the nodes that it could otherwise use over
     * a span; if it leaves too few, when it leaves enough. {@link Times#NEVER} if it keeps the entry off none.
     */
    long ownersLeave(QueueEntry entry, long start, long duration);

    /** False only if the entry cannot start now on any of {@code candidates}, even by preempting. */
    boolean mayFitNow(QueueEntry entry, NodeMask candidates);

    /**
     * When and where the entry could start: {@link Fitter#willRun}, with the entry's features and the jobs that it may
     * preempt taken into account. For the plain question, pass its {@link #candidates}, now and {@link Times#NEVER}.
     */
    long willRun(QueueEntry entry, NodeMask candidates, long trialTime, long giveUpAfter, Estimate answer);

    /**
     * Tries to start the entry on some of {@code allowed}, with every check and with its own time limit. The mask may
     * hold nodes that the entry cannot use. A heterogeneous job is refused: it starts only by {@link #startTogether}.
     */
    default Outcome start(QueueEntry entry, NodeMask allowed) {
        return start(entry, allowed, entry.timeLimit());
    }

    /** Tries to start the entry with a limit in seconds between its {@code --time-min} and its own. */
    Outcome start(QueueEntry entry, NodeMask allowed, long timeLimit);

    /** Starts all the {@link #components} of a job, each on some of its own {@code allowed}, or none of them. */
    Outcome startTogether(List<QueueEntry> components, List<NodeMask> allowed);

    /** Whether some pending job might preempt this running one. */
    boolean isPreemptable(Job job);

    /** Whether a running job, or the entry once started, keeps all others off its nodes. */
    boolean takesWholeNodes(QueueEntry entry);

    /**
     * Whether slurmctld has stamped a job, node, partition or reservation as updated in or after the second {@code since}.
     * It does so at every {@link StateChange}, and in some periodic work that changes nothing.
     *
     * @return now if it has; otherwise the first later time at which periodic work might, or {@link Times#NEVER}
     */
    long updatedAt(long since);

    /**
     * Has the simulation's {@code runUntil} return after this cycle. Until it is called again, its caller may use this
     * context as the cycle would, and so can make the decisions from outside.
     */
    void pause();

    Shortcuts shortcuts();

    /** Whether someone reads {@link #planned} and {@link #report}, so that every cycle should be planned to its end. */
    boolean diagnostics();

    /** Notes a start estimate for squeue. It has no effect on the schedule. */
    default void planned(QueueEntry entry, long start, NodeMask nodes) {}

    /** Reports a cycle that was planned in full, for sdiag. */
    default void report(CycleStats cycle) {}
}
