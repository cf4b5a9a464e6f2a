package dev.slurmlab.select.common.internal;

import java.util.ArrayList;
import java.util.List;

/** Consecutive bitmap words that all have nodes of one kind, so that one tight loop can count those nodes. */
final class KindRange {
    /** How many words to count before looking whether that is enough. */
    private static final int WORDS_PER_CHECK = 32;

    final int kind;
    final int firstWord;
    final int endWord;

    /** All nodes of its kind. */
    final long[] bits;

    private KindRange(int kind, long[] bits, int firstWord, int endWord) {
        this.kind = kind;
        this.bits = bits;
        this.firstWord = firstWord;
        this.endWord = endWord;
    }

    static KindRange[] of(SparseMask[] nodesByKind, int words) {
        List<KindRange> kindRanges = new ArrayList<>();
        for (int kind = 0; kind < nodesByKind.length; kind++) {
            SparseMask nodes = nodesByKind[kind];
            long[] bits = new long[words];
            nodes.addTo(bits);
            int from = 0;
            for (int to = 1; to <= nodes.size(); to++) {
                if (to == nodes.size() || nodes.word(to) != nodes.word(to - 1) + 1) {
                    kindRanges.add(new KindRange(kind, bits, nodes.word(from), nodes.word(to - 1) + 1));
                    from = to;
                }
            }
        }
        return kindRanges.toArray(new KindRange[0]);
    }

    /** How many of its nodes are in both masks. It may stop once it has found {@code enough}. */
    int countUpTo(long enough, long[] one, long[] other) {
        long[] own = bits;
        int count = 0;
        for (int word = firstWord; word < endWord && count < enough; ) {
            for (int end = Math.min(endWord, word + WORDS_PER_CHECK); word < end; word++) {
                count += Long.bitCount(own[word] & one[word] & other[word]);
            }
        }
        return count;
    }
}
