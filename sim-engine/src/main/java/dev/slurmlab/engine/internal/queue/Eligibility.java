package dev.slurmlab.engine.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.accounts.Accrual;
import dev.slurmlab.engine.internal.jobs.Deadlines;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.Family;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.Misfit;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Signal;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decides which pending jobs are in the queue. Slurm's {@code build_job_queue} looks at every job each time; here a job is looked at
 * only when something that holds it has changed, but still not before the next build, so that the times agree.
 */
public final class Eligibility {
    private record Review(long time, long order, LiveJob job) {}

    /** A pending job that can never start, and the state in which it is to end. */
    public record Hopeless(LiveJob job, JobState state) {}

    public final Signal<Hopeless> hopeless = new Signal<>();

    /** A job has been found eligible, anew or again. */
    public final Signal<LiveJob> admitted = new Signal<>();

    /** A pass or cycle begins. */
    public final Signal<PendingQueue> built = new Signal<>();

    private final Timers timers;
    private final Changes changes;
    private final PendingJobs pending;
    private final boolean passesArePeriodic;

    /** Whether a change must reach the queue without waiting for a pass, since none may come. */
    private final boolean buildsAtOnce;

    private final Clock clock;
    private final PendingQueue queue;
    private final Accrual accrual;
    private final Singletons singletons;
    private final boolean killsInvalid;
    private final Deque<LiveJob> due = new ArrayDeque<>();
    private final PriorityQueue<Review> timed =
            new PriorityQueue<>(Comparator.comparingLong(Review::time).thenComparingLong(Review::order));
    private long reviews;

    public Eligibility(
            Site site,
            Clock clock,
            PendingQueue queue,
            Accrual accrual,
            Singletons singletons,
            boolean passesArePeriodic,
            boolean buildsAtOnce,
            Timers timers,
            Changes changes,
            PendingJobs pending) {
        this.timers = timers;
        this.changes = changes;
        this.pending = pending;
        this.passesArePeriodic = passesArePeriodic;
        this.buildsAtOnce = buildsAtOnce;
        this.clock = clock;
        this.queue = queue;
        this.accrual = accrual;
        this.singletons = singletons;
        killsInvalid = site.settings().options("DependencyParameters").has("kill_invalid_depend")
                || site.settings().options("SchedulerParameters").has("kill_invalid_depend");
    }

    /** Brings the queue up to date, as the start of a pass or cycle does. */
    public PendingQueue build() {
        catchUp();
        queue.update();
        built.send(queue);
        return queue;
    }

    /** Looks at the jobs for which something has changed. */
    public void catchUp() {
        while (nextReview() <= clock.now()) {
            LiveJob job = timed.remove().job;
            pending.of(job).nextReview = Times.NEVER;
            changes.activity(StateChange.ELIGIBILITY, job);
            reviewSoon(job);
        }
        while (!due.isEmpty()) {
            LiveJob job = due.remove();
            pending.of(job).dueForReview = false;
            review(job);
        }
        accrual.fillSlots();
    }

    /** When time alone next changes some job's eligibility. */
    public long nextReview() {
        while (!timed.isEmpty()
                && (!pending.contains(timed.element().job)
                        || pending.of(timed.element().job).nextReview != timed.element().time)) {
            timed.remove();
        }
        return timed.isEmpty() ? Times.NEVER : timed.element().time;
    }

    public void reviewSoon(LiveJob job) {
        if (pending.contains(job) && !pending.of(job).dueForReview) {
            pending.of(job).dueForReview = true;
            due.add(job);
            if (buildsAtOnce && due.size() == 1) {
                timers.at(clock.now(), this::build);
            }
            changes.note(StateChange.ELIGIBILITY, job);
        }
    }

    /** A member of a family has started or ended: its dependents, namesakes and throttled tasks may be free now. */
    public void progressed(LiveJob job) {
        pending.forgetIfDone(job);
        Family family = job.family;
        if (!family.dependents.isEmpty()) {
            family.dependents.removeIf(
                    dependent -> pending.dependency(dependent) == null || !pending.contains(dependent));
            for (LiveJob dependent : family.dependents) {
                if (requireNonNull(pending.dependency(dependent)).concerns(dependent, job)) {
                    reviewSoon(dependent);
                }
            }
        }
        for (LiveJob namesake : singletons.nextInLine(job)) {
            if (pending.dependency(namesake) != null) {
                reviewSoon(namesake);
            }
        }
        throttleChanged(family);
    }

    /** The number of an array's active tasks has changed. */
    public void throttleChanged(Family family) {
        if (family.isThrottled()) {
            family.waitingTasks.stream()
                    .filter(task -> pending.of(task).eligible)
                    .forEach(task -> block(task, PendingReasons.ARRAY_LIMIT));
        } else if (family.throttle > 0) {
            family.waitingTasks.stream()
                    .filter(task -> !pending.of(task).eligible)
                    .forEach(this::reviewSoon);
        }
    }

    public void setDependency(LiveJob job, @Nullable Dependency dependency) {
        pending.of(job).dependency = dependency;
        if (dependency != null) {
            dependency.terms().stream()
                    .map(Dependency.Term::target)
                    .filter(Objects::nonNull)
                    .forEach(target -> target.addDependent(job));
        }
    }

