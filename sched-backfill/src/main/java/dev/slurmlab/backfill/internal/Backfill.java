package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Shortcuts;
import java.util.List;

/**
 * When cycles run, as in Slurm's {@code backfill_agent}. Under backlog they are periodic, and those known to be fruitless are skipped without losing the
 * phase. With an empty queue, backfill sleeps until something changes.
 */
final class Backfill implements Shortcuts.Skipping {
    private final SchedulerContext context;
    private final Shortcuts shortcuts;
    private final Cycle cycle;
    private final ControllerSpeed speed;
    private final long interval;
    /** The last cycle's length and bf_interval. Cycles are skipped only while the queue, and so this, stays the same. */
    private long period;

    private long lastCycle;
    private boolean backlog;

    Backfill(SchedulerContext context, Parameters parameters, ControllerSpeed speed) {
        this.context = context;
        shortcuts = context.shortcuts();
        cycle = new Cycle(context, parameters, speed);
        this.speed = speed;
        interval = parameters.interval;
        period = interval;
        lastCycle = context.now();
    }

    @Override
    public long cycle() {
        List<QueueEntry> queue = context.queue();
        lastCycle = context.now();
        period = interval + speed.length(queue.size());
        speed.noteQueue(queue.size());
        backlog = !queue.isEmpty();
        if (!backlog) {
            return Times.NEVER;
        }
        long version = shortcuts.changes();
        long repeatsUntil = cycle.run(queue);
        boolean skips = !Cycle.inFull(context) && version == shortcuts.changes();
        return periodicFrom(skips ? Math.min(repeatsUntil, shortcuts.stableUntil()) : lastCycle);
    }

    @Override
    public long changed(long now) {
        return backlog ? periodicFrom(now) : Math.max(now, lastCycle + period);
    }

    @Override
    public long stopSkipping(long now, long nextCycle) {
        return backlog ? Math.min(nextCycle, periodicFrom(now + 1)) : nextCycle;
    }

    private long periodicFrom(long time) {
        long earliest = Math.max(time, lastCycle + period);
        return earliest >= Times.NEVER ? Times.NEVER : earliest + Math.floorMod(lastCycle - earliest, period);
    }
}
