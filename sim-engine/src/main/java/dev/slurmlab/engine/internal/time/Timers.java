package dev.slurmlab.engine.internal.time;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** What is due when. */
public final class Timers {
    private final Clock clock;
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private long sequence;
    private int awaited;
    private int awaitedTooLate;

    public Timers(Clock clock) {
        this.clock = clock;
    }

    /** An action at a time. Ties go to the one that was set first. */
    public final class Timer implements Comparable<Timer> {
        private final long time;
        private final long order = sequence++;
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

        @Override
        public int compareTo(Timer other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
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
        timers.add(timer);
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
        Timer first = timers.peek();
        while (first != null && first.action == null) {
            timers.remove();
            first = timers.peek();
        }
        return first == null ? Times.NEVER : first.time;
    }

    public void fire() {
        while (next() <= clock.now()) {
            Timer timer = timers.remove();
            Runnable action = requireNonNull(timer.action);
            timer.cancel();
            action.run();
        }
    }
}
