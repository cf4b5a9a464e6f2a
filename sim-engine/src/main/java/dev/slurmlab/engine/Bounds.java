package dev.slurmlab.engine;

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
record Bounds(long usageTime, long warmUntil, long stop, Optional<TimeSpan> counted, boolean isHistory) {
    static Bounds of(Site site, Optional<Window> history) {
        long warm = Clock.moment(site, "WarmStart");
        long written = Clock.moment(site, "TimeStop");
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
}
