package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.Times;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;

/** The ticks at which Slurm's {@code purge_old_job} finds a job past MinJobAge. Each counts as an update, and so wakes backfill. */
public final class Purges {
    private static final long LONGEST_PERIOD = 60;

    private final Clock clock;
    private final long minJobAge;
    private final Deque<Long> due = new ArrayDeque<>();
    private long latest = Times.UNKNOWN;

    Purges(Clock clock, long minJobAge) {
        this.clock = clock;
        this.minJobAge = minJobAge;
    }

    void jobEnded() {
        if (minJobAge > 0 && (due.isEmpty() || due.getLast() < clock.now() + minJobAge)) {
            due.add(clock.tickFrom(clock.now() + minJobAge, Math.min(LONGEST_PERIOD, minJobAge)));
            dropPast();
        }
    }

    /** The latest up to {@code time}, which is this second or the one before. */
    public long latest(long time) {
        dropPast();
        return !due.isEmpty() && due.getFirst() <= time ? due.getFirst() : latest;
    }

    /** Whether one is already due from {@code from} on, which is not past, and before {@code to}. */
    public boolean anyWithin(long from, long to) {
        for (long tick : due) {
            if (tick >= from) {
                return tick < to;
            }
        }
        return false;
    }

    /** The first from this second on. */
    public long next() {
        dropPast();
        return due.isEmpty() ? Times.NEVER : due.getFirst();
    }

    private void dropPast() {
        while (!due.isEmpty() && due.getFirst() < clock.now()) {
            latest = due.removeFirst();
        }
    }
}
