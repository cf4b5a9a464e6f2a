package dev.slurmlab.engine.internal.queue;

import java.util.Arrays;

/**
 * A stable radix sort of priorities. Each refresh of fair-share reshuffles the whole queue, and sorting its entries by
 * comparison would spend most of a deep queue's run waiting for memory.
 */
final class PrioritySort {
    private long[] keys = new long[64];
    private int[] places = new int[64];
    private int[] spare = new int[64];
    private final int[] counts = new int[1 << 11];
    private int size;
    private long highest;
    private long lowest;

    void clear() {
        size = 0;
        highest = 0;
        lowest = Long.MAX_VALUE;
    }

    void add(long priority) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
            places = new int[2 * size];
            spare = new int[2 * size];
        }
        keys[size++] = priority;
        highest = Math.max(highest, priority);
        lowest = Math.min(lowest, priority);
    }

    /** The positions of the priorities added, highest first and otherwise as they came. Only so many are filled. */
    int[] descending() {
        for (int i = 0; i < size; i++) {
            places[i] = i;
        }
        // Short queues take narrow digits, so that clearing the counts costs no more than filling them.
        int bits = Math.max(4, Math.min(11, Integer.SIZE - Integer.numberOfLeadingZeros(size)));
        for (int shift = 0; size > 1 && (highest - lowest) >>> shift != 0; shift += bits) {
            sortByDigit(shift, (1 << bits) - 1);
        }
        return places;
    }

    private void sortByDigit(int shift, int mask) {
        Arrays.fill(counts, 0, mask + 1, 0);
        for (int i = 0; i < size; i++) {
            counts[digit(i, shift, mask)]++;
        }
        for (int value = 0, before = 0; value <= mask; value++) {
            int count = counts[value];
            counts[value] = before;
            before += count;
        }
        for (int i = 0; i < size; i++) {
            spare[counts[digit(places[i], shift, mask)]++] = places[i];
        }
        int[] sorted = spare;
        spare = places;
        places = sorted;
    }

    private int digit(int place, int shift, int mask) {
        return (int) ((highest - keys[place]) >>> shift) & mask;
    }
}
