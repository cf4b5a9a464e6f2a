package dev.slurmlab.backfill.internal;

import java.util.Arrays;

/**
 * The bitmap words of every hold, in one flat list by the slice at which the hold begins. The nodes held during a span
 * of slices are those held in its first slice, and those of the holds that begin later in it. These are few words,
 * where the slices themselves are whole masks.
 */
final class HoldBeginnings {
    private int[] words = new int[256];
    private long[] bits = new long[256];

    /** For each slice, where its part of the list ends. */
    private int[] ends = new int[64];

    private int slices;

    /** Begins again with one slice. */
    void clear() {
        slices = 1;
        ends[0] = 0;
    }

    /** Adds a slice after this one. */
    void split(int slice) {
        if (slices == ends.length) {
            ends = Arrays.copyOf(ends, 2 * slices);
        }
        System.arraycopy(ends, slice, ends, slice + 1, slices++ - slice);
    }

    /** Makes a slice part of the one before. */
    void merge(int slice) {
        System.arraycopy(ends, slice, ends, slice - 1, slices-- - slice);
    }

    /** Adds the part of a hold that lies in some of {@code heldWords}. */
    void add(int slice, long[] nodes, int[] heldWords, int from, int to) {
        int count = to - from;
        int size = ends[slices - 1];
        if (size + count > words.length) {
            words = Arrays.copyOf(words, 2 * (size + count));
            bits = Arrays.copyOf(bits, words.length);
        }
        int at = ends[slice];
        System.arraycopy(words, at, words, at + count, size - at);
        System.arraycopy(bits, at, bits, at + count, size - at);
        for (int i = 0; i < count; i++) {
            words[at + i] = heldWords[from + i];
            bits[at + i] = nodes[heldWords[from + i]];
        }
        for (int later = slice; later < slices; later++) {
            ends[later] += count;
        }
    }

    /** Takes out of {@code nodes} the holds that begin after slice {@code first}, up to slice {@code last}. */
    void removeFrom(long[] nodes, int first, int last) {
        int[] where = words;
        long[] held = bits;
        for (int i = ends[first], end = ends[last]; i < end; i++) {
            nodes[where[i]] &= ~held[i];
        }
    }

    /** The slice at which the first of those holds begins that has any of the nodes, or {@link NodeSpace#NONE}. */
    int firstOn(long[] nodes, int first, int last) {
        for (int i = ends[first], end = ends[last]; i < end; i++) {
            if ((nodes[words[i]] & bits[i]) != 0) {
                int slice = first + 1;
                while (ends[slice] <= i) {
                    slice++;
                }
                return slice;
            }
        }
        return NodeSpace.NONE;
    }
}
