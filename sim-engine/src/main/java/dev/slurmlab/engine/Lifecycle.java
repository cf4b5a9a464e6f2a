package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Moves jobs through their states: launch, suspension, end, completing and requeue. */
final class Lifecycle {
    /** A requeued job waits for its credential to expire. */
    private static final long REQUEUE_DELAY = 121;

    private static final int LAUNCH = 1;
    private static final int COMPLETION = 2;

    private final Controller controller;
    private final Clock clock;
    private final NodeTable nodes;
    private final int launchLatency;
    private final int completionLatency;
    private final long requeueDelay;
    private final boolean requeuesByDefault;
    private final RequeueExit requeueExit;
    private @Nullable LiveJob lastStarted;

    Lifecycle(Controller controller, Site site, Clock clock, NodeTable nodes) {
        this.controller = controller;
        this.clock = clock;
        this.nodes = nodes;
        Settings settings = site.settings();
        launchLatency = settings.count("LaunchLatency", controller.bounds.isHistory() ? 0 : 2);
        completionLatency = settings.count("CompletionLatency", 2);
        requeueDelay =
                settings.options("SchedulerParameters").number("requeue_delay", REQUEUE_DELAY - 1, 0, Integer.MAX_VALUE)
                        + 1;
        requeuesByDefault = settings.bool("JobRequeue", true);
        requeueExit = new RequeueExit(settings, controller.warnings);
    }

    /** Starts the entry's job, or its next task. */
    void launch(
            Entry asked,
            Allocation allocation,
            Tres tres,
            long timeLimit,
            JobRecord.StartedBy by,
            List<Victim> suspended) {
        launch(asked, allocation, tres, timeLimit, by, suspended, true);
    }

    /** Starts a job of a history as recorded. */
    void place(Entry entry, Allocation allocation, Tres tres, boolean holdsNodes) {
        launch(entry, allocation, tres, entry.timeLimit(), JobRecord.StartedBy.UNKNOWN, List.of(), holdsNodes);
    }

    private void launch(
            Entry asked,
            Allocation allocation,
            Tres tres,
            long timeLimit,
            JobRecord.StartedBy by,
            List<Victim> suspended,
            boolean holdsNodes) {
        LiveJob array = asked.job;
        LiveJob job = array.tasks == null ? array : controller.admission.split(array, array.tasks.first());
        Entry entry = job.entries.get(asked.ordinal);
        controller.admission.delist(job);
        Run run = new Run(entry, allocation, tres, entry.policy().billing.of(tres), by);
        long ready = controller.power.boot(allocation.nodes(), failed -> nodesFailed(failed, other -> false));
        run.start = clock.now();
        run.timeLimit = timeLimit;
        run.expectedEnd = ready + Math.min(timeLimit, Durations.YEAR);
        run.configuring = true;
        run.holdsNodes = holdsNodes;
        job.run = run;
        controller.eligibility.singletons().put(job);
        lastStarted = job;
        job.state = JobState.RUNNING;
        job.eligibleTime = job.eligibleTime == Times.UNKNOWN ? clock.now() : Math.min(job.eligibleTime, clock.now());
        job.family.active++;
        nodes.allocate(job);
        controller.limits.started(run);
        controller.licenses.take(entry, 1);
        controller.counters.started(by);
        if (ready > clock.now()) {
            run.endTimer = clock.at(
                    ready,
                    () -> begin(
                            job,
                            suspended.stream()
                                    .filter(victim -> ((LiveJob) victim.job()).isActive())
                                    .toList()));
        } else {
            begin(job, suspended);
        }
        if (array.eligible) {
            controller.eligibility.accrual().taskLeft(array);
        }
        controller.eligibility.progressed(job);
        clock.active();
    }

    LiveJob lastStarted() {
        if (lastStarted == null) {
            throw new IllegalStateException("no job has started");
        }
        return lastStarted;
    }

