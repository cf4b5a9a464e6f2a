package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The running jobs in the order in which will-run releases them. A job's <i>rank</i> is its position now. Its
 * <i>key</i>, made of its expected end and place in the list of jobs, sorts alike but does not move as other jobs come and go.
 *
 * <p>Starts and ends wait until a rank is asked for, and are then merged in one sweep.
 */
public final class ReleaseOrder {
    /** Below every key: the present. */
    static final long NOTHING_RELEASED = 0;

    private static final int NEAR = 63;
    private static final int PLACE_BITS = 28;
    private static final long PLACE_MASK = (1L << PLACE_BITS) - 1;
    private static final long LAST_END = (Long.MAX_VALUE >> PLACE_BITS) - 1;
    private static final Comparator<Holding> ORDER =
            (a, b) -> a.key != b.key ? Long.compare(a.key, b.key) : Long.compare(a.sequence, b.sequence);

    private final List<Holding> joiners = new ArrayList<>();
    private final List<Holding> leavers = new ArrayList<>();
    private boolean settled = true;
    private int[] gaps = new int[16];

    private long[] keys = new long[16];
    private Holding[] holdings = new Holding[16];

    /** The index of each job's first bitmap word, which for most is the only one; {@code ~index}, below 0, if not. */
    private int[] firstWords = new int[16];

    private long[] firstBits = new long[16];
    private int size;
    boolean hasVictims;

    /** The expected end in the high bits, and the place in the list, which breaks ties, in the low ones. */
    static long keyOf(Job job) {
        return Math.max(1, Math.min(job.expectedEnd(), LAST_END)) << PLACE_BITS | (job.listPosition() & PLACE_MASK);
    }

    void add(Holding holding) {
        holding.joinsAt = joiners.size();
        joiners.add(holding);
        settled = false;
    }

    void remove(Holding holding) {
        if (holding.joinsAt < 0) {
            leavers.add(holding);
            settled = false;
            return;
        }
        Holding last = joiners.remove(joiners.size() - 1);
        if (last != holding) {
            joiners.set(holding.joinsAt, last);
            last.joinsAt = holding.joinsAt;
        }
        holding.joinsAt = -1;
    }

    private void settle() {
        settled = true;
        if (!leavers.isEmpty()) {
            closeGaps();
        }
        if (!joiners.isEmpty()) {
            mergeJoiners();
        }
    }

    private void closeGaps() {
        int count = leavers.size();
        gaps = count <= gaps.length ? gaps : new int[2 * count];
        for (int i = 0; i < count; i++) {
            Holding leaver = leavers.get(i);
            int rank = Keys.firstAbove(keys, 0, size, leaver.key) - 1;
            while (holdings[rank] != leaver) {
                rank--;
            }
            gaps[i] = rank;
        }
        Arrays.sort(gaps, 0, count);
        for (int i = 0; i < count; i++) {
            move(gaps[i] + 1, i == count - 1 ? size : gaps[i + 1], -i - 1);
        }
        Arrays.fill(holdings, size - count, size, null);
        size -= count;
        leavers.clear();
    }

    private void mergeJoiners() {
        int end = size;
        size += joiners.size();
        if (size > keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
            holdings = Arrays.copyOf(holdings, 2 * size);
            firstWords = Arrays.copyOf(firstWords, 2 * size);
            firstBits = Arrays.copyOf(firstBits, 2 * size);
        }
        joiners.sort(ORDER);
        for (int i = joiners.size() - 1; i >= 0; i--) {
            Holding holding = joiners.get(i);
            int at = Keys.firstAbove(keys, 0, end, holding.key);
            move(at, end, i + 1);
            end = at;
            firstWords[at + i] = holding.nodes.size() == 1 ? holding.nodes.word(0) : ~holding.nodes.word(0);
            firstBits[at + i] = holding.nodes.bits(0);
            keys[at + i] = holding.key;
            holdings[at + i] = holding;
            holding.joinsAt = -1;
        }
        joiners.clear();
    }

    private void move(int from, int to, int distance) {
        System.arraycopy(keys, from, keys, from + distance, to - from);
        System.arraycopy(holdings, from, holdings, from + distance, to - from);
        System.arraycopy(firstWords, from, firstWords, from + distance, to - from);
        System.arraycopy(firstBits, from, firstBits, from + distance, to - from);
    }

    /** How many jobs have this key or a lower one, or {@code atLeast} if that is more. */
    int countUpTo(long key, int atLeast) {
        int count = size();
        // The answer is mostly near, so a short reach is tried before the whole.
        int near = atLeast + NEAR;
        return near < count && keys[near] > key
                ? Keys.firstAbove(keys, atLeast, near, key)
                : Keys.firstAbove(keys, atLeast, count, key);
    }

    public int size() {
        if (!settled) {
            settle();
        }
        return size;
    }

    /** How many jobs are expected to end by {@code time}, or {@code atLeast} if that is more. */
    public int countEndingBy(long time, int atLeast) {
        return countUpTo(lastKeyAt(time), atLeast);
    }

    /** The highest key that a job ending by {@code time} can have. */
    static long lastKeyAt(long time) {
        return Math.min(time, LAST_END) << PLACE_BITS | PLACE_MASK;
    }

    public long end(int rank) {
        return keys[rank] >>> PLACE_BITS;
    }

    public Job job(int rank) {
        return holdings[rank].job;
    }

    /** The first job from rank {@code from} on whose end frees anything on {@code nodes}; {@code to} if none before it. */
    public int nextFreeing(int from, int to, long[] nodes) {
        int[] words = firstWords;
        long[] bits = firstBits;
        for (int rank = from; rank < to; rank++) {
            int word = words[rank];
            if ((word < 0 || (nodes[word] & bits[rank]) != 0) && frees(rank, nodes)) {
                return rank;
            }
        }
        return to;
    }

    /** The last such job from rank {@code from} down to {@code downTo}, or -1. */
    public int previousFreeing(int from, int downTo, long[] nodes) {
        int[] words = firstWords;
        long[] bits = firstBits;
        for (int rank = from; rank >= downTo; rank--) {
            int word = words[rank];
            if ((word < 0 || (nodes[word] & bits[rank]) != 0) && frees(rank, nodes)) {
                return rank;
            }
        }
        return -1;
    }

    /** The nearest job from {@code rank} in the direction {@code step} that is no victim, or {@code limit} if that comes first. */
    public int skipVictims(int rank, int step, int limit) {
        int at = rank;
        while (hasVictims && at != limit && holdings[at].isAssumedGone()) {
            at += step;
        }
        return at;
    }

    private boolean frees(int rank, long[] nodes) {
        int word = firstWords[rank];
        boolean overlaps = word >= 0 || (nodes[~word] & firstBits[rank]) != 0 || holdings[rank].nodes.intersects(nodes);
        return overlaps && !(hasVictims && holdings[rank].isAssumedGone());
    }

    long key(int rank) {
        return rank < 0 ? NOTHING_RELEASED : keys[rank];
    }
}
