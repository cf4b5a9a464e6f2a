package dev.slurmlab.select.common.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The nodes of one kind over consecutive bitmap words, which one tight loop can count. */
final class Band {
    final int kind;
    final int firstWord;
    final long[] bits;

    private Band(int kind, SparseMask nodes, int from, int to) {
        this.kind = kind;
        firstWord = nodes.word(from);
        bits = IntStream.range(from, to).mapToLong(nodes::bits).toArray();
    }

    static Band[] of(SparseMask[] nodesByKind) {
        List<Band> bands = new ArrayList<>();
        for (int kind = 0; kind < nodesByKind.length; kind++) {
            SparseMask nodes = nodesByKind[kind];
            int from = 0;
            for (int to = 1; to <= nodes.size(); to++) {
                if (to == nodes.size() || nodes.word(to) != nodes.word(to - 1) + 1) {
                    bands.add(new Band(kind, nodes, from, to));
                    from = to;
                }
            }
        }
        return bands.toArray(new Band[0]);
    }

    /** How many of its nodes are in both masks. */
    int count(long[] one, long[] other) {
        return countUpTo(Integer.MAX_VALUE, one, other);
    }

    /** Likewise, but it may stop once it has found {@code enough}. */
    int countUpTo(long enough, long[] one, long[] other) {
        int count = 0;
        for (int i = 0; i < bits.length && count < enough; i++) {
            count += Long.bitCount(bits[i] & one[firstWord + i] & other[firstWord + i]);
        }
        return count;
    }
}
