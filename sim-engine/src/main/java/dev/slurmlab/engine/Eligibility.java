package dev.slurmlab.engine;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decides which pending jobs are in the queue. Slurm looks at every job whenever it builds one; here a job is looked at
 * only when something that holds it has changed, but still not before the next build, so that the times agree.
 */
final class Eligibility {
    private record Review(long time, long order, LiveJob job) {}

    private final Controller controller;
    private final Clock clock;
    private final PendingQueue queue;
    private final Accrual accrual;
    private final Singletons singletons;
    private final boolean killsInvalid;
    private final Deque<LiveJob> due = new ArrayDeque<>();
    private final PriorityQueue<Review> timed =
            new PriorityQueue<>(Comparator.comparingLong(Review::time).thenComparingLong(Review::order));
    private long reviews;

    Eligibility(Controller controller, Site site, Clock clock, PendingQueue queue, JobTable jobs) {
        this.controller = controller;
        this.clock = clock;
        this.queue = queue;
        accrual = new Accrual(site, clock);
        singletons = new Singletons(jobs);
        killsInvalid = site.settings().options("DependencyParameters").has("kill_invalid_depend")
                || site.settings().options("SchedulerParameters").has("kill_invalid_depend");
    }

    Accrual accrual() {
        return accrual;
    }

    Singletons singletons() {
        return singletons;
    }

    /** Brings the queue up to date, as the start of a pass or cycle does. */
    PendingQueue build() {
        catchUp();
        queue.update();
        return queue;
    }

    /** Looks at the jobs for which something has changed. */
    void catchUp() {
        while (nextReview() <= clock.now()) {
            LiveJob job = timed.remove().job;
            job.nextReview = Times.NEVER;
            clock.active();
            reviewSoon(job);
        }
        while (!due.isEmpty()) {
            LiveJob job = due.remove();
            job.dueForReview = false;
            review(job);
        }
        accrual.fillSlots();
    }

    /** When time alone next changes some job's eligibility. */
    long nextReview() {
        while (!timed.isEmpty()
                && (timed.element().job.nextReview != timed.element().time || timed.element().job.pendingAt < 0)) {
            timed.remove();
        }
        return timed.isEmpty() ? Times.NEVER : timed.element().time;
    }

    void reviewSoon(LiveJob job) {
        if (!job.dueForReview && job.pendingAt >= 0) {
            job.dueForReview = true;
            due.add(job);
            clock.changed();
        }
    }

    /** A member of a family has started or ended: its dependents, namesakes and throttled tasks may be free now. */
    void progressed(LiveJob job) {
        Family family = job.family;
        if (!family.dependents.isEmpty()) {
            family.dependents.removeIf(dependent -> dependent.dependency == null || dependent.pendingAt < 0);
            for (LiveJob dependent : family.dependents) {
                if (requireNonNull(dependent.dependency).concerns(dependent, job)) {
                    reviewSoon(dependent);
                }
            }
        }
        for (LiveJob namesake : singletons.nextInLine(job)) {
            if (namesake.dependency != null) {
                reviewSoon(namesake);
            }
        }
        if (family.throttle > 0 && family.isThrottled()) {
            family.waitingTasks.stream()
                    .filter(task -> task.eligible)
                    .forEach(task -> block(task, Reasons.ARRAY_LIMIT));
        } else if (family.throttle > 0) {
            family.waitingTasks.stream().filter(task -> !task.eligible).forEach(this::reviewSoon);
        }
    }

    void setDependency(LiveJob job, @Nullable Dependency dependency) {
        job.dependency = dependency;
        if (dependency != null) {
            dependency.terms().stream()
                    .map(Dependency.Term::target)
                    .filter(Objects::nonNull)
                    .forEach(target -> target.dependents.add(job));
        }
    }

    /** Looks at a job at once. The further components of a heterogeneous job follow the first. */
    void review(LiveJob job) {
        if (job.pendingAt < 0 || job.component > 0) {
            return;
        }
        job.nextReview = Times.NEVER;
        String cause = blocker(job);
        if (cause == null) {
            admit(job);
        } else if (cause.equals(Reasons.NEVER_SATISFIED) && killsInvalid(job)) {
            job.waitsFor(Reasons.DEPENDENCY);
            controller.lifecycle.endPending(job, JobState.CANCELLED);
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
        long satisfied = job.dependency == null ? 0 : job.dependency.satisfiedAt(job, singletons);
        if (satisfied > clock.now()) {
            reviewAt(job, satisfied);
            return satisfied == Dependency.IMPOSSIBLE ? Reasons.NEVER_SATISFIED : Reasons.DEPENDENCY;
        }
        job.dependency = null;
        if (job.beginTime > clock.now()) {
            reviewAt(job, job.beginTime);
            return Reasons.BEGIN_TIME;
        }
        if (job.family.isThrottled()) {
            return Reasons.ARRAY_LIMIT;
        }
        AdvanceReservation reservation = job.entries.get(job.entries.size() - 1).reservation();
        if (reservation != null && !reservation.flexible && !reservation.isActive(clock.now())) {
            return reservation.ended ? Reasons.RESERVATION_DELETED : Reasons.RESERVATION;
        }
        return null;
    }

    private void block(LiveJob job, String cause) {
        withdraw(job);
        job.eligibleTime = cause.equals(Reasons.BEGIN_TIME) ? job.beginTime : Times.UNKNOWN;
        job.waitsFor(cause);
        if (job.hold != null) {
            accrual.held(job);
        }
    }

    /** Takes a job out of the queue. */
    void withdraw(LiveJob job) {
        job.eligible = false;
        job.plan = null;
        accrual.stop(job);
        for (Entry entry : job.entries) {
            queue.setWaiting(entry, false);
        }
        clock.changed();
    }

    private void admit(LiveJob job) {
        if (job.eligibleTime == Times.UNKNOWN || job.eligibleTime > clock.now()) {
            job.eligibleTime = clock.now();
        }
        if (job.deadline != Times.NEVER) {
            long lastChance = job.deadline - Deadlines.needs(job);
            if (clock.now() > lastChance) {
                controller.lifecycle.endPending(job, JobState.DEADLINE);
                return;
            }
            reviewAt(job, lastChance + 1);
        }
        if (!job.eligible) {
            job.eligible = true;
            accrual.becameEligible(job);
        }
        job.waitsFor(Reasons.NONE);
        job.reasonEntry = null;
        job.reasonPass = controller.mainPass.passes();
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
        clock.changed();
    }

    /** What keeps an entry out of the queue although its job is eligible, or null. */
    static @Nullable String obstacle(Entry entry) {
        Misfit misfit = entry.terms.misfit();
        return misfit != null ? misfit.reason() : entry.policy().stopped();
    }

    private void reviewAt(LiveJob job, long time) {
        if (time < Times.NEVER) {
            job.nextReview = time;
            timed.add(new Review(time, reviews++, job));
            if (controller.mainPass.interval() == Times.NEVER) {
                // No periodic pass will come to look, and the run would wait for one for ever.
                clock.inBackground(time, this::build);
            }
        }
    }
}
