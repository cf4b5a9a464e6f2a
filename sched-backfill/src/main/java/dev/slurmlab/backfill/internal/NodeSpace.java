package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * The map of one cycle: slices of time, each with the nodes that are promised to no pending job. It also keeps the
 * first time at which a cycle would build a different map, even if nothing else changed.
 *
 * <p>Neighbouring slices differ in few nodes. So the bitmap words are grouped into at most 64 <i>blocks</i>, and each
 * slice notes the blocks in which it loses and gains nodes: releases are sought only there, and a slice with none is
 * merged. A set of blocks is the bits of one long, walked by {@code rest &= rest - 1}, which drops the lowest. Spans of
 * slices are intersected through {@link HoldBeginnings}.
 */
final class NodeSpace {
    static final int NONE = -1;

    private final Parameters parameters;
    private final int words;
    private final int blockShift;
    private final Zones beginnings;
    private final Deque<long[]> spare = new ArrayDeque<>();
    /** Slice {@code i} lasts from {@code begins[i]} to {@code begins[i + 1]}. */
    private long[] begins = new long[65];

    private long[][] free = new long[64][];
    private long[] loses = new long[64];
    private long[] gains = new long[64];
    private int size;
    private int created;
    private boolean heldFromStart;
    private long now;
    private long sameUntil;
    /** The words in which the hold at hand has nodes. */
    private final int[] heldWords;

