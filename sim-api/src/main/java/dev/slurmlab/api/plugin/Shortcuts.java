package dev.slurmlab.api.plugin;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import java.util.List;

/**
 * What a scheduler needs only to save work, as {@code sched/backfill} does. None of it changes what can start. While
 * {@link PluginContext#exhaustive} is true, take no shortcut.
 */
public interface Shortcuts {
    /** A scheduler that skips the cycles that it knows to be fruitless. */
    interface Skipping extends Scheduler {
        /** Every cycle is wanted after the second {@code now}. Returns the time of the next one that would be skipped. */
        long stopSkipping(long now, long nextCycle);
    }

    /**
     * A small number shared by entries of the queue that have the same demand, QOS and time limits, and for which {@link
     * SchedulerContext#candidates} and {@link SchedulerContext#mayFitNow} answer alike. It holds until the queue is next
     * asked for.
     */
    int requestKind(QueueEntry entry);

    /** One entry of the latest queue for each {@link #requestKind} in it, in no useful order. */
    List<QueueEntry> samples();

    /** False only if the TRES limits would refuse the entry now, wherever it were placed. */
    boolean mayPassLimits(QueueEntry entry);

    /** Whether the entry's {@link SchedulerContext#candidates} are the same for every span, and no node's owner is awaited. */
    default boolean hasFixedCandidates(QueueEntry entry) {
        return false;
    }

    /** False only if {@link SchedulerContext#willRun} would answer later than {@code time} on every subset of these nodes. */
    default boolean mayFitBy(QueueEntry entry, NodeMask nodes, long time) {
        return true;
    }

    /**
     * A time until which reservations leave the entry no candidates, or not all of its required nodes, at any start from
     * {@code start} on. That may be {@code start} itself. The search need not go past {@code enough}.
     */
    long reservedUntil(QueueEntry entry, long start, long duration, long enough);

    /** After a start was refused: the name of the QOS whose group limit refused it, or else an empty string. */
    String blockingQos();

    /** After a start: the job; for an array, the task. Otherwise it throws {@link IllegalStateException}. */
    Job lastStarted();

    /** A count of the {@link StateChange}s so far. It may leave out one that is known to have changed nothing. */
    long changes();

    /**
     * True only if, whatever the scheduler does, something is stamped as updated from the second {@code from} on and
     * before {@code to}, and no cycle is ever held back. The span must not be empty, nor begin before now.
     */
    default boolean isSureOfUpdate(long from, long to) {
        return false;
    }

    /** Rises whenever {@link SchedulerContext#willRun}, by trying one entry, has come to prefer other nodes for the next. */
    default long weightShifts() {
        return 0;
    }

    /**
     * The first moment at which the engine might answer some question differently through time alone, apart from jobs
     * reaching their expected ends. It may be now, or {@link Times#NEVER}.
     */
    long stableUntil();
}
