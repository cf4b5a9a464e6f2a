package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.accounts.Accrual;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.admission.SubmitRetries;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobRun;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Recorder;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.nodes.PowerSaving;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.queue.Singletons;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Signal;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.List;
import java.util.function.Consumer;

/** Moves jobs through their states after the launch: suspension, end, completing and requeue. */
public final class Lifecycle {
    /** A requeued job waits for its credential to expire. */
    private static final long REQUEUE_DELAY = 121;

    /** A check of time limits is about to end a job. */
    public final Signal<LiveJob> killing = new Signal<>();

    /** A run has ended, and its resources are free. */
    final Signal<JobRun> ended = new Signal<>();

    /** It has finished completing. */
    public final Signal<JobRun> completed = new Signal<>();

    /** A job has gone for good. */
    final Signal<LiveJob> retired = new Signal<>();

    private final Release release;

    private final Timers timers;
    private final Changes changes;
    private final Partitions partitions;
    private final JobTable jobTable;
    private final Recorder recorder;
    private final PowerSaving power;
    private final LimitKeeper limits;
    private final Accrual accrual;
    private final Licenses licenses;
    private final PendingQueue queue;
    private final Singletons singletons;
    private final Priorities priorities;
    private final Eligibility eligibility;
    private final SubmitRetries retries;
    private final Admission admission;
    private final RunLengths lengths;
    private final CompleteWait completeWait;
    private final Clock clock;
    private final NodeTable nodeTable;

    private final long requeueDelay;
    private final boolean requeuesByDefault;
    private final RequeueExit requeueExit;

    public Lifecycle(
            Site site,
            Clock clock,
            NodeTable nodeTable,
            Warnings warnings,
            Timers timers,
            Changes changes,
            Partitions partitions,
            JobTable jobTable,
            Recorder recorder,
            PowerSaving power,
            LimitKeeper limits,
            Accrual accrual,
            Licenses licenses,
            PendingQueue queue,
            Singletons singletons,
            Priorities priorities,
            Eligibility eligibility,
            SubmitRetries retries,
            Admission admission,
            RunLengths lengths,
            CompleteWait completeWait) {
        release = site.release();

        this.timers = timers;
        this.changes = changes;
        this.partitions = partitions;
        this.jobTable = jobTable;
        this.recorder = recorder;
        this.power = power;
        this.limits = limits;
        this.accrual = accrual;
        this.licenses = licenses;
        this.queue = queue;
        this.singletons = singletons;
        this.priorities = priorities;
        this.eligibility = eligibility;
        this.retries = retries;
        this.admission = admission;
        this.lengths = lengths;
        this.completeWait = completeWait;
        this.clock = clock;
        this.nodeTable = nodeTable;
        Settings settings = site.settings();

        requeueDelay =
                settings.options("SchedulerParameters").number("requeue_delay", REQUEUE_DELAY - 1, 0, Integer.MAX_VALUE)
                        + 1;
        requeuesByDefault = settings.bool("JobRequeue", SlurmDefaults.JOB_REQUEUE);
        requeueExit = new RequeueExit(settings, warnings);
        eligibility.hopeless.connect(news -> endPending(news.job(), news.state()));
        limits.overBudget.connect(job -> killAtCheck(job, clock.now()));
    }

    /** Sets the one timer that ends a run, for whichever comes first: its work is done, or a check finds it overdue. */
    public void setEndTimer(LiveJob job) {
        JobRun run = job.run();
        if (run.configuring) {
            return;
        }
        run.cancelEndTimer();
        boolean running = job.state == JobState.RUNNING;
        long done = running ? run.resumedAt + run.workLeft : Times.NEVER;
        long overdue = running && run.timeLimit < Durations.UNLIMITED
                ? run.expectedEnd + run.entry.policy().overTimeLimit
                : Times.NEVER;
        if (running) {
            long clockBegan = run.expectedEnd - Math.min(run.timeLimit, Durations.YEAR);
            overdue = Math.min(overdue, clockBegan + limits.secondsAllowed(run));
        }
        long killed = clock.checkFrom(Math.min(run.killAt, run.preempted ? run.expectedEnd : overdue));
        if (done <= killed && done < Times.NEVER) {
            run.endTimer = timers.at(done, () -> exited(job));
        } else if (killed < Times.NEVER) {
            run.endTimer = timers.at(killed, () -> kill(job));
        }
    }

    private void kill(LiveJob job) {
        killing.send(job);
        end(job, job.run().preempted ? JobState.PREEMPTED : JobState.TIMEOUT, job.run().requeueIfPreempted);
    }

