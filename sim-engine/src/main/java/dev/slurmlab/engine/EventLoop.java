package dev.slurmlab.engine;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.commands.Commands;
import dev.slurmlab.engine.internal.jobs.ArrayTasks;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.scheduling.MainPass;
import dev.slurmlab.engine.internal.scheduling.SchedulingPause;
import dev.slurmlab.engine.internal.scheduling.WarmStart;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Advances the clock. Within a second the order is always the same, so skipping a fruitless pass cannot disturb it:
 * timers, the workload's events, the priority refresh, the main pass, and then the scheduler plugin.
 */
final class EventLoop {

    private final Site site;
    private final Warnings warnings;
    private final RunListener listener;
    private final Timers timers;
    private final Changes changes;
    private final Horizon horizon;
    private final Effort effort;
    private final Bounds bounds;
    private final Priorities priorities;
    private final Admission admission;
    private final SchedulingPause pause;
    private final WarmStart warmStart;
    private final MainPass mainPass;
    private final Commands commands;
    private final Scheduler scheduler;
    private final SpanLimit spanLimit;
    private final RunEnd runEnd;
    private final Clock clock;
    private final String schedulerName;
    private final Iterator<WorkloadEvent> events;
    private final long stopTime;

    /** Gives each event as this controller plays it, or null for another's. */
    Function<WorkloadEvent, @Nullable WorkloadEvent> router = event -> event;

    private @Nullable WorkloadEvent next;

    private long nextCycle = Times.NEVER;
    private long versionSeen = -1;

    private boolean begun;
    private boolean over;

    EventLoop(
            Clock clock,
            String schedulerName,
            Iterator<WorkloadEvent> events,
            Site site,
            Warnings warnings,
            RunListener listener,
            Timers timers,
            Changes changes,
            Horizon horizon,
            Effort effort,
            Bounds bounds,
            Priorities priorities,
            Admission admission,
            SchedulingPause pause,
            WarmStart warmStart,
            MainPass mainPass,
            Commands commands,
            Scheduler scheduler,
            SpanLimit spanLimit,
            RunEnd runEnd) {
        this.site = site;
        this.warnings = warnings;
        this.listener = listener;
        this.timers = timers;
        this.changes = changes;
        this.horizon = horizon;
        this.effort = effort;
        this.bounds = bounds;
        this.priorities = priorities;
        this.admission = admission;
        this.pause = pause;
        this.warmStart = warmStart;
        this.mainPass = mainPass;
        this.commands = commands;
        this.scheduler = scheduler;
        this.spanLimit = spanLimit;
        this.runEnd = runEnd;
        this.schedulerName = schedulerName;
        this.events = events;
        this.clock = clock;
        stopTime = Math.max(bounds.stop(), clock.began);
        next = events.hasNext() ? events.next() : null;
        for (AdminCommand command : site.commands()) {
            timers.inBackground(command.time(), () -> commands.execute(command, true));
        }
    }

    /** Returns whether the run goes on. */
    boolean runUntil(long pause) {
        begin();
        if (effort.pauseWanted) {
            // What was started meanwhile is the scheduler's own doing.
            effort.pauseWanted = false;
            versionSeen = changes.count();
        }
        while (!over) {
            long time = nextTime();
            long last = Math.min(stopTime, next != null ? Times.NEVER : runEnd.lastUsefulTime(time));
            if (pause < Math.min(time, last)) {
                pauseAt(pause);
                return true;
            }
            if (time > last || time >= Times.NEVER) {
                long end = end();
                spanLimit.check(end, end, next);
                finish(end);
            } else {
                spanLimit.check(time, stopTime, next);
                step(time);
                if (effort.pauseWanted) {
                    return true;
                }
            }
        }
        return false;
    }

    void begin() {
        if (!begun) {
            begun = true;
            listener.began(site, clock.began);
            bounds.counted().ifPresent(listener::window);
        }
    }

