package dev.slurmlab.engine.internal.time;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import java.util.Optional;
import java.util.OptionalLong;

/** Virtual time, and the ticks of the controller's periodic checks. */
public final class Clock {
    /** Usage decays period by period, so even idle time has a price. */
    public static final int MOST_YEARS = 100;

    private static final long TIME_LIMIT_CHECK = 30;
    private static final int LONGEST_DEFAULT_PERIOD = 300;

    public final long origin;
    public final long began;
    private final long checkPeriod;
    private long now;

    public Clock(Site site, OptionalLong traceOrigin, long firstEvent, Latencies latencies) {
        long start = Bounds.moment(site, "TimeStart");
        Optional<Long> lead = site.settings().get("SecondsBeforeFirstJob").map(Bounds::seconds);
        origin = start != Times.UNKNOWN ? start + lead.orElse(0L) : traceOrigin.orElse(Bounds.DEFAULT_ORIGIN);
        // Every timer counts from the controller's start, so a random lead gives each a random phase.
        long early = lead.orElse(start != Times.UNKNOWN ? 0 : 1 + latencies.draw(0, 0) % LONGEST_DEFAULT_PERIOD);
        long offset = site.settings().get("TimerOffset").map(Bounds::seconds).orElse(0L);
        began = Math.max(0, origin + Math.min(0, firstEvent) - early - offset);
        checkPeriod = site.isTextbook() ? 1 : TIME_LIMIT_CHECK;
        now = began;
    }

    public long now() {
        return now;
    }

    public void advanceTo(long time) {
        now = time;
    }

    /** No run may go on past this. */
    public long lastMoment() {
        return began + MOST_YEARS * Durations.YEAR;
    }

    /** The first tick at or after {@code time} of a timer that began with the controller.*/
    public long tickFrom(long time, long period) {
        return time >= Times.NEVER ? Times.NEVER : time + Math.floorMod(began - time, period);
    }

    /** The first check of time limits, Slurm's {@code job_time_limit}, at or after {@code time}. */
    public long checkFrom(long time) {
        return tickFrom(Math.max(time, now), checkPeriod);
    }
}
