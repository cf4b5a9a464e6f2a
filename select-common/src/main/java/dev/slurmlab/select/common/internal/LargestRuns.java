package dev.slurmlab.select.common.internal;

/** Runs of nodes in a heap: most CPUs first, and of equals the lowest. */
final class LargestRuns {
    private static final int RUN_BITS = 24;
    private static final int RUN_MASK = (1 << RUN_BITS) - 1;

    /** Each item has a run's CPUs above its inverted number, so that the largest item is the run that comes first. */
    private final long[] heap;

    private int size;

    LargestRuns(int most) {
        heap = new long[most];
    }

    void fill(long[] cpus, int runs) {
        size = runs;
        for (int run = 0; run < runs; run++) {
            heap[run] = cpus[run] << RUN_BITS | (RUN_MASK - run);
        }
        for (int at = size / 2 - 1; at >= 0; at--) {
            sink(at, heap[at]);
        }
    }

    int first() {
        return RUN_MASK - (int) (heap[0] & RUN_MASK);
    }

    void removeFirst() {
        size--;
        sink(0, heap[size]);
    }

    private void sink(int from, long item) {
        int at = from;
        for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size) {
                // Adds the sign bit of the difference, and so moves to the larger child.
                child += (int) ((heap[child] - heap[child + 1]) >>> 63);
            }
            if (heap[child] <= item) {
                break;
            }
            heap[at] = heap[child];
            at = child;
        }
        heap[at] = item;
    }
}
