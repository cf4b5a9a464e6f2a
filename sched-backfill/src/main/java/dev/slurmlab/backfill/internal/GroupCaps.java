package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.plugin.QueueEntry;
import java.util.Arrays;

/** Counts the entries considered for each user, association and partition, against the bf_max_job_* caps. */
final class GroupCaps {
    private final int[] caps;
    private final int[][] counts;
    private final int partitions;
    private final int active;

    GroupCaps(Parameters parameters, int partitions) {
        this.partitions = partitions;
        caps = new int[] {
            parameters.maxPerUserInPartition,
            parameters.maxPerPartition,
            parameters.maxPerAssociation,
            parameters.maxPerUser
        };
        counts = new int[caps.length][0];
        active = (int) Arrays.stream(caps).filter(cap -> cap > 0).count();
    }

    /** How many kinds of cap are set. */
    int active() {
        return active;
    }

    void clear() {
        for (int[] groups : counts) {
            Arrays.fill(groups, 0);
        }
    }

    void copyFrom(GroupCaps other) {
        for (int kind = 0; kind < caps.length; kind++) {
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
        for (int kind = 0; kind < caps.length && active > 0; kind++) {
            if (caps[kind] > 0) {
                int group = group(kind, entry);
                if (group >= counts[kind].length) {
                    counts[kind] = Arrays.copyOf(counts[kind], 2 * group + 1);
                }
                if (counts[kind][group] >= caps[kind]) {
                    return false;
                }
            }
        }
        for (int kind = 0; kind < caps.length && active > 0; kind++) {
            if (caps[kind] > 0) {
                counts[kind][group(kind, entry)]++;
            }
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
