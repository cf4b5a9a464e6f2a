package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;

/** A job as a candidate in one partition. A live, read-only view. */
public interface QueueEntry {
    Job job();

    /** As {@link Job#slot}, but among entries. */
    int slot();

    Partition partition();

    /** The position of its partition in {@link Cluster#partitions}. */
    int partitionIndex();

    /** A number for its user, counted from 0 in order of first submission. */
    int userIndex();

    /** From 1 to 4294967295; 0 while held. */
    long priority();

    /** The limit in this partition in seconds, or {@link Durations#UNLIMITED}. */
    long timeLimit();

    /** The least limit that it accepts: {@code --time-min} in whole minutes, or else {@link #timeLimit}. */
    default long shortestLimit() {
        long least = job().request().timeMin();
        return least > 0 ? Math.min(Durations.roundUpToMinute(least), timeLimit()) : timeLimit();
    }

    /** The seconds for which to plan it: {@link #shortestLimit} up to a year, or less under a {@link RunTimePredictor}. */
    default long plannedTime() {
        return Math.min(shortestLimit(), Durations.YEAR);
    }

    Demand demand();

    /** ReqTRES, fixed at submission, with every GRES and licence. */
    Tres requestedTres();

    /** The nodes that it could ever use: those of its partition that have its features and size, less {@code -x}. */
    NodeMask possibleNodes();

    /** What it would keep other jobs off, if it ran on these nodes: the same mask, or a new one of their whole blocks. */
    default NodeMask footprint(NodeMask nodes) {
        return nodes;
    }
}
