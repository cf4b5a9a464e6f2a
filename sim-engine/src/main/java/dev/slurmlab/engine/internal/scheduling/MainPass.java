package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.OldWeights;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import dev.slurmlab.engine.internal.time.Latencies;
import dev.slurmlab.engine.internal.time.Timers;

/** When the main scheduler runs: its timer and its triggers. {@link MainWalk} is what it does then. */
public final class MainPass {
    private final Changes changes;
    private final Horizon horizon;
    private final Effort effort;
    private final PendingJobs pending;
    private final Eligibility eligibility;
    private final SchedulingPause pause;
    private final PassReasons reasons;
    private final InteractiveStarts interactive;
    private final MainWalk walk;
    private final OldWeights oldWeights;
    private final Clock clock;

    private final PassRules rules;
    private final Priorities priorities;
    private final long interval;
    private final long batchDelay;
    private final long lag;
    private final boolean defers;
    private final boolean defersInteractive;

    /** The timer's ticks up to here have been run or skipped. */
    private long ticksDone;

    private long lastRequestedPass = -Times.NEVER;
    private long requestedFor = Times.NEVER;
    private long triggeredFor = Times.NEVER;
    /** A full pass found nothing to do in this version of the state, and would find nothing until {@link #quietUntil}. */
    private long fruitlessVersion = -1;

    private long quietUntil;
    private long lastWalk;
    private long versionWalked;

    public MainPass(
            Site site,
            PassRules rules,
            Priorities priorities,
            Clock clock,
            Timers timers,
            Latencies latencies,
            Admission admission,
            Lifecycle lifecycle,
            Changes changes,
            Horizon horizon,
            Effort effort,
            PendingJobs pending,
            Eligibility eligibility,
            SchedulingPause pause,
            PassReasons reasons,
            InteractiveStarts interactive,
            MainWalk walk,
            OldWeights oldWeights) {
        this.oldWeights = oldWeights;
        this.changes = changes;
        this.horizon = horizon;
        this.effort = effort;
        this.pending = pending;
        this.eligibility = eligibility;
        this.pause = pause;
        this.reasons = reasons;
        this.interactive = interactive;
        this.walk = walk;
        this.clock = clock;
        Settings options = site.settings().options("SchedulerParameters");
        this.rules = rules;
        this.priorities = priorities;
        interval = rules.interval();
        batchDelay = options.count("batch_sched_delay", 3);
        lag = latencies.passesLate() ? 1 : 0;
        // Slurm looks for the substring "defer", and only srun's own test ever learnt the difference.
        defers = options.has("defer") || options.has("defer_batch");
        defersInteractive = rules.eventsOnly()
                || (defers && !(options.has("defer_batch") && site.release().has(Release.Behaviour.DEFER_BATCH)));
        ticksDone = clock.began;
        changes.passWanted.connect(change -> request());
        admission.queued.connect(this::submitted);
        lifecycle.completed.connect(run -> jobCompleted());
        lifecycle.killing.connect(job -> timers.at(clock.now(), this::runAfterCheck));
    }

    /** Asks for a limited pass, which comes batch_sched_delay after the timer's last one at the earliest. */
    private void request() {
        if (interval != Times.NEVER) {
            long lastTick = clock.tickFrom(Math.max(clock.now(), ticksDone + 1), interval) - interval;
            long last = Math.max(lastRequestedPass, lastTick > clock.began ? lastTick : -Times.NEVER);
            requestedFor = Math.min(requestedFor, Math.max(clock.now() + lag, last + batchDelay));
        }
    }

    private void submitted(LiveJob job) {
        if (job.hold == null) {
            oldWeights.tried(job.entry(), job.entry().nodeRequest.possible);
        }
        if (pending.isEligible(job)) {
            reasons.noteUnavailableNodes(job);
        }
        if (pending.isEligible(job)
                && job.request.has(JobRequest.Flag.INTERACTIVE)
                && !defersInteractive
                && pause.allowsScheduling()) {
            interactive.tryAtOnce(job);
        }
        request();
    }

    private void jobCompleted() {
        if (defers) {
            request();
        } else {
            triggeredFor = interval == Times.NEVER ? Times.NEVER : Math.min(triggeredFor, clock.now() + lag);
        }
    }

    /** The next time at which a pass could achieve something. */
    public long nextTime() {
        return Math.min(triggeredFor, Math.min(requestedFor, nextFullPass()));
    }

    private long nextFullPass() {
        if (interval == Times.NEVER) {
            return Times.NEVER;
        }
        long from = Math.max(clock.now(), ticksDone + 1);
        boolean quiet = fruitlessVersion == changes.count() && !effort.passesInFull();
        return clock.tickFrom(quiet ? Math.max(from, quietUntil) : from, interval);
    }

    /** The timer's pass follows a check of time limits at once, and so finds the jobs that it killed still completing. */
    private void runAfterCheck() {
        if (nextFullPass() == clock.now() && !pause.awaitsPlacements()) {
            runIfDue();
        }
    }

    public void runIfDue() {
        long now = clock.now();
        boolean full = rules.atEveryEvent() ? versionWalked != changes.count() : nextFullPass() == now;
        boolean requested = requestedFor <= now;
        boolean due = full || requested || triggeredFor <= now;
        ticksDone = now;
        triggeredFor = due ? Times.NEVER : triggeredFor;
        if (full || requested) {
            requestedFor = Times.NEVER;
            lastRequestedPass = now;
        }
        if (due && pause.allowsMainPass()) {
            run(full);
        } else {
            stampSkipped(now);
        }
    }

    /** The run is paused at a time, so no earlier tick is left to run. */
    public void skipTo(long time) {
        ticksDone = Math.max(ticksDone, time);
    }

    private void run(boolean full) {
        PendingQueue queue = eligibility.build();
        priorities.beforePass();
        long version = changes.count();
        horizon.reset();
        fruitlessVersion = walk.run(queue, full) ? version : -1;
        quietUntil = effort.timeMatters && !queue.isEmpty()
                ? clock.now()
                : Math.min(horizon.time(), eligibility.nextReview());
        if (oldWeights.haveChanged()) {
            changes.noteUnstamped(StateChange.NODES);
        }
        versionWalked = changes.count();
        lastWalk = clock.now();
        if (walk.stamped()) {
            changes.stamp(clock.now());
        }
    }

    /** The passes that were skipped up to {@code time} stamp what they would have stamped. */
    public void stampSkipped(long time) {
        if (repeatsStamp()) {
            long lastTick = clock.tickFrom(time + 1, interval) - interval;
            if (lastTick > lastWalk) {
                changes.stamp(lastTick);
            }
        }
    }

    /** The next time at which a pass, skipped or not, might stamp a job as updated. */
    long nextStamp() {
        return repeatsStamp() ? Math.min(nextTime(), clock.tickFrom(clock.now() + 1, interval)) : nextTime();
    }

    private boolean repeatsStamp() {
        return fruitlessVersion == changes.count() && walk.stamped();
    }
}
