package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;

/** A set of nodes that keeps only its non-empty bitmap words, so that small sets are cheap on large clusters. */
public final class SparseMask {
    private final int[] words;
    private final long[] bits;
    private int size;

    /** An empty set with room for so many words. */
    SparseMask(int capacity) {
        words = new int[capacity];
        bits = new long[capacity];
    }

    public SparseMask(NodeMask mask) {
        this(countWords(mask.words()));
        long[] dense = mask.words();
        for (int word = 0; size < words.length; word++) {
            append(word, dense[word]);
        }
    }

    SparseMask(Allocation allocation) {
        this(countWords(allocation));
        for (int position = 0; position < allocation.size(); position++) {
            int node = allocation.node(position);
            if (size > 0 && words[size - 1] == node >>> 6) {
                bits[size - 1] |= 1L << node;
            } else {
                append(node >>> 6, 1L << node);
            }
        }
    }

    private static int countWords(Allocation allocation) {
        int count = 1;
        for (int position = 1; position < allocation.size(); position++) {
            count += allocation.node(position) >>> 6 == allocation.node(position - 1) >>> 6 ? 0 : 1;
        }
        return count;
    }

    private static int countWords(long[] dense) {
        int count = 0;
        for (long word : dense) {
            count += word == 0 ? 0 : 1;
        }
        return count;
    }

    void clear() {
        size = 0;
    }

    /** Adds the nodes of a word that is above all so far. */
    void append(int word, long nodes) {
        if (nodes != 0) {
            words[size] = word;
            bits[size++] = nodes;
        }
    }

    /** The number of non-empty words. */
    public int size() {
        return size;
    }

    /** Where the {@code i}th non-empty word stands in a full mask. */
    public int word(int i) {
        return words[i];
    }

    public long bits(int i) {
        return bits[i];
    }

    public boolean intersects(long[] mask) {
        for (int i = 0; i < size; i++) {
            if ((mask[words[i]] & bits[i]) != 0) {
                return true;
            }
        }
        return false;
    }

    public int countIn(long[] mask) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += Long.bitCount(mask[words[i]] & bits[i]);
        }
        return count;
    }

    public void removeFrom(long[] mask) {
        for (int i = 0; i < size; i++) {
            mask[words[i]] &= ~bits[i];
        }
    }

    public void addTo(long[] mask) {
        for (int i = 0; i < size; i++) {
            mask[words[i]] |= bits[i];
        }
    }
}
