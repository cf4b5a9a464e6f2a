package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;

/**
 * Whether and when there are main passes.
 *
 * @param interval sched_interval; {@link Times#NEVER} if no timer brings a pass
 * @param atEveryEvent whether each change brings a full pass at once, as in a textbook
 * @param schedulerAlone whether the scheduler plugin decides every start
 */
public record PassRules(long interval, boolean atEveryEvent, boolean schedulerAlone) {
    /** Whether nothing but an event brings a decision, by design. */
    public boolean eventsOnly() {
        return atEveryEvent || schedulerAlone;
    }

    public static PassRules of(Site site, boolean schedulerAlone) {
        long seconds = site.settings()
                .options("SchedulerParameters")
                .number("sched_interval", SlurmDefaults.SCHED_INTERVAL, -1, Integer.MAX_VALUE);
        boolean off = seconds < 0 || schedulerAlone;
        return new PassRules(
                off || site.isTextbook() ? Times.NEVER : Math.max(1, seconds),
                !off && site.isTextbook(),
                schedulerAlone);
    }
}
