package dev.slurmlab.analysis.internal.metrics;

/** Adds up the jobs of one group. */
final class Tally {
    /** Bounded slowdown counts a shorter job as this long, so that it cannot dominate the mean. */
    private static final double SLOWDOWN_BOUND_SECONDS = 10;

    private final Distribution waits;
    private long neverStarted;
    private double slowdowns;
    private double cpuSeconds;

    Tally(int exactLimit) {
        waits = new Distribution(exactLimit);
    }

    void addStarted(long wait, long runTime, double work) {
        waits.add(wait);
        slowdowns += Math.max(1, (wait + runTime) / Math.max((double) runTime, SLOWDOWN_BOUND_SECONDS));
        cpuSeconds += work;
    }

    void addNeverStarted(long jobs) {
        neverStarted += jobs;
    }

    Summary.Group toGroup(String name) {
        return new Summary.Group(
                name, waits.count(), neverStarted, waits.waits(), slowdowns / waits.count(), cpuSeconds);
    }
}
