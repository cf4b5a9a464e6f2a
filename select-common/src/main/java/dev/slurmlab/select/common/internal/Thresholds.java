package dev.slurmlab.select.common.internal;

/**
 * Holds a key for each node, such as that of the job whose end leaves it idle, and finds the nodes whose keys are at
 * most some bound. It answers for 64 nodes at a time, and sorts a word's nodes again only when one of them has changed.
 */
final class Thresholds {
    private final long[] keys;
    private final boolean[] sorted;

    /** For each word, its distinct keys, ascending, each with the nodes that have that key or a lower one. */
    private final long[] sortedKeys;

    private final long[] nodesUpTo;
    private final int[] keyCounts;

    Thresholds(Machine machine) {
        keys = new long[machine.size()];
        sorted = new boolean[machine.words];
        sortedKeys = new long[machine.words << 6];
        nodesUpTo = new long[machine.words << 6];
        keyCounts = new int[machine.words];
    }

    void set(int node, long key) {
        sorted[node >>> 6] &= keys[node] == key;
        keys[node] = key;
    }

    /** The nodes of a word whose key is at most {@code upTo}. */
    long reachedBy(long upTo, int word) {
        if (!sorted[word]) {
            sort(word);
        }
        int first = word << 6;
        int at = Keys.firstAbove(sortedKeys, first, first + keyCounts[word], upTo);
        return at == first ? 0 : nodesUpTo[at - 1];
    }

    private void sort(int word) {
        int first = word << 6;
        int last = Math.min(first + 64, keys.length);
        int end = first;
        int node = first;
        while (node < last) {
            long key = keys[node];
            long bits = 0;
            for (; node < last && keys[node] == key; node++) {
                bits |= 1L << node;
            }
            int at = Keys.firstAbove(sortedKeys, first, end, key);
            if (at > first && sortedKeys[at - 1] == key) {
                nodesUpTo[at - 1] |= bits;
            } else {
                System.arraycopy(sortedKeys, at, sortedKeys, at + 1, end - at);
                System.arraycopy(nodesUpTo, at, nodesUpTo, at + 1, end - at);
                sortedKeys[at] = key;
                nodesUpTo[at] = bits;
                end++;
            }
        }
        for (int at = first + 1; at < end; at++) {
            nodesUpTo[at] |= nodesUpTo[at - 1];
        }
        keyCounts[word] = end - first;
        sorted[word] = true;
    }
}
