package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.plugin.SchedulerContext;

/**
 * Tells when it cannot matter what a plan stamps as updated. A stamp earns the next cycle; a PLANNED mark also
 * earns the one after, since clearing it stamps again. But both may be sure to come anyway.
 */
final class SureCycles {
    private final SchedulerContext context;
    private final ControllerSpeed speed;
    private long next;
    private boolean secondIsSure;

    SureCycles(SchedulerContext context, ControllerSpeed speed) {
        this.context = context;
        this.speed = speed;
    }

    void begin(int queueLength) {
        next = context.now() + speed.period(queueLength);
        // The next queue is unknown, and an empty one has the shortest period.
        secondIsSure = context.shortcuts().isSureOfUpdate(next, next + speed.period(0));
    }

    /** It may turn true in the course of a cycle, since a start is an update. */
    boolean bothFollow() {
        return secondIsSure && context.shortcuts().isSureOfUpdate(context.now(), next);
    }
}
