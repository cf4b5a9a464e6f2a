package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.engine.internal.jobs.Purges;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;

/** What Slurm's {@code _more_work} asks: whether anything has been stamped as updated, which keeps backfill awake. */
public final class UpdateStamps {
    private final Clock clock;
    private final long lag;
    private final Changes changes;
    private final Reservations reservations;
    private final Priorities priorities;
    private final MainPass mainPass;
    private final Purges purges;

    public UpdateStamps(
            Clock clock,
            Latencies latencies,
            Changes changes,
            Reservations reservations,
            Priorities priorities,
            MainPass mainPass,
            Purges purges) {
        this.purges = purges;
        this.clock = clock;
        lag = latencies.pollsEarly() ? 1 : 0;
        this.changes = changes;
        this.reservations = reservations;
        this.priorities = priorities;
        this.mainPass = mainPass;
    }

    /** Whether a stamp in this span is certain. A purge is, from the moment that its job has ended. */
    public boolean isSure(long from, long to) {
        return changes.lastStamp(clock.now()) >= from || purges.anyWithin(from, to);
    }

    /** As {@link SchedulerContext#updatedAt}. */
    public long since(long time) {
        long now = clock.now();
        // While a reservation is active, set_node_maint_mode stamps its nodes every few seconds.
        if (Math.max(changes.lastStamp(now - lag), purges.latest(now - lag)) >= time
                || !reservations.overlapping(now, 1).isEmpty()) {
            return now;
        }
        return changes.lastStamp(now) >= time
                ? now + 1
                : Math.max(now + 1, Math.min(purges.next(), Math.min(mainPass.nextStamp(), priorities.nextStamp())));
    }
}