    /** A job's work is done. */
    private void exited(LiveJob job) {
        Submission submission = job.submission;
        JobState recorded = job.run().requeuesAs;
        if (recorded != null) {
            end(job, recorded, true);
        } else if (job.run().graceEnd != Times.NEVER && release.has(Release.Behaviour.GRACE_ENDS_AS_PREEMPTED)) {
            end(job, JobState.PREEMPTED, job.run().requeueIfPreempted);
        } else if (!job.family.isHeterogeneous() && mayRequeue(job) && requeueExit.requeues(job)) {
            job.hold = requeueExit.holds(job) ? PendingReasons.HELD_BY_USER : job.hold;
            end(job, JobState.REQUEUED, true);
        } else {
            job.cancelledBy = job.identity.user().uid();
            end(job, overran(job) ? JobState.TIMEOUT : submission.endState(), false);
        }
    }

    /** Slurm calls it a timeout even if the job finished before a check caught it. A history's own state stands. */
    private boolean overran(LiveJob job) {
        JobRun run = job.run();
        return job.submission.endState() == JobState.COMPLETED
                && !job.submission.isOfHistory()
                && !run.preempted
                && run.timeLimit < Durations.UNLIMITED
                && run.expectedEnd + run.entry.policy().overTimeLimit < clock.now();
    }

    /** Has the first check of time limits at or after {@code time} end the job. */
    void killAtCheck(LiveJob job, long time) {
        job.run().killAt = Math.min(job.run().killAt, time);
        setEndTimer(job);
    }

    public void setTimeLimit(LiveJob job, long timeLimit) {
        JobRun run = job.run();
        limits.changeTimeLimit(run, timeLimit);
        long change = Math.min(timeLimit, Durations.YEAR) - Math.min(run.timeLimit, Durations.YEAR);
        run.timeLimit = timeLimit;
        nodeTable.setExpectedEnd(job, run.expectedEnd + change);
        setEndTimer(job);
    }

    public void suspend(LiveJob job) {
        JobRun run = job.run();
        run.workLeft -= run.workLeft < Durations.UNLIMITED ? clock.now() - run.resumedAt : 0;
        run.suspendedAt = clock.now();
        job.state = JobState.SUSPENDED;
        setEndTimer(job);
        changes.note(StateChange.UPDATED, job);
    }

    public void resume(LiveJob job) {
        JobRun run = job.run();
        long pause = run.endSuspension(clock.now());
        run.resumedAt = clock.now();
        job.state = JobState.RUNNING;
        if (!run.preempted) {
            nodeTable.setExpectedEnd(job, run.expectedEnd + pause);
        }
        setEndTimer(job);
        changes.note(StateChange.UPDATED, job);
    }

    /** A heterogeneous job is requeued whole, so only while all its components run. */
    public boolean mayRequeue(LiveJob job) {
        if (!job.family.isHeterogeneous()) {
            return allowsRequeue(job.request);
        }
        return job.family.active > job.submission.components().size()
                && allowsRequeue(job.family.leaderOf(job).request);
    }

    private boolean allowsRequeue(JobRequest request) {
        return !request.has(JobRequest.Flag.NO_REQUEUE)
                && !request.has(JobRequest.Flag.INTERACTIVE)
                && (requeuesByDefault || request.has(JobRequest.Flag.REQUEUE));
    }

    /** Ends a run. Its resources come free at once, but its nodes start nothing until it has finished completing. */
    public void end(LiveJob job, JobState state, boolean requeueIfAllowed) {
        boolean requeues = requeueIfAllowed && mayRequeue(job);
        List<LiveJob> ending = requeues ? job.family.withComponents(job) : List.of(job);
        if (requeues && job.state == JobState.SUSPENDED && job.run().suspendedByAdmin && ending.get(0).hold == null) {
            // Suspension set its priority to 0, and only a resume would have restored it.
            ending.get(0).hold = PendingReasons.HELD_BY_ADMIN;
        }
        for (LiveJob member : ending) {
            endRun(member, state, requeues);
        }
        long done = clock.now() + lengths.ofCompleting(job);
        if (ending.size() == 1) {
            timers.at(done, () -> complete(job));
        } else {
            // Only the first component has a script to kill, so the others' nodes come free a pass sooner.
            timers.at(done, () -> ending.stream().skip(1).forEach(other -> complete(other, waits -> {})));
            timers.at(done + lengths.ofKillingScript(), () -> requeueWhole(ending));
        }
        for (LiveJob member : ending) {
            changes.activity(StateChange.ENDED, member);
        }
    }

    private void endRun(LiveJob job, JobState state, boolean requeues) {
        JobRun run = job.run();
        run.cancelEndTimer();
        run.endSuspension(clock.now());
        run.end = clock.now();
        run.requeues = requeues;
        job.state = state;
        if (!run.configuring) {
            priorities.policy().ended(job);
        }
        limits.ended(run, true);
        if (!run.requeues) {
            limits.withdrawn(job);
        }
        nodeTable.release(job);
        nodeTable.beginCompleting(job);
        completeWait.began(run);
        recorder.emit(job);
        job.family.active--;
        eligibility.throttleChanged(job.family);
        ended.send(run);
        power.released(run.nodes());
    }