    /** When the next thing happens that keeps the run going; {@link Times#NEVER} if it could end. */
    long upcoming() {
        long time = nextTime();
        return time > Math.min(stopTime, next != null ? Times.NEVER : runEnd.lastUsefulTime(time)) ? Times.NEVER : time;
    }

    /** Does all that is due by then, and does not end: another controller is still at work. */
    void keepUpTo(long time) {
        for (long due = nextTime(); due <= Math.min(time, stopTime); due = nextTime()) {
            spanLimit.check(due, stopTime, next);
            step(due);
        }
    }

    void pauseAt(long time) {
        if (time >= clock.now()) {
            clock.advanceTo(time);
            mainPass.skipTo(time);
        }
    }

    /** When the run would end, once nothing is {@link #upcoming}. */
    long end() {
        boolean cutOff = stopTime != Times.NEVER && (next != null || runEnd.lastUsefulTime(nextTime()) >= stopTime);
        return cutOff ? stopTime : changes.lastActivity();
    }

    void setEffort(boolean exhaustive, boolean diagnostics) {
        boolean skipped = !effort.passesInFull();
        effort.exhaustive = exhaustive;
        effort.diagnostics = diagnostics;
        if (skipped && effort.passesInFull() && begun && !over && scheduler instanceof Shortcuts.Skipping skipping) {
            nextCycle = skipping.stopSkipping(clock.now(), nextCycle);
        }
    }

    private long nextTime() {
        long time = Math.min(timers.next(), next == null ? Times.NEVER : clock.origin + next.time());
        time = Math.min(time, Math.min(priorities.nextRefresh(), mainPass.nextTime()));
        // A cycle that is being held back runs when the timer that frees it fires.
        boolean heldBack = nextCycle <= clock.now() && !pause.allowsScheduling();
        return Math.max(clock.now(), heldBack ? time : Math.min(time, nextCycle));
    }

    private void step(long now) {
        mainPass.stampSkipped(now - 1);
        clock.advanceTo(now);
        timers.fire();
        while (next != null && clock.origin + next.time() <= now) {
            WorkloadEvent event = router.apply(take());
            if (event != null) {
                play(event);
                timers.fire();
            }
        }
        warmStart.placeDue();
        if (priorities.nextRefresh() <= now) {
            priorities.refresh();
        }
        mainPass.runIfDue();
        if (versionSeen != changes.count()) {
            nextCycle = scheduler.changed(now);
        }
        if (nextCycle <= now && pause.allowsScheduling()) {
            horizon.reset();
            if (effort.diagnostics) {
                listener.cycleBegins(now);
            }
            nextCycle = scheduler.cycle();
            if (nextCycle <= now) {
                throw new PluginException(
                        schedulerName,
                        "asked for another cycle without letting time advance; cycle() must return a later time");
            }
        }
        versionSeen = changes.count();
    }

    private void play(WorkloadEvent event) {
        if (event instanceof Submission submission) {
            admission.submit(withFellowTasks(submission));
        } else if (event instanceof AdminCommand command) {
            changes.activity(StateChange.UPDATED, null);
            commands.execute(command, false);
        } else {
            throw new InputException(
                    event.location(), "unknown kind of event: " + event, "use Submission or AdminCommand");
        }
    }

    private WorkloadEvent take() {
        WorkloadEvent event = requireNonNull(next);
        next = events.hasNext() ? events.next() : null;
        return event;
    }

    /** A history has a row for each task of an array, but the tasks queued as one job. */
    private List<Submission> withFellowTasks(Submission first) {
        if (first.arrayJob() == 0) {
            return List.of(first);
        }
        List<Submission> tasks = new ArrayList<>(List.of(first));
        while (next instanceof Submission task && ArrayTasks.follows(task, tasks.get(tasks.size() - 1))) {
            tasks.add(task);
            take();
        }
        return tasks;
    }

    void finish(long time) {
        over = true;
        clock.advanceTo(time);
        if (next != null) {
            warnings.warn(
                    next.location(), "TimeStop ended the run before this event, so it and all later ones are left out");
        }
        runEnd.report(time);
    }
}
