package dev.slurmlab.select.common.internal;

/**
 * For each node, the timeline key from which on something is true of it. It answers for 64 nodes at a time, and sorts
 * a word's nodes again only when one of them has changed.
 */
final class Thresholds {
    private final long[] keys;
    private final boolean[] sorted;

    /** For each word, its distinct keys, ascending, each with the nodes that have that key or a lower one. */
    private final long[] stepKeys;

    private final long[] stepBits;
    private final int[] steps;

    Thresholds(Machine machine) {
        keys = new long[machine.size()];
        sorted = new boolean[machine.words];
        stepKeys = new long[machine.words << 6];
        stepBits = new long[machine.words << 6];
        steps = new int[machine.words];
    }

    void set(int node, long key) {
        sorted[node >>> 6] &= keys[node] == key;
        keys[node] = key;
    }

    /** The nodes of a word whose key is at most {@code cut}. */
    long reachedBy(long cut, int word) {
        if (!sorted[word]) {
            sort(word);
        }
        int first = word << 6;
        int step = Keys.firstAbove(stepKeys, first, first + steps[word], cut);
        return step == first ? 0 : stepBits[step - 1];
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
            int step = Keys.firstAbove(stepKeys, first, end, key);
            if (step > first && stepKeys[step - 1] == key) {
                stepBits[step - 1] |= bits;
            } else {
                System.arraycopy(stepKeys, step, stepKeys, step + 1, end - step);
                System.arraycopy(stepBits, step, stepBits, step + 1, end - step);
                stepKeys[step] = key;
                stepBits[step] = bits;
                end++;
            }
        }
        for (int step = first + 1; step < end; step++) {
            stepBits[step] |= stepBits[step - 1];
        }
        steps[word] = end - first;
        sorted[word] = true;
    }
}
