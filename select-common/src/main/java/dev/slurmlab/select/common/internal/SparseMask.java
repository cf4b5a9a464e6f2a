package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;

/** A fixed set of nodes that keeps only its non-empty bitmap words, so that small sets are cheap on large clusters. */
public final class SparseMask {
    private final int[] words;
    private final long[] bits;

    SparseMask(NodeMask mask) {
        long[] dense = mask.words();
        int size = 0;
        for (long word : dense) {
            size += word == 0 ? 0 : 1;
        }
        words = new int[size];
        bits = new long[size];
        int at = 0;
        for (int word = 0; at < size; word++) {
            if (dense[word] != 0) {
                words[at] = word;
                bits[at++] = dense[word];
            }
        }
    }

    /** The number of non-empty words. */
    public int size() {
        return words.length;
    }

    /** Where the {@code i}th non-empty word stands in a full mask. */
    public int word(int i) {
        return words[i];
    }

    public long bits(int i) {
        return bits[i];
    }

    public boolean intersects(long[] mask) {
        for (int i = 0; i < words.length; i++) {
            if ((mask[words[i]] & bits[i]) != 0) {
                return true;
            }
        }
        return false;
    }

    public int countIn(long[] mask) {
        int count = 0;
        for (int i = 0; i < words.length; i++) {
            count += Long.bitCount(mask[words[i]] & bits[i]);
        }
        return count;
    }

    public void addTo(long[] mask) {
        for (int i = 0; i < words.length; i++) {
            mask[words[i]] |= bits[i];
        }
    }
}