    /** The first component comes last, for it takes the others back into the queue. */
    private void requeueWhole(List<LiveJob> jobs) {
        for (int i = jobs.size() - 1; i > 0; i--) {
            jobs.get(0).run().cancelledWhileCompleting |= jobs.get(i).run().cancelledWhileCompleting;
            jobs.get(i).run().cancelledWhileCompleting = false;
            requeue(jobs.get(i));
        }
        complete(jobs.get(0));
    }

    private void complete(LiveJob job) {
        complete(job, job.run().requeues ? this::requeue : this::retire);
    }

    private void complete(LiveJob job, Consumer<LiveJob> fate) {
        JobRun run = job.run();
        nodeTable.endCompleting(job);
        completeWait.ended(run);
        licenses.take(run.entry, -1);
        fate.accept(job);
        completed.send(run);
        changes.activity(StateChange.NODES, job);
    }

    /** Backfill has started a task with less than its limit. Older releases split it off while that stands in for the array's. */
    void taskWasCut(LiveJob array) {
        long least = array.request.timeMin();
        if (least > 0 && array.deadline == Times.NEVER && release.has(Release.Behaviour.ARRAYS_KEEP_TIME_MIN)) {
            // The cycle is still walking the array's entries.
            timers.at(clock.now(), () -> {
                if (array.state == JobState.PENDING && array.request.timeLimit() != least) {
                    array.request = array.request.toBuilder().timeLimit(least).build();
                    admission.reconsider(array);
                    changes.note(StateChange.UPDATED, array);
                }
            });
        }
    }

    private void requeue(LiveJob job) {
        boolean cancelled = job.run().cancelledWhileCompleting;
        // A limit that backfill cut, or an update changed, stays so.
        boolean limitChanged = job.run().timeLimit != job.entry().terms.timeLimit();
        if (limitChanged) {
            long limit = job.run().timeLimit;
            job.request = job.request.toBuilder()
                    .timeLimit(limit)
                    .timeMin(Math.min(limit, job.request.timeMin()))
                    .build();
        }
        queue.rekey(job);
        job.run = null;
        job.state = JobState.PENDING;
        job.restarts++;
        job.submitTime = clock.now();
        job.beginTime = clock.now() + requeueDelay;
        job.eligibleTime = Times.UNKNOWN;
        job.family.unstarted++;
        accrual.submitted(job);
        admission.enlist(job);
        if (!job.priorityIsFixed
                && (priorities.policy().ages() || release.has(Release.Behaviour.REQUEUE_RENEWS_PRIORITY))) {
            priorities.assign(job);
        }
        boolean partitionUpdated = !job.entries.stream().map(Entry::policy).allMatch(partitions.all()::contains);
        if (limitChanged || partitionUpdated) {
            admission.reconsider(job);
        }
        eligibility.review(job);
        eligibility.progressed(job);
        if (cancelled) {
            cancel(job, job.cancelledBy);
        }
    }

    /** Takes out a job whose turn has come, but which never ran in its history. */
    public void leave(LiveJob job) {
        eligibility.setHold(job, JobRecord.NEVER_RAN);
        job.waitsFor(JobRecord.NEVER_RAN);
        eligibility.withdraw(job);
        // A pass is going through the queue, so the job's entries must outlast it.
        timers.at(clock.now(), () -> {
            if (job.state == JobState.PENDING) {
                endPending(job, JobState.CANCELLED);
                changes.wantPass(StateChange.ENDED, job);
            }
        });
    }

    /** Ends a job that never started, with the rest of its array or its fellow components. */
    public void endPending(LiveJob job, JobState state) {
        for (LiveJob member : job.family.withComponents(job)) {
            admission.delist(member);
            limits.withdrawn(member);
            member.state = state;
            recorder.emit(member);
            retire(member);
        }
        changes.activity(StateChange.ENDED, job);
    }

    private void retire(LiveJob job) {
        jobTable.remove(job);
        singletons.remove(job);
        eligibility.progressed(job);
        retired.send(job);
        retries.tryAgain();
    }

    public void cancel(LiveJob job, long uid) {
        job.cancelledBy = uid;
        if (job.state == JobState.PENDING) {
            endPending(job, JobState.CANCELLED);
        } else if (job.isActive()) {
            end(job, JobState.CANCELLED, false);
        } else if (job.run != null) {
            job.run.cancelledWhileCompleting = true;
        }
    }
}
