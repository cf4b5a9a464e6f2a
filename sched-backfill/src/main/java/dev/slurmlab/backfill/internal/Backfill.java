package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Shortcuts;
import java.util.List;

/**
 * When cycles run, as in Slurm's {@code backfill_agent}: bf_interval after the last, but only once something has been
 * stamped as updated in or after that one's second. A plan mostly stamps something itself, so under backlog cycles tend to
 * be periodic. Those known to be fruitless are then skipped without losing the phase.
 */
final class Backfill implements Shortcuts.Skipping {
    private final SchedulerContext context;
    private final Shortcuts shortcuts;
    private final Cycle cycle;
    private final ControllerSpeed speed;

    /** The last cycle's length and bf_interval. Cycles are skipped only while the queue, and so this, stays the same. */
    private long period;

    private long lastCycle;

    /**
     * Whether the last cycle's plan earned the next, as will each cycle that repeats it. This and {@link #marked}
     * stay false where {@link SureCycles} made them moot.
     */
    private boolean periodic;

    /** Whether it left nodes marked PLANNED, and whether it cleared such marks. */
    private boolean marked;

    private boolean cleared;

    /** Cycles would repeat the last one that was planned while the count of changes is this, until {@link #repeatsUntil}. */
    private long version = -1;

    private long repeatsUntil;

    Backfill(SchedulerContext context, Parameters parameters, ControllerSpeed speed) {
        this.context = context;
        shortcuts = context.shortcuts();
        cycle = new Cycle(context, parameters, speed);
        this.speed = speed;
        period = speed.period(0);
        lastCycle = context.now();
    }

    @Override
    public long cycle() {
        long now = context.now();
        long due = periodic || cleared ? now : context.updatedAt(lastCycle);
        if (due > now) {
            return due;
        }
        List<QueueEntry> queue = context.queue();
        lastCycle = now;
        period = speed.period(queue.size());
        speed.noteQueue(queue.size());
        cleared = marked;
        if (queue.isEmpty()) {
            periodic = false;
            marked = false;
        } else if (!repeats(now)) {
            version = shortcuts.changes();
            long sameUntil = cycle.run(queue);
            repeatsUntil = Math.min(sameUntil, shortcuts.stableUntil());
            periodic = cycle.stampedAny();
            marked = cycle.markedNodes();
        }
        return periodicFrom(periodic && repeats(now) ? repeatsUntil : now);
    }

    private boolean repeats(long now) {
        return !Cycle.inFull(context) && version == shortcuts.changes() && now < repeatsUntil;
    }

    @Override
    public long changed(long now) {
        return periodic ? periodicFrom(now) : Math.max(now, lastCycle + period);
    }

    @Override
    public long stopSkipping(long now, long nextCycle) {
        return periodic ? Math.min(nextCycle, periodicFrom(now + 1)) : nextCycle;
    }

    private long periodicFrom(long time) {
        long earliest = Math.max(time, lastCycle + period);
        return earliest >= Times.NEVER ? Times.NEVER : earliest + Math.floorMod(lastCycle - earliest, period);
    }
}
