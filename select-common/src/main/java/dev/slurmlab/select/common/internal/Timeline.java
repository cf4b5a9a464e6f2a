package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Job;
import java.util.Arrays;

/**
 * The running jobs in the order in which will-run releases them. A job's <i>rank</i> is its position now. Its
 * <i>key</i>, made of its expected end and id, sorts alike but does not move as other jobs come and go.
 */
public final class Timeline {
    /** Below every key: the present. */
    static final long NOTHING_RELEASED = 0;

    private static final int ID_BITS = 28;
    private static final long ID_MASK = (1L << ID_BITS) - 1;
    private static final long LAST_END = (Long.MAX_VALUE >> ID_BITS) - 1;

    private long[] keys = new long[16];
    private Holding[] holdings = new Holding[16];

    /** Each job's first bitmap word, which for most is the only one; its index is complemented if there are more. */
    private int[] firstWords = new int[16];

    private long[] firstBits = new long[16];
    private int size;

    boolean hasVictims;

    Timeline() {}

    static long keyOf(Job job) {
        return Math.max(1, Math.min(job.expectedEnd(), LAST_END)) << ID_BITS | (job.id() & ID_MASK);
    }

    void add(Holding holding) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
            holdings = Arrays.copyOf(holdings, 2 * size);
            firstWords = Arrays.copyOf(firstWords, 2 * size);
            firstBits = Arrays.copyOf(firstBits, 2 * size);
        }
        int rank = countUpTo(holding.key, 0);
        move(rank, rank + 1);
        firstWords[rank] = holding.nodes.size() == 1 ? holding.nodes.word(0) : ~holding.nodes.word(0);
        firstBits[rank] = holding.nodes.bits(0);
        keys[rank] = holding.key;
        holdings[rank] = holding;
        size++;
    }

    void remove(Holding holding) {
        int rank = countUpTo(holding.key, 0) - 1;
        while (holdings[rank] != holding) {
            rank--;
        }
        move(rank + 1, rank);
        size--;
    }

    private void move(int from, int to) {
        System.arraycopy(keys, from, keys, to, size - from);
        System.arraycopy(holdings, from, holdings, to, size - from);
        System.arraycopy(firstWords, from, firstWords, to, size - from);
        System.arraycopy(firstBits, from, firstBits, to, size - from);
    }

    private int countUpTo(long key, int atLeast) {
        int low = atLeast;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (keys[middle] <= key) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public int size() {
        return size;
    }

    /** How many jobs are expected to end by {@code time}, or {@code atLeast} if that is more. */
    public int countEndingBy(long time, int atLeast) {
        return countUpTo(Math.min(time, LAST_END) << ID_BITS | ID_MASK, atLeast);
    }

    public long end(int rank) {
        return keys[rank] >>> ID_BITS;
    }

    public Job job(int rank) {
        return holdings[rank].job;
    }

    /** Whether the end of this job frees anything on {@code nodes}. */
    public boolean frees(int rank, long[] nodes) {
        int word = firstWords[rank];
        boolean overlaps = word >= 0
                ? (nodes[word] & firstBits[rank]) != 0
                : (nodes[~word] & firstBits[rank]) != 0 || holdings[rank].nodes.intersects(nodes);
        return overlaps && !(hasVictims && holdings[rank].isSupposedGone());
    }

    long key(int rank) {
        return rank < 0 ? NOTHING_RELEASED : keys[rank];
    }
}