    NodeSpace(Parameters parameters, int nodes, int[] cuts) {
        this.parameters = parameters;
        words = new NodeMask(nodes).words().length;
        // The least shift that brings every word's index below 64.
        blockShift = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, words - 1) >>> 6);
        heldWords = new int[words];
        beginnings = new Zones(words, cuts);
    }

    void reset(long time, NodeMask usable) {
        for (int i = 0; i < size; i++) {
            spare.push(free[i]);
        }
        now = time;
        size = 1;
        created = 1;
        heldFromStart = false;
        beginnings.clear();
        sameUntil = Times.NEVER;
        begins[0] = parameters.roundDown(time);
        begins[1] = Math.max(parameters.roundDown(time + parameters.window), begins[0] + parameters.resolution);
        free[0] = copyOf(usable.words());
    }

    /** The number of slices ever created, which merging does not refund. */
    int created() {
        return created;
    }

    long end() {
        return begins[size];
    }

    long begin(int slice) {
        return begins[slice];
    }

    long sameUntil() {
        return sameUntil;
    }

    /** Notes that a cycle at this time or later might go differently. */
    void differsFrom(long time) {
        sameUntil = Math.min(sameUntil, time);
    }

    /** Notes a time at or beyond the map's end, which matters once the window has moved past it. */
    void beyondWindow(long time) {
        differsFrom(parameters.roundDown(time) + parameters.resolution - parameters.window);
    }

    /** The last slice that begins at or before a time. */
    int sliceAt(long time) {
        long[] times = begins;
        int slice = 0;
        // A binary search that adds half only if that slice begins by the time: a negative difference, shifted by 63,
        // is all ones. The processor would guess a branch wrong half the time.
        for (int length = size; length > 1; ) {
            int half = length >>> 1;
            slice += half & ~(int) ((time - times[slice + half]) >> 63);
            length -= half;
        }
        return slice;
    }

    /** The last slice that a span touches. One that starts now will touch the next in due course. */
    int lastSlice(long start, long duration) {
        int last = sliceAt(start + duration);
        if (start <= now && last + 1 < size) {
            differsFrom(begins[last + 1] - duration);
        }
        return last;
    }

    /** Removes from {@code mask} the nodes held in some slices. */
    void keepUnheld(NodeMask mask, int first, int last) {
        long[] nodes = mask.words();
        intersect(nodes, free[first]);
        beginnings.removeFrom(nodes, first, last);
    }

    /** A plain loop, which the compiler can turn into vector instructions. */
    private static void intersect(long[] nodes, long[] unheld) {
        for (int w = 0; w < nodes.length; w++) {
            nodes[w] &= unheld[w];
        }
    }

    private void intersect(long[] nodes, long[] unheld, long blocks) {
        for (long rest = blocks; rest != 0; rest &= rest - 1) {
            int w = Long.numberOfTrailingZeros(rest) << blockShift;
            int end = Math.min(words, w + (1 << blockShift));
            do {
                nodes[w] &= unheld[w];
            } while (++w < end);
        }
    }

    /**
     * Removes held nodes slice by slice, working backwards from {@code last}, and returns the slice at which too few are
     * left. That rules out every start up to its end.
     */
    int blockingSlice(NodeMask mask, int first, int last, int needed) {
        long[] nodes = mask.words();
        intersect(nodes, free[last]);
        int slice = last;
        for (; slice > first && mask.count() >= needed; slice--) {
            intersect(nodes, free[slice - 1], gains[slice]);
        }
        return slice;
    }

    /** The first slice after {@code first} to free one of these nodes, within Slurm's reach and before a time. Newer releases fall back on the first slice past that reach; else it is {@link #NONE}. */
    int nextRelease(NodeMask mask, int first, int last, long before) {
        long[] nodes = mask.words();
        int furthest = Math.min(size - 1, last + 2);
        for (int slice = first + 1; slice <= furthest && begins[slice] < before; slice++) {
            if (gainsAny(slice, nodes)) {
                return slice;
            }
        }
        int fallback = last + 3;
        return parameters.roundsEndsUp && fallback < size && begins[fallback] < before ? fallback : NONE;
    }

    /** The last slice after {@code first}, up to {@code last}, to free one of these nodes; or {@link #NONE}. */
    int lastRelease(NodeMask mask, int first, int last) {
        long[] nodes = mask.words();
        for (int slice = last; slice > first; slice--) {
            if (gainsAny(slice, nodes)) {
                return slice;
            }
        }
        return NONE;
    }

    /** When the first hold on any of these nodes within {@code [from, to)} begins, or {@link Times#NEVER}. */
    long firstConflict(NodeMask mask, long from, long to) {
        long[] nodes = mask.words();
        int first = sliceAt(from);
        if (begins[first] < to && !holdsNone(free[first], nodes)) {
            return begins[first];
        }
        int slice = beginnings.firstOn(nodes, first, sliceAt(to - 1));
        return slice == NONE ? Times.NEVER : begins[slice];
    }

    private static boolean holdsNone(long[] unheld, long[] nodes) {
        long held = 0;
        for (int w = 0; w < nodes.length; w++) {
            held |= nodes[w] & ~unheld[w];
        }
        return held == 0;
    }

    private boolean gainsAny(int slice, long[] nodes) {
        long[] before = free[slice - 1];
        long[] after = free[slice];
        for (long rest = gains[slice]; rest != 0; rest &= rest - 1) {
            int w = Long.numberOfTrailingZeros(rest) << blockShift;
            int end = Math.min(words, w + (1 << blockShift));
            do {
                // Those of the nodes that are free in this slice and were held in the one before.
                if ((nodes[w] & after[w] & ~before[w]) != 0) {
                    return true;
                }
            } while (++w < end);
        }
        return false;
    }

    /**
     * Slurm's {@code _add_reservation}: holds nodes for {@code [from, to)}. Both are rounded, and {@code from} is in
     * the map.
     */
    void hold(NodeMask mask, long from, long to) {
        if (from <= begins[0] && !heldFromStart) {
            heldFromStart = true;
            created++;
        }
        differsFrom(from > now ? from : to);
        if (to >= end()) {
            beyondWindow(to);
        }
        int first = split(Math.max(from, begins[0]));
        int after = to >= end() ? size : split(to);
        long[] nodes = mask.words();
        int count = 0;
        long blocks = 0;
        for (int w = 0; w < nodes.length; w++) {
            if (nodes[w] != 0) {
                heldWords[count++] = w;
                blocks |= 1L << (w >>> blockShift);
            }
        }
        beginnings.add(first, nodes, heldWords, count);
        boolean overlaps = take(nodes, count, first, after);
        for (int slice = Math.min(after, size - 1); slice >= Math.max(first, 1); slice--) {
            // Nodes that were free throughout are now held throughout, so only the two ends differ in a new way.
            if (overlaps || slice == first || slice == after) {
                compareWithPrevious(slice, blocks);
            }
        }
    }

    /** Takes nodes out of some slices, and says whether any was held there already. */
    private boolean take(long[] nodes, int count, int first, int after) {
        long held = 0;
        for (int slice = first; slice < after; slice++) {
            long[] unheld = free[slice];
            int i = 0;
            while (i < count) {
                int w = heldWords[i++];
                held |= nodes[w] & ~unheld[w];
                unheld[w] &= ~nodes[w];
            }
        }
        return held != 0;
    }

    /** Notes how a slice differs from the one before, after a change in some blocks; and merges the two if it does not. */
    private void compareWithPrevious(int slice, long blocks) {
        long[] before = free[slice - 1];
        long[] after = free[slice];
        long lost = loses[slice] & ~blocks;
        long gained = gains[slice] & ~blocks;
        for (long rest = blocks; rest != 0; rest &= rest - 1) {
            int w = Long.numberOfTrailingZeros(rest) << blockShift;
            int end = Math.min(words, w + (1 << blockShift));
            do {
                // rest & -rest is the bit of the block at hand.
                lost |= (before[w] & ~after[w]) == 0 ? 0 : rest & -rest;
                gained |= (after[w] & ~before[w]) == 0 ? 0 : rest & -rest;
            } while (++w < end);
        }
        loses[slice] = lost;
        gains[slice] = gained;
        if ((lost | gained) == 0) {
            spare.push(after);
            beginnings.merge(slice);
            shift(slice + 1, -1);
        }
    }

    /** Makes a slice begin at a time, and returns it. */
    private int split(long time) {
        int slice = sliceAt(time);
        if (begins[slice] == time) {
            return slice;
        }
        if (size == free.length) {
            free = Arrays.copyOf(free, 2 * size);
            loses = Arrays.copyOf(loses, 2 * size);
            gains = Arrays.copyOf(gains, 2 * size);
            begins = Arrays.copyOf(begins, 2 * size + 1);
        }
        shift(slice + 1, 1);
        beginnings.split(slice);
        begins[slice + 1] = time;
        free[slice + 1] = copyOf(free[slice]);
        loses[slice + 1] = 0;
        gains[slice + 1] = 0;
        created++;
        return slice + 1;
    }

    /** Moves a slice and all later ones along. */
    private void shift(int from, int distance) {
        System.arraycopy(begins, from, begins, from + distance, size - from + 1);
        System.arraycopy(free, from, free, from + distance, size - from);
        System.arraycopy(loses, from, loses, from + distance, size - from);
        System.arraycopy(gains, from, gains, from + distance, size - from);
        size += distance;
    }

    private long[] copyOf(long[] nodes) {
        long[] copy = spare.isEmpty() ? new long[words] : spare.pop();
        System.arraycopy(nodes, 0, copy, 0, words);
        return copy;
    }
}
