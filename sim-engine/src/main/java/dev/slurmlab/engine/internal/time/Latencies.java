package dev.slurmlab.engine.internal.time;

import java.util.SplittableRandom;

/** What is arbitrary in real Slurm, drawn from the seed. */
public final class Latencies {
    private static final int LAUNCH = 1;
    private static final int COMPLETION = 2;
    private static final int RUN = 3;

    private final long base;
    private final boolean completesSlowly;
    private final boolean pollsEarly;
    private final boolean passesLate;

    public Latencies(long seed) {
        base = new SplittableRandom(seed).nextLong();
        completesSlowly = uniform(0, RUN) < 0.4;
        pollsEarly = uniform(1, RUN) < 0.2;
        // An event that comes too late in its second for one check is mostly too late for the other.
        passesLate = uniform(2, RUN) < (pollsEarly ? 0.6 : 0.1);
    }

    /** The seconds that launching adds to the runs that begin in one second, so that jobs which start together end together. */
    public long ofLaunch(long time) {
        double uniform = uniform(time, LAUNCH);
        return uniform < 0.15 ? 0 : uniform < 0.7 ? 1 : 2;
    }

    /** The seconds until a job's nodes are free. That takes far less than one, so only in some runs does a pass ever come between. */
    public long ofCompleting(long job) {
        return completesSlowly && uniform(job, COMPLETION) < 0.5 ? 1 : 0;
    }

    /** Whether backfill's check, once a second, comes before that second's events, and so sees them a second late. */
    public boolean pollsEarly() {
        return pollsEarly;
    }

    /** Whether the main pass that an event asks for likewise falls in the next second. */
    public boolean passesLate() {
        return passesLate;
    }

    private double uniform(long key, int purpose) {
        return (draw(key, purpose) >>> 10) / 0x1p53;
    }

    long draw(long key, int purpose) {
        return new SplittableRandom(base + key * 1021 + purpose).nextLong() >>> 1;
    }
}