    /** Looks at a job at once. The further components of a heterogeneous job follow the first. */
    public void review(LiveJob job) {
        if (!pending.contains(job) || job.component > 0) {
            return;
        }
        queue.attend(job);
        pending.of(job).nextReview = Times.NEVER;
        String cause = blocker(job);
        if (cause == null) {
            admit(job);
        } else if (cause.equals(PendingReasons.NEVER_SATISFIED) && killsInvalid(job)) {
            job.waitsFor(PendingReasons.DEPENDENCY);
            hopeless.send(new Hopeless(job, JobState.CANCELLED));
        } else {
            block(job, cause);
        }
        if (job.family.isHeterogeneous()) {
            for (LiveJob component : job.family.members) {
                component.eligibleTime = job.eligibleTime;
                component.accrueTime = job.accrueTime;
            }
        }
    }

    private boolean killsInvalid(LiveJob job) {
        return job.request.has(JobRequest.Flag.KILL_ON_INVALID_DEP)
                || (killsInvalid && !job.request.has(JobRequest.Flag.KEEP_ON_INVALID_DEP));
    }

    private @Nullable String blocker(LiveJob job) {
        if (job.hold != null) {
            return job.hold;
        }
        Dependency dependency = pending.of(job).dependency;
        long satisfied = dependency == null ? 0 : dependency.satisfiedAt(job, singletons);
        if (satisfied > clock.now()) {
            reviewAt(job, satisfied);
            return satisfied == Dependency.IMPOSSIBLE ? PendingReasons.NEVER_SATISFIED : PendingReasons.DEPENDENCY;
        }
        pending.of(job).dependency = null;
        if (job.beginTime > clock.now()) {
            reviewAt(job, job.beginTime);
            return PendingReasons.BEGIN_TIME;
        }
        if (job.family.isThrottled()) {
            return PendingReasons.ARRAY_LIMIT;
        }
        AdvanceReservation reservation = job.entries.get(job.entries.size() - 1).reservation();
        if (reservation != null && !reservation.flexible && !reservation.isActive(clock.now())) {
            return reservation.ended ? PendingReasons.RESERVATION_DELETED : PendingReasons.RESERVATION;
        }
        return null;
    }

    private void block(LiveJob job, String cause) {
        withdraw(job);
        job.eligibleTime = cause.equals(PendingReasons.BEGIN_TIME) ? job.beginTime : Times.UNKNOWN;
        job.waitsFor(cause);
        if (job.hold != null) {
            accrual.held(job);
        }
    }

    /** Holds a job for a reason, or with null lets it go. The queue shows it after the job's next review. */
    public void setHold(LiveJob job, @Nullable String reason) {
        queue.attend(job);
        job.hold = reason;
    }

    /** Takes a job out of the queue. */
    public void withdraw(LiveJob job) {
        queue.attend(job);
        pending.of(job).eligible = false;
        pending.of(job).plan = null;
        pending.of(job).backfillLimit = null;
        accrual.stop(job);
        job.endShapeWait(clock.now());
        for (Entry entry : job.entries) {
            queue.setWaiting(entry, false);
        }
        changes.note(StateChange.ELIGIBILITY, job);
    }

    private void admit(LiveJob job) {
        if (job.eligibleTime == Times.UNKNOWN || job.eligibleTime > clock.now()) {
            job.eligibleTime = clock.now();
        }
        if (job.entries.size() == 1
                && job.entry().reservation() != null
                && PendingReasons.BAD_CONSTRAINTS.equals(obstacle(job.entry()))) {
            // The first pass that tries it finds that its reservation can never hold it.
            job.hold = PendingReasons.BAD_CONSTRAINTS;
            withdraw(job);
            job.waitsFor(job.hold);
            return;
        }
        if (job.deadline != Times.NEVER) {
            long lastChance = job.deadline - Deadlines.needs(job);
            if (clock.now() > lastChance) {
                hopeless.send(new Hopeless(job, JobState.DEADLINE));
                return;
            }
            reviewAt(job, lastChance + 1);
        }
        if (!pending.of(job).eligible) {
            pending.of(job).eligible = true;
            accrual.becameEligible(job);
        }
        job.waitsFor(PendingReasons.NONE);
        admitted.send(job);
        boolean whole = !job.family.isHeterogeneous()
                || job.family.members.stream().allMatch(component -> obstacle(component.entry()) == null);
        for (Entry entry : job.entries) {
            AdvanceReservation magnet = entry.terms.kind() == Entry.Kind.MAGNETIC ? entry.reservation() : null;
            String obstacle = obstacle(entry);
            queue.setWaiting(entry, whole && obstacle == null && (magnet == null || magnet.isActive(clock.now())));
            if (obstacle != null) {
                job.waitsFor(obstacle);
            }
        }
        changes.note(StateChange.ELIGIBILITY, job);
    }

    /** What keeps an entry out of the queue although its job is eligible, or null. */
    public static @Nullable String obstacle(Entry entry) {
        Misfit misfit = entry.terms.misfit();
        return misfit != null ? misfit.reason() : entry.policy().stopped();
    }

    private void reviewAt(LiveJob job, long time) {
        if (time < Times.NEVER) {
            pending.of(job).nextReview = time;
            timed.add(new Review(time, reviews++, job));
            if (!passesArePeriodic) {
                // No periodic pass will come to look, and the run would wait for one for ever.
                timers.inBackground(time, this::build);
            }
        }
    }
}
