package dev.slurmlab.engine.internal.time;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import java.util.Optional;

/**
 * When a run schedules, counts and stops: a history's window, narrowed by {@code WarmStart} and {@code TimeStop}.
 *
 * @param usageTime the moment that the associations' initial usage describes, or {@link Times#UNKNOWN}
 * @param warmUntil when scheduling begins, or {@link Times#UNKNOWN} if it does at once
 * @param stop the last moment, or {@link Times#NEVER}
 * @param isHistory whether the workload has a window
 */
public record Bounds(long usageTime, long warmUntil, long stop, Optional<TimeSpan> counted, boolean isHistory) {
    /** Where event time 0 falls if nothing says otherwise: a Monday morning, 2025-03-03T08:00:00 UTC. */
    static final long DEFAULT_ORIGIN = 1_740_988_800L;

    public static Bounds of(Site site, Optional<Window> history) {
        long warm = moment(site, "WarmStart");
        long written = moment(site, "TimeStop");
        long stop = written == Times.UNKNOWN ? Times.NEVER : written;
        if (history.isEmpty()) {
            Optional<TimeSpan> counted =
                    warm == Times.UNKNOWN ? Optional.empty() : Optional.of(new TimeSpan(warm, Math.max(warm, stop)));
            return new Bounds(warm, warm, stop, counted, false);
        }
        Window window = history.get().narrowed(warm, stop);
        return new Bounds(
                window.since(), window.from(), Math.min(stop, window.stop()), Optional.of(window.counted()), true);
    }

    /** Whether jobs still start as recorded, and nothing is scheduled. */
    public boolean isWarming(long now) {
        return now < warmUntil;
    }

    /** Reads a key of sim.conf that holds a time; the UB simulator writes 0 or 1 for none. */
    static long moment(Site site, String key) {
        Setting setting = site.settings().get(key).orElse(null);
        if (setting == null) {
            return Times.UNKNOWN;
        }
        long time = setting.value().matches("[\\d.]+")
                ? seconds(setting)
                : setting.parse(text -> Times.parsePast(text, DEFAULT_ORIGIN, site.zone()));
        return time <= 1 ? Times.UNKNOWN : time;
    }

    static long seconds(Setting setting) {
        double seconds = setting.asDouble();
        if (seconds < 0 || seconds > 1e11) {
            throw setting.invalid("is out of range", "write a number of seconds from 0 up");
        }
        return (long) seconds;
    }
}
