package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;

/** Finds a run's window: a history's own, or else the time in which jobs arrive, which leaves out the drain at the end. */
final class ArrivalWindow {
    /** Jobs that bring so many times the work that the machine could do meanwhile came as one batch. */
    private static final int BATCH_LOAD = 10;

    /** A job counts if it was submitted then. */
    TimeSpan counted = new TimeSpan(Times.UNKNOWN, Times.NEVER);

    private long first = Times.NEVER;
    private long last = Times.UNKNOWN;
    private long runs;
    private double runSeconds;
    private double cpuSeconds;

    void submitted(long time) {
        first = Math.min(first, time);
        last = Math.max(last, time);
    }

    void ran(long seconds, long cpus) {
        runs++;
        runSeconds += (double) seconds;
        cpuSeconds += (double) seconds * cpus;
    }

    /** The window's end, unless more jobs come. */
    long end() {
        return counted.end() < Times.NEVER ? counted.end() : Math.max(counted.start(), last + 1);
    }

    /** Whether the jobs came so close together that the time of their arrival says nothing about the machine. */
    boolean isBatch(long cpus) {
        double seconds = (double) (end() - start());
        return counted.end() >= Times.NEVER
                && (runs == 0 || seconds < runSeconds / runs || (cpus > 0 && seconds * cpus * BATCH_LOAD < cpuSeconds));
    }

    /** The window, which lasts at least until {@code end} unless a history has fixed it. */
    TimeSpan window(long end) {
        if (first > last && counted.start() == Times.UNKNOWN) {
            return new TimeSpan(0, 0);
        }
        return new TimeSpan(start(), counted.end() < Times.NEVER ? end() : Math.max(end(), end));
    }

    private long start() {
        return counted.start() == Times.UNKNOWN ? first : counted.start();
    }
}
