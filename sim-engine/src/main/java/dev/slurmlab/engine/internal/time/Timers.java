package dev.slurmlab.engine.internal.time;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** What is due when. */
public final class Timers {
    private final Clock clock;
    /** A large cluster has many timers in each second, so only the seconds are kept in order. */
    private final PriorityQueue<Second> seconds = new PriorityQueue<>();

    private final Map<Long, Second> byTime = new HashMap<>();
    private int awaited;
    private int awaitedTooLate;

    public Timers(Clock clock) {
        this.clock = clock;
    }

    /** An action at a time. Ties go to the one that was set first. */
    public final class Timer {
        private final long time;
        private @Nullable Timer next;
        private final boolean keepsRunGoing;
        private @Nullable Runnable action;

        private Timer(long time, boolean keepsRunGoing, Runnable action) {
            this.time = time;
            this.keepsRunGoing = keepsRunGoing;
            this.action = action;
        }

        public void cancel() {
            if (action != null && keepsRunGoing) {
                await(time, -1);
            }
            action = null;
        }
    }

    /** The timers of one second, linked in the order of their setting. */
    private static final class Second implements Comparable<Second> {
        final long time;

        @Nullable
        Timer first;

        Timer last;

        Second(Timer timer) {
            time = timer.time;
            first = timer;
            last = timer;
        }

        void add(Timer timer) {
            last.next = timer;
            last = timer;
            first = first == null ? timer : first;
        }

        @Override
        public int compareTo(Second other) {
            return Long.compare(time, other.time);
        }
    }

    /** Sets a timer that the run waits for. */
    public Timer at(long time, Runnable action) {
        await(Math.max(time, clock.now()), 1);
        return add(new Timer(Math.max(time, clock.now()), true, action));
    }

    /** Sets a timer that does not keep the run going. */
    public Timer inBackground(long time, Runnable action) {
        return add(new Timer(Math.max(time, clock.now()), false, action));
    }

    private Timer add(Timer timer) {
        Second second = seconds.peek();
        second = second != null && second.time == timer.time ? second : byTime.get(timer.time);
        if (second == null) {
            second = new Second(timer);
            byTime.put(timer.time, second);
            seconds.add(second);
        } else {
            second.add(timer);
        }
        return timer;
    }

    private void await(long time, int change) {
        awaited += change;
        awaitedTooLate += time > clock.lastMoment() ? change : 0;
    }

    public boolean anyAwaited() {
        return awaited > 0;
    }

    /** Whether the run waits for timers, and all of them lie past the clock's last moment. */
    public boolean awaitsOnlyTooLate() {
        return awaited > 0 && awaited == awaitedTooLate;
    }

    public long next() {
        Timer first = first();
        return first == null ? Times.NEVER : first.time;
    }

    public void fire() {
        for (Timer timer = first(); timer != null && timer.time <= clock.now(); timer = first()) {
            Runnable action = requireNonNull(timer.action);
            timer.cancel();
            action.run();
        }
    }

    /** Drops those that are cancelled or done. */
    private @Nullable Timer first() {
        for (Second second = seconds.peek(); second != null; second = seconds.peek()) {
            for (Timer timer = second.first; timer != null; timer = second.first) {
                if (timer.action != null) {
                    return timer;
                }
                second.first = timer.next;
                timer.next = null;
            }
            byTime.remove(seconds.remove().time);
        }
        return null;
    }
}
