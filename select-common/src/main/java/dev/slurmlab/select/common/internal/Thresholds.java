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
    /** By word, its latest answer and the bounds for which that holds: questions come in runs about near moments. */
    private final long[] answers;

    private final long[] answersFrom;
    private final long[] answersUntil;

    Thresholds(Machine machine) {
        keys = new long[machine.size()];
        sorted = new boolean[machine.words];
        sortedKeys = new long[machine.words << 6];
        nodesUpTo = new long[machine.words << 6];
        keyCounts = new int[machine.words];
        answers = new long[machine.words];
        answersFrom = new long[machine.words];
        answersUntil = new long[machine.words];
    }

    void set(int node, long key) {
        if (keys[node] != key) {
            keys[node] = key;
            sorted[node >>> 6] = false;
            answersUntil[node >>> 6] = 0;
        }
    }

    /** The nodes of a word whose key is at most {@code upTo}. */
    long reachedBy(long upTo, int word) {
        if (upTo < answersFrom[word] || upTo >= answersUntil[word]) {
            answer(upTo, word);
        }
        return answers[word];
    }

    private void answer(long upTo, int word) {
        if (!sorted[word]) {
            sort(word);
        }
        int first = word << 6;
        int end = first + keyCounts[word];
        int at = Keys.firstAbove(sortedKeys, first, end, upTo);
        answers[word] = at == first ? 0 : nodesUpTo[at - 1];
        answersFrom[word] = at == first ? 0 : sortedKeys[at - 1];
        answersUntil[word] = at == end ? Long.MAX_VALUE : sortedKeys[at];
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
