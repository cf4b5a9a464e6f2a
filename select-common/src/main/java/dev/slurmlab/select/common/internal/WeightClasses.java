package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import java.util.Collection;

/** The nodes in sets of equal weight, lightest first. */
final class WeightClasses {
    final SparseMask[] sets;
    /** The nodes that do not follow one of their own set within their word. */
    final long[] starts;

    private final int[] ranks;

    WeightClasses(Collection<NodeMask> byWeight, Machine machine) {
        sets = byWeight.stream().map(SparseMask::new).toArray(SparseMask[]::new);
        starts = new long[machine.words];
        ranks = new int[machine.size()];
        for (int rank = 0; rank < sets.length; rank++) {
            for (int i = 0; i < sets[rank].size(); i++) {
                int word = sets[rank].word(i);
                long bits = sets[rank].bits(i);
                starts[word] |= bits & ~(bits << 1);
                for (; rank > 0 && bits != 0; bits &= bits - 1) {
                    ranks[Bits.lowest(word, bits)] = rank;
                }
            }
        }
    }

    int rankOf(int node) {
        return ranks[node];
    }
}
