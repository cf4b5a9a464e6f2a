package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.plugin.QueueEntry;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Counts the entries considered for each user, association and partition, against the bf_max_job_* caps. */
final class GroupCaps {
    private final int[] caps;
    private final int[][] counts;
    private final int partitions;
    /** The kinds of cap that are set. */
    private final int[] active;

    GroupCaps(Parameters parameters, int partitions) {
        this.partitions = partitions;
        caps = new int[] {
            parameters.maxPerUserInPartition,
            parameters.maxPerPartition,
            parameters.maxPerAssociation,
            parameters.maxPerUser
        };
        counts = new int[caps.length][0];
        active = IntStream.range(0, caps.length).filter(kind -> caps[kind] > 0).toArray();
    }

    /** How many kinds of cap are set. */
    int active() {
        return active.length;
    }

    void clear() {
        for (int[] groups : counts) {
            Arrays.fill(groups, 0);
        }
    }

    void copyFrom(GroupCaps other) {
        for (int kind : active) {
            int[] source = other.counts[kind];
            if (counts[kind].length < source.length) {
                counts[kind] = new int[source.length];
            }
            System.arraycopy(source, 0, counts[kind], 0, source.length);
            Arrays.fill(counts[kind], source.length, counts[kind].length, 0);
        }
    }

    /** Counts an entry, unless one of its groups is full. */
    boolean admit(QueueEntry entry) {
        for (int kind : active) {
            int group = group(kind, entry);
            if (group >= counts[kind].length) {
                counts[kind] = Arrays.copyOf(counts[kind], 2 * group + 1);
            }
            if (counts[kind][group] >= caps[kind]) {
                return false;
            }
        }
        for (int kind : active) {
            counts[kind][group(kind, entry)]++;
        }
        return true;
    }

    private int group(int kind, QueueEntry entry) {
        return switch (kind) {
            case 0 -> entry.userIndex() * partitions + entry.partitionIndex();
            case 1 -> entry.partitionIndex();
            case 2 -> entry.job().association() + 1;
            default -> entry.userIndex();
        };
    }
}
