package dev.slurmlab.engine;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;

/** When the main scheduler runs: its timer and its triggers. {@link MainWalk} is what it does then. */
final class MainPass {
    private final Controller controller;
    private final Clock clock;
    private final MainWalk walk;
    private final long interval;
    private final long batchDelay;
    private final boolean defers;
    private final boolean defersBatch;

    /** The timer's ticks up to here have been run or skipped. */
    private long ticksDone;

    private long lastRequestedPass = -Times.NEVER;
    private long requestedFor = Times.NEVER;
    private boolean triggered;
    /** A full pass found nothing to do in this version of the state, and would find nothing until {@link #quietUntil}. */
    private long fruitlessVersion = -1;

    private long quietUntil;

    MainPass(Controller controller, Site site) {
        this.controller = controller;
        clock = controller.clock;
        walk = new MainWalk(controller, site);
        Settings options = site.settings().options("SchedulerParameters");
        long seconds = options.number("sched_interval", 60, -1, Integer.MAX_VALUE);
        interval = seconds < 0 ? Times.NEVER : Math.max(1, seconds);
        batchDelay = options.count("batch_sched_delay", 3);
        defers = options.has("defer");
        defersBatch = options.has("defer_batch");
        ticksDone = clock.began;
    }

    long interval() {
        return interval;
    }

    long passes() {
        return walk.passes();
    }

    /** What squeue shows for a job. */
    String reason(LiveJob job) {
        return walk.reason(job);
    }

    /** Asks for a limited pass, which comes batch_sched_delay after the timer's last one at the earliest. */
    void request() {
        clock.changed();
        if (interval != Times.NEVER) {
            long lastTick = clock.tickFrom(Math.max(clock.now(), ticksDone + 1), interval) - interval;
            long last = Math.max(lastRequestedPass, lastTick > clock.began ? lastTick : -Times.NEVER);
            requestedFor = Math.min(requestedFor, Math.max(clock.now(), last + batchDelay));
        }
    }

    void submitted(LiveJob job) {
        if (job.eligible) {
            walk.noteUnavailableNodes(job);
        }
        if (job.eligible && job.request.has(JobRequest.Flag.INTERACTIVE) && !defers && controller.mayScheduleNow()) {
            walk.tryAtOnce(job);
        }
        request();
    }

    void jobCompleted() {
        if (defers || defersBatch) {
            request();
        } else {
            triggered = interval != Times.NEVER;
        }
    }

    /** The next time at which a pass could achieve something. */
    long nextTime() {
        return triggered ? clock.now() : Math.min(requestedFor, nextFullPass());
    }

    private long nextFullPass() {
        if (interval == Times.NEVER) {
            return Times.NEVER;
        }
        long from = Math.max(clock.now(), ticksDone + 1);
        boolean quiet = fruitlessVersion == clock.version() && !controller.exhaustive();
        return clock.tickFrom(quiet ? Math.max(from, quietUntil) : from, interval);
    }

    void runIfDue() {
        long now = clock.now();
        boolean full = nextFullPass() == now;
        boolean requested = requestedFor <= now;
        boolean due = full || requested || triggered;
        ticksDone = now;
        triggered = false;
        if (full || requested) {
            requestedFor = Times.NEVER;
            lastRequestedPass = now;
        }
        if (due && controller.mayPassNow()) {
            run(full);
        }
    }

    /** The run is paused at a time, so no earlier tick is left to run. */
    void skipTo(long time) {
        ticksDone = Math.max(ticksDone, time);
    }

    private void run(boolean full) {
        PendingQueue queue = controller.eligibility.build();
        long version = clock.version();
        clock.resetHorizon();
        fruitlessVersion = walk.run(queue, full) ? version : -1;
        quietUntil = Math.min(clock.horizon(), controller.eligibility.nextReview());
    }
}
