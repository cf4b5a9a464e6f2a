package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.site.Cluster;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The {@link HoldBeginnings} of each stretch of the cluster, cut where large partitions begin. A plan in one partition
 * then passes over the holds of those that share no node with it.
 */
final class Zones {
    /** A shorter stretch would cost more to keep than it saves. */
    private static final int LEAST_WORDS = 8;

    /** Zone {@code i} has the bitmap words from {@code cuts[i]} to {@code cuts[i + 1]}. */
    private final int[] cuts;

    private final HoldBeginnings[] holds;

    /** @param wanted the words at which to cut, ascending */
    Zones(int words, int[] wanted) {
        IntStream.Builder kept = IntStream.builder().add(0);
        int last = 0;
        for (int cut : wanted) {
            if (cut - last >= LEAST_WORDS && words - cut >= LEAST_WORDS) {
                kept.add(cut);
                last = cut;
            }
        }
        cuts = kept.add(words).build().toArray();
        holds = new HoldBeginnings[cuts.length - 1];
        Arrays.setAll(holds, zone -> new HoldBeginnings());
    }

    /** The words in which partitions begin. */
    static int[] cutsOf(Cluster cluster) {
        return cluster.partitions().stream()
                .mapToInt(
                        partition -> Math.max(0, cluster.mask(partition.nodes()).next(0)) >>> 6)
                .sorted()
                .toArray();
    }

    void clear() {
        for (HoldBeginnings zone : holds) {
            zone.clear();
        }
    }

    void split(int slice) {
        for (HoldBeginnings zone : holds) {
            zone.split(slice);
        }
    }

    void merge(int slice) {
        for (HoldBeginnings zone : holds) {
            zone.merge(slice);
        }
    }

    /** Adds a hold, whose nodes lie in the first {@code count} of {@code heldWords}. */
    void add(int slice, long[] nodes, int[] heldWords, int count) {
        for (int zone = 0, from = 0; from < count; zone++) {
            int to = from;
            while (to < count && heldWords[to] < cuts[zone + 1]) {
                to++;
            }
            if (to > from) {
                holds[zone].add(slice, nodes, heldWords, from, to);
            }
            from = to;
        }
    }

    /** Takes out of {@code nodes} the holds that begin after slice {@code first}, up to slice {@code last}. */
    void removeFrom(long[] nodes, int first, int last) {
        for (int zone = 0; zone < holds.length; zone++) {
            if (hasAny(nodes, zone)) {
                holds[zone].removeFrom(nodes, first, last);
            }
        }
    }

    /** The slice at which the first of those holds begins that has any of the nodes, or {@link NodeSpace#NONE}. */
    int firstOn(long[] nodes, int first, int last) {
        int earliest = NodeSpace.NONE;
        for (int zone = 0; zone < holds.length; zone++) {
            int slice = hasAny(nodes, zone)
                    ? holds[zone].firstOn(nodes, first, earliest == NodeSpace.NONE ? last : earliest)
                    : NodeSpace.NONE;
            earliest = slice == NodeSpace.NONE ? earliest : slice;
        }
        return earliest;
    }

    private boolean hasAny(long[] nodes, int zone) {
        long any = 0;
        for (int word = cuts[zone], end = cuts[zone + 1]; word < end && any == 0; word++) {
            any = nodes[word];
        }
        return any != 0;
    }
}
