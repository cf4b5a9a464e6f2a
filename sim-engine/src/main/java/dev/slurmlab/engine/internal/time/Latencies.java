package dev.slurmlab.engine.internal.time;

import java.util.SplittableRandom;

/** What is arbitrary in real Slurm, drawn from the seed. */
public final class Latencies {
    private final long base;

    public Latencies(long seed) {
        base = new SplittableRandom(seed).nextLong();
    }

    /** A delay from 0 to {@code most} seconds that depends only on the seed and the job, mostly short as recorded. */
    public long of(long job, int purpose, int most) {
        double uniform = (draw(job, purpose) >>> 10) / 0x1p53;
        return Math.round(most * 0.8 * uniform * uniform);
    }

    long draw(long key, int purpose) {
        return new SplittableRandom(base + key * 1021 + purpose).nextLong() >>> 1;
    }
}
