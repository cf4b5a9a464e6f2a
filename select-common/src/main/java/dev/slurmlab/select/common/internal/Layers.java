package dev.slurmlab.select.common.internal;

import java.util.Arrays;

/** Stacks the jobs that share one node's cores: in order of start, each goes into the first layer that has room. */
final class Layers {
    private long[] sequences = new long[8];
    private int[] cores = new int[8];
    private int[] used = new int[8];
    private int jobs;

    void clear() {
        jobs = 0;
    }

    void add(long sequence, int count) {
        if (jobs == cores.length) {
            sequences = Arrays.copyOf(sequences, 2 * jobs);
            cores = Arrays.copyOf(cores, 2 * jobs);
            used = new int[2 * jobs];
        }
        int at = jobs++;
        for (; at > 0 && sequences[at - 1] > sequence; at--) {
            sequences[at] = sequences[at - 1];
            cores[at] = cores[at - 1];
        }
        sequences[at] = sequence;
        cores[at] = count;
    }

    /** The cores in use in the emptiest of the first {@code depth} layers. */
    int emptiest(int depth, int capacity) {
        if (jobs < depth) {
            return 0;
        }
        Arrays.fill(used, 0, depth, 0);
        for (int job = 0; job < jobs; job++) {
            int layer = 0;
            while (layer < depth - 1 && used[layer] + cores[job] > capacity) {
                layer++;
            }
            used[layer] += cores[job];
        }
        int least = used[0];
        for (int layer = 1; layer < depth; layer++) {
            least = Math.min(least, used[layer]);
        }
        return least;
    }
}
