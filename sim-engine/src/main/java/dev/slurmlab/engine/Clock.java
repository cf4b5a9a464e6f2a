package dev.slurmlab.engine;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Virtual time: the timers, the controller's periodic checks, and the signals that let passes be skipped. */
final class Clock {
    /** Where event time 0 falls if nothing says otherwise: a Monday morning, 2025-03-03T08:00:00 UTC. */
    private static final long DEFAULT_ORIGIN = 1_740_988_800L;

    private static final long TIME_LIMIT_CHECK = 30;
    private static final int LONGEST_DEFAULT_PERIOD = 300;

    final long origin;
    final long began;

    private final long base;
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private long now;
    private long sequence;
    private int awaited;
    private int awaitedTooLate;
    private long version;
    private long lastActivity;
    private long horizon = Times.NEVER;

    /** An action at a time. Ties go to the one that was set first. */
    final class Timer implements Comparable<Timer> {
        private final long time;
        private final long order = sequence++;
        private final boolean keepsRunGoing;
        private @Nullable Runnable action;

        private Timer(long time, boolean keepsRunGoing, Runnable action) {
            this.time = time;
            this.keepsRunGoing = keepsRunGoing;
            this.action = action;
        }

        void cancel() {
            if (action != null && keepsRunGoing) {
                await(time, -1);
            }
            action = null;
        }

        @Override
        public int compareTo(Timer other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    Clock(Site site, OptionalLong traceOrigin, long firstEvent, long seed) {
        base = new SplittableRandom(seed).nextLong();
        long start = moment(site, "TimeStart");
        OptionalLong lead = site.settings().get("SecondsBeforeFirstJob").stream()
                .mapToLong(Clock::seconds)
                .findAny();
        origin = start != Times.UNKNOWN ? start + lead.orElse(0) : traceOrigin.orElse(DEFAULT_ORIGIN);
        // Every timer counts from the controller's start, so a random lead gives each a random phase.
        long early = start != Times.UNKNOWN ? lead.orElse(0) : lead.orElse(1 + draw(0, 0) % LONGEST_DEFAULT_PERIOD);
        long offset = site.settings().get("TimerOffset").map(Clock::seconds).orElse(0L);
        began = Math.max(0, origin + Math.min(0, firstEvent) - early - offset);
        now = began;
        lastActivity = began;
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

    private static long seconds(Setting setting) {
        double seconds = setting.asDouble();
        if (seconds < 0 || seconds > 1e11) {
            throw setting.invalid("is out of range", "write a number of seconds from 0 up");
        }
        return (long) seconds;
    }

    long now() {
        return now;
    }

    void advanceTo(long time) {
        now = time;
    }

    /** Sets a timer that the run waits for. */
    Timer at(long time, Runnable action) {
        await(Math.max(time, now), 1);
        return add(new Timer(Math.max(time, now), true, action));
    }

    /** Sets a timer that does not keep the run going. */
    Timer inBackground(long time, Runnable action) {
        return add(new Timer(Math.max(time, now), false, action));
    }

    private Timer add(Timer timer) {
        timers.add(timer);
        return timer;
    }

    private void await(long time, int change) {
        awaited += change;
        awaitedTooLate += time > SpanLimit.after(began) ? change : 0;
    }

    boolean isAwaitingTimers() {
        return awaited > 0;
    }

    /** Whether the run waits for timers, and all of them lie past the {@link SpanLimit}. */
    boolean awaitsOnlyTooLate() {
        return awaited > 0 && awaited == awaitedTooLate;
    }

    long nextTimer() {
        Timer first = timers.peek();
        while (first != null && first.action == null) {
            timers.remove();
            first = timers.peek();
        }
        return first == null ? Times.NEVER : first.time;
    }

    void fireTimers() {
        while (nextTimer() <= now) {
            Timer timer = timers.remove();
            Runnable action = requireNonNull(timer.action);
            timer.cancel();
            action.run();
        }
    }

    /** The first tick at or after {@code time} of a timer that began with the controller. */
    long tickFrom(long time, long period) {
        return time >= Times.NEVER ? Times.NEVER : time + Math.floorMod(began - time, period);
    }

    /** The first check of time limits at or after {@code time}. */
    long checkFrom(long time) {
        return tickFrom(Math.max(time, now), TIME_LIMIT_CHECK);
    }

    /** A delay from 0 to {@code most} seconds that depends only on the seed and the job, mostly short as recorded. */
    long latency(long job, int purpose, int most) {
        double uniform = (draw(job, purpose) >>> 10) / 0x1p53;
        return Math.round(most * 0.8 * uniform * uniform);
    }

    private long draw(long key, int purpose) {
        return new SplittableRandom(base + key * 1021 + purpose).nextLong() >>> 1;
    }

    /** Notes that something a scheduler can see has changed. */
    void changed() {
        version++;
    }

    /** Notes that a job or the workload did something, so that the run lasts at least until now. */
    void active() {
        lastActivity = now;
        version++;
    }

    long lastActivity() {
        return lastActivity;
    }

    long version() {
        return version;
    }

    /** Begins a pass or cycle, which collects the first moment at which time alone would change one of its answers. */
    void resetHorizon() {
        horizon = Times.NEVER;
    }

    void answerExpires(long time) {
        horizon = Math.min(horizon, time);
    }

    long horizon() {
        return horizon;
    }
}