    /** The nodes are up, so the job's clock starts. */
    private void begin(LiveJob job, List<Victim> suspended) {
        Run run = job.run();
        run.configuring = false;
        run.start = clock.now();
        run.resumedAt = clock.now();
        long work = controller.warmStart.workOf(job);
        run.workLeft = work < 0 ? Durations.UNLIMITED : work + latency(job, LAUNCH, launchLatency);
        controller.priorities.policy().started(job);
        controller.listener.started(job);
        setEndTimer(job);
        controller.gang.started(job, suspended);
        clock.active();
    }

    private long latency(LiveJob job, int purpose, int most) {
        boolean recorded = job.run().startedBy == JobRecord.StartedBy.UNKNOWN;
        return recorded
                ? 0
                : clock.latency(job.family.id + 1_000_003L * (job.task + 1), purpose + 2 * job.restarts, most);
    }

    /** Sets the one timer that ends a run, for whichever comes first: its work is done, or a check finds it overdue. */
    void setEndTimer(LiveJob job) {
        Run run = job.run();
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
            overdue = Math.min(overdue, clockBegan + controller.limits.secondsAllowed(run));
        }
        long killed = clock.checkFrom(Math.min(run.killAt, run.preempted ? run.expectedEnd : overdue));
        if (done <= killed && done < Times.NEVER) {
            run.endTimer = clock.at(done, () -> exited(job));
        } else if (killed < Times.NEVER) {
            run.endTimer = clock.at(
                    killed,
                    () -> end(job, run.preempted ? JobState.PREEMPTED : JobState.TIMEOUT, run.requeueIfPreempted));
        }
    }

    /** A job's work is done. */
    private void exited(LiveJob job) {
        Submission submission = job.submission;
        JobState recorded = job.run().requeuesAs;
        if (recorded != null) {
            end(job, recorded, true);
        } else if (mayRequeue(job) && requeueExit.requeues(job)) {
            job.hold = requeueExit.holds(job) ? Reasons.HELD_BY_USER : job.hold;
            end(job, JobState.REQUEUED, true);
        } else {
            job.cancelledBy = job.identity.user().uid();
            end(job, submission.endState(), false);
        }
    }

    /** Has the first check of time limits at or after {@code time} end the job. */
    void killAtCheck(LiveJob job, long time) {
        job.run().killAt = Math.min(job.run().killAt, time);
        setEndTimer(job);
    }

    void setTimeLimit(LiveJob job, long timeLimit) {
        Run run = job.run();
        controller.limits.changeTimeLimit(run, timeLimit);
        long change = Math.min(timeLimit, Durations.YEAR) - Math.min(run.timeLimit, Durations.YEAR);
        run.timeLimit = timeLimit;
        nodes.setExpectedEnd(job, run.expectedEnd + change);
        setEndTimer(job);
    }

    void suspend(LiveJob job) {
        Run run = job.run();
        run.workLeft -= run.workLeft < Durations.UNLIMITED ? clock.now() - run.resumedAt : 0;
        run.suspendedAt = clock.now();
        job.state = JobState.SUSPENDED;
        setEndTimer(job);
        clock.changed();
    }

    void resume(LiveJob job) {
        Run run = job.run();
        long pause = run.endSuspension(clock.now());
        run.resumedAt = clock.now();
        job.state = JobState.RUNNING;
        if (!run.preempted) {
            nodes.setExpectedEnd(job, run.expectedEnd + pause);
        }
        setEndTimer(job);
        clock.changed();
    }

    /** Ends the jobs on nodes that have gone down. */
    void nodesFailed(NodeMask failed, Predicate<LiveJob> spared) {
        nodes.running().stream()
                .filter(job -> job.run().nodes().intersects(failed) && !survives(job, failed) && !spared.test(job))
                .toList()
                .forEach(job -> end(job, JobState.NODE_FAIL, true));
    }

    /** With {@code --no-kill}, a job outlives any node but the first, where its script runs. */
    private static boolean survives(LiveJob job, NodeMask failed) {
        return job.request.has(JobRequest.Flag.NO_KILL)
                && !job.run().configuring
                && !failed.contains(job.run().nodes().next(0));
    }

    boolean mayRequeue(LiveJob job) {
        JobRequest request = job.request;
        return !request.has(JobRequest.Flag.NO_REQUEUE)
                && !request.has(JobRequest.Flag.INTERACTIVE)
                && !job.family.isHeterogeneous()
                && (requeuesByDefault || request.has(JobRequest.Flag.REQUEUE));
    }

    /** Ends a run. Its resources come free at once, but its nodes start nothing until it has finished completing. */
    void end(LiveJob job, JobState state, boolean requeueIfAllowed) {
        Run run = job.run();
        run.cancelEndTimer();
        run.endSuspension(clock.now());
        run.end = clock.now();
        run.requeues = requeueIfAllowed && mayRequeue(job);
        job.state = state;
        if (!run.configuring) {
            controller.priorities.policy().ended(job);
        }
        controller.limits.ended(run, true);
        if (!run.requeues) {
            controller.limits.withdrawn(job);
        }
        nodes.release(job);
        nodes.beginCompleting(job);
        controller.completeWait.began(run);
        controller.records.emit(job);
        controller.gang.changed(run.nodes());
        controller.power.released(run.nodes());
        clock.at(clock.now() + latency(job, COMPLETION, completionLatency), () -> completed(job));
        clock.active();
    }

    private void completed(LiveJob job) {
        Run run = job.run();
        nodes.endCompleting(job);
        controller.completeWait.ended(run);
        controller.licenses.take(run.entry, -1);
        job.family.active--;
        if (run.requeues) {
            requeue(job);
        } else {
            retire(job);
        }
        controller.mainPass.jobCompleted();
        clock.active();
    }

    private void requeue(LiveJob job) {
        boolean cancelled = job.run().cancelledWhileCompleting;
        controller.queue.rekey(job);
        job.run = null;
        job.state = JobState.PENDING;
        job.restarts++;
        job.submitTime = clock.now();
        job.beginTime = clock.now() + requeueDelay;
        job.eligibleTime = Times.UNKNOWN;
        job.family.unstarted++;
        controller.eligibility.accrual().submitted(job);
        controller.admission.enlist(job);
        if (controller.priorities.policy().ages()
                || controller.release.has(Release.Behaviour.REQUEUE_RENEWS_PRIORITY)) {
            controller.priorities.assign(job);
        }
        if (!job.entries.stream().map(Entry::policy).allMatch(controller.partitions.all()::contains)) {
            // A partition was updated while the job ran.
            controller.admission.reconsider(job);
        }
        controller.eligibility.review(job);
        controller.eligibility.progressed(job);
        if (cancelled) {
            cancel(job, job.cancelledBy);
        }
    }

    /** Takes out a job whose turn has come, but which never ran in its history. */
    void leave(LiveJob job) {
        job.hold = JobRecord.NEVER_RAN;
        job.waitsFor(JobRecord.NEVER_RAN);
        controller.eligibility.withdraw(job);
        // A pass is going through the queue, so the job's entries must outlast it.
        clock.at(clock.now(), () -> {
            if (job.state == JobState.PENDING) {
                endPending(job, JobState.CANCELLED);
                controller.mainPass.request();
            }
        });
    }

    /** Ends a job that never started, with the rest of its array or its fellow components. */
    void endPending(LiveJob job, JobState state) {
        for (LiveJob member : job.family.isHeterogeneous() ? List.copyOf(job.family.members) : List.of(job)) {
            controller.admission.delist(member);
            controller.limits.withdrawn(member);
            member.state = state;
            controller.records.emit(member);
            retire(member);
        }
        clock.active();
    }

    private void retire(LiveJob job) {
        controller.jobs.remove(job);
        controller.eligibility.singletons().remove(job);
        controller.eligibility.progressed(job);
        if (job.family.members.isEmpty() && job.family.cancellation != null) {
            job.family.cancellation.cancel();
        }
        if (job.cancellation != null) {
            job.cancellation.cancel();
        }
        controller.drift.tryAgain();
    }

    /** The owner gives up on a submission. */
    void cancel(Family family) {
        List.copyOf(family.members)
                .forEach(job -> cancel(job, job.identity.user().uid()));
    }

    void cancel(LiveJob job, long uid) {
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
