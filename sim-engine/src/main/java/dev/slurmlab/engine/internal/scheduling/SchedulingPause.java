package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.engine.internal.running.CompleteWait;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Clock;

/** Holds the schedulers back: before a warm start, and under CompleteWait. */
public record SchedulingPause(Clock clock, Bounds bounds, CompleteWait completeWait) {
    public boolean allowsScheduling() {
        return !bounds.isWarming(clock.now()) && !completeWait.isWaiting();
    }

    /** Whether cycles can be held back again once they have begun. */
    public boolean mayRecur() {
        return completeWait.isOn();
    }

    /** Whether a history may yet place jobs in this second. */
    boolean awaitsPlacements() {
        return clock.now() <= bounds.warmUntil();
    }

    /** reduce_completing_frag lets the main pass go on in other partitions. */
    boolean allowsMainPass() {
        return !bounds.isWarming(clock.now()) && !completeWait.stopsMainPass();
    }
}
