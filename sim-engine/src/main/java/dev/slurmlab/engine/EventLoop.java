package dev.slurmlab.engine;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Advances the clock. Within a second the order is always the same, so skipping a fruitless pass cannot disturb it:
 * timers, the workload's events, the priority refresh, the main pass, and then the scheduler plugin.
 */
final class EventLoop {
    /** How long stuck jobs are watched after the last activity, in case ageing reorders them. */
    private static final long SETTLING_TIME = 6 * 3600;

    private final Controller controller;
    private final Clock clock;
    private final String schedulerName;
    private final Iterator<WorkloadEvent> events;
    private final long stopTime;
    private final SpanLimit spanLimit;
    private @Nullable WorkloadEvent next;
    private long lastSiteCommand;
    private long nextCycle = Times.NEVER;
    private long versionSeen = -1;
    private long settledAt = Times.NEVER;
    private long settledFor = -1;
    private boolean refilling;
    private boolean begun;
    private boolean over;

    EventLoop(Controller controller, String schedulerName, Iterator<WorkloadEvent> events) {
        this.controller = controller;
        this.schedulerName = schedulerName;
        this.events = events;
        clock = controller.clock;
        spanLimit = new SpanLimit(controller);
        stopTime = Math.max(controller.bounds.stop(), clock.began);
        next = events.hasNext() ? events.next() : null;
        for (AdminCommand command : controller.site.commands()) {
            clock.inBackground(command.time(), () -> controller.commands.execute(command, true));
            lastSiteCommand = Math.max(lastSiteCommand, command.time());
        }
    }

    /** Returns whether the run goes on. */
    boolean runUntil(long pause) {
        if (!begun) {
            begun = true;
            controller.listener.began(controller.site, clock.began);
            controller.bounds.counted().ifPresent(controller.listener::window);
        }
        while (!over) {
            long time = nextTime();
            long last = Math.min(stopTime, lastUsefulTime(time));
            if (pause < Math.min(time, last)) {
                if (pause >= clock.now()) {
                    clock.advanceTo(pause);
                    controller.mainPass.skipTo(pause);
                }
                return true;
            }
            if (time > last || time >= Times.NEVER) {
                long end = last == stopTime && stopTime != Times.NEVER ? stopTime : clock.lastActivity();
                spanLimit.check(end, end, next);
                finish(end);
            } else {
                spanLimit.check(time, stopTime, next);
                step(time);
            }
        }
        return false;
    }

    void setExhaustive(boolean exhaustive) {
        boolean stopsSkipping = exhaustive && !controller.exhaustive();
        controller.setExhaustive(exhaustive);
        if (stopsSkipping && begun && !over) {
            nextCycle = controller.scheduler.stopSkipping(clock.now(), nextCycle);
        }
    }

    private long nextTime() {
        long time = Math.min(clock.nextTimer(), next == null ? Times.NEVER : clock.origin + next.time());
        time = Math.min(time, Math.min(controller.priorities.nextRefresh(), controller.mainPass.nextTime()));
        // A cycle that is being held back runs when the timer that frees it fires.
        boolean heldBack = nextCycle <= clock.now() && !controller.mayScheduleNow();
        return Math.max(clock.now(), heldBack ? time : Math.min(time, nextCycle));
    }

    private void step(long now) {
        clock.advanceTo(now);
        clock.fireTimers();
        while (next != null && clock.origin + next.time() <= now) {
            play(take());
            clock.fireTimers();
        }
        controller.warmStart.placeDue();
        if (controller.priorities.nextRefresh() <= now) {
            controller.priorities.refresh();
        }
        controller.mainPass.runIfDue();
        if (versionSeen != clock.version()) {
            nextCycle = controller.scheduler.changed(now);
        }
        if (nextCycle <= now && controller.mayScheduleNow()) {
            clock.resetHorizon();
            if (controller.exhaustive()) {
                controller.listener.cycleBegins(now);
            }
            nextCycle = controller.scheduler.cycle();
            if (nextCycle <= now) {
                throw new PluginException(
                        schedulerName,
                        "asked for another cycle without letting time advance; cycle() must return a later time");
            }
        }
        versionSeen = clock.version();
    }

    private void play(WorkloadEvent event) {
        if (event instanceof Submission submission) {
            controller.admission.submit(withFellowTasks(submission));
        } else if (event instanceof AdminCommand command) {
            clock.active();
            controller.commands.execute(command, false);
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

    /** The time after which no event can change anything. */
    private long lastUsefulTime(long nextStep) {
        if (next != null || clock.isAwaitingTimers() || controller.eligibility.nextReview() != Times.NEVER) {
            return Times.NEVER;
        }
        long last = clock.lastActivity();
        if (controller.jobs.isEmpty()) {
            return last;
        }
        long watch = controller.mainPass.interval() % Times.NEVER + SETTLING_TIME;
        if (settledFor != last) {
            refilling = awaitsRefill();
            settledAt = Math.max(lastSiteCommand, controller.reservations.settledAfter(last)) + watch;
            settledFor = last;
        }
        // In fixed strides, so that the end does not depend on which steps were skipped.
        while (refilling && nextStep > settledAt && settledAt < last + Durations.YEAR) {
            refilling = awaitsRefill();
            settledAt += watch;
        }
        return settledAt;
    }

    private boolean awaitsRefill() {
        return controller.priorities.pending().stream()
                .flatMap(job -> job.entries.stream())
                .anyMatch(controller.limits::awaitsRefill);
    }

    private void finish(long time) {
        over = true;
        clock.advanceTo(time);
        if (next != null) {
            controller.warnings.warn(
                    next.location(), "TimeStop ended the run before this event, so it and all later ones are left out");
        }
        for (LiveJob job : controller.jobs.all()) {
            if (!job.state.isEnded()) {
                controller.listener.recorded(controller.records.of(job), job.submission);
            }
        }
        controller.states.reportOpenOutages(time);
        controller.reservations.all().forEach(reservation -> controller.reservations.report(reservation, time));
        controller.listener.ended(time);
    }
}
