package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * The map of one cycle: slices of time, each with the nodes that are promised to no pending job. It also keeps the first
 * moment at which the passing of time would have given the map another shape.
 */
final class NodeSpace {
    static final int NONE = -1;

    private final Parameters parameters;
    private final int nodes;
    private final Deque<long[]> spare = new ArrayDeque<>();
    /** Slice {@code i} lasts from {@code begins[i]} to {@code begins[i + 1]}. */
    private long[] begins = new long[65];

    private long[][] free = new long[64][];
    private int size;
    private int created;
    private boolean heldFromStart;
    private long now;
    private long sameUntil;
    /** The words in which the mask at hand has any nodes. */
    private int firstWord;

    private int endWord;

    NodeSpace(Parameters parameters, int nodes) {
        this.parameters = parameters;
        this.nodes = nodes;
    }

    void reset(long time, NodeMask usable) {
        for (int i = 0; i < size; i++) {
            spare.push(free[i]);
        }
        now = time;
        size = 1;
        created = 1;
        heldFromStart = false;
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
        int found = Arrays.binarySearch(begins, 0, size, time);
        return found >= 0 ? found : Math.max(0, -found - 2);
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
        long[] words = focusOn(mask);
        for (int slice = first; slice <= last; slice++) {
            intersect(words, free[slice]);
        }
    }

    /** A plain loop, which the compiler can turn into vector instructions. */
    private void intersect(long[] words, long[] unheld) {
        for (int w = firstWord; w < endWord; w++) {
            words[w] &= unheld[w];
        }
    }

    /**
     * Removes held nodes slice by slice, working backwards from {@code last}, and returns the slice at which too few are
     * left. That rules out every start up to its end.
     */
    int blockingSlice(NodeMask mask, int first, int last, int needed) {
        long[] words = focusOn(mask);
        int slice = last;
        for (; slice > first; slice--) {
            intersect(words, free[slice]);
            if (mask.count() < needed) {
                break;
            }
        }
        return slice;
    }

    /** The first slice after {@code first} that frees one of these nodes, within Slurm's reach; or {@link #NONE}. */
    int nextRelease(NodeMask mask, int first, int last) {
        long[] words = focusOn(mask);
        int furthest = parameters.roundsEndsUp ? size - 1 : Math.min(size - 1, last + 2);
        for (int slice = first + 1; slice <= furthest; slice++) {
            long[] before = free[slice - 1];
            long[] after = free[slice];
            for (int w = firstWord; w < endWord; w++) {
                if ((after[w] & ~before[w] & words[w]) != 0) {
                    return slice;
                }
            }
        }
        return NONE;
    }

    /** When the first hold on any of these nodes within {@code [from, to)} begins, or {@link Times#NEVER}. */
    long firstConflict(NodeMask mask, long from, long to) {
        long[] words = focusOn(mask);
        for (int slice = sliceAt(from); slice < size && begins[slice] < to; slice++) {
            for (int w = firstWord; w < endWord; w++) {
                if ((words[w] & ~free[slice][w]) != 0) {
                    return begins[slice];
                }
            }
        }
        return Times.NEVER;
    }

    /** Promises nodes for {@code [from, to)}; both are rounded already, and {@code from} lies within the map. */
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
        long[] words = focusOn(mask);
        for (int slice = first; slice < after; slice++) {
            for (int w = firstWord; w < endWord; w++) {
                free[slice][w] &= ~words[w];
            }
        }
        for (int slice = Math.min(after, size - 1); slice >= Math.max(first, 1); slice--) {
            if (Arrays.equals(free[slice - 1], free[slice])) {
                remove(slice);
            }
        }
    }

    /** A job can often use only a small part of the machine, and the loops over slices need visit no more. */
    private long[] focusOn(NodeMask mask) {
        long[] words = mask.words();
        endWord = words.length;
        while (endWord > 0 && words[endWord - 1] == 0) {
            endWord--;
        }
        firstWord = 0;
        while (firstWord < endWord && words[firstWord] == 0) {
            firstWord++;
        }
        return words;
    }

    /** Makes a slice begin at a time, and returns it. */
    private int split(long time) {
        int slice = sliceAt(time);
        if (begins[slice] == time) {
            return slice;
        }
        if (size == free.length) {
            free = Arrays.copyOf(free, 2 * size);
            begins = Arrays.copyOf(begins, 2 * size + 1);
        }
        System.arraycopy(begins, slice + 1, begins, slice + 2, size - slice);
        System.arraycopy(free, slice + 1, free, slice + 2, size - slice - 1);
        begins[slice + 1] = time;
        free[slice + 1] = copyOf(free[slice]);
        size++;
        created++;
        return slice + 1;
    }

    private void remove(int slice) {
        spare.push(free[slice]);
        System.arraycopy(begins, slice + 1, begins, slice, size - slice);
        System.arraycopy(free, slice + 1, free, slice, size - slice - 1);
        size--;
    }

    private long[] copyOf(long[] words) {
        long[] copy = spare.isEmpty() ? new NodeMask(nodes).words() : spare.pop();
        System.arraycopy(words, 0, copy, 0, words.length);
        return copy;
    }
}
