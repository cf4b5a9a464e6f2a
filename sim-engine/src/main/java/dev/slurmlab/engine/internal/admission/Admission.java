package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.accounts.Accrual;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.ArrayTasks;
import dev.slurmlab.engine.internal.jobs.Counters;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.Family;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Dependency;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.queue.Singletons;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.terms.Misfit;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns submissions into pending jobs, as Slurm's {@code job_allocate} does, and splits tasks off arrays. */
public final class Admission {
    /** A new job, with its submission, or those of the tasks of a history that queue as it. */
    public record Accepted(LiveJob job, List<Submission> submissions) {}

    public final Signal<Accepted> accepted = new Signal<>();

    /** That job has since been looked at, and is in the queue if it is eligible. */
    public final Signal<LiveJob> queued = new Signal<>();

    private final Site site;
    private final Release release;
    private final RunListener listener;
    private final Changes changes;
    private final Bounds bounds;
    private final Counters counters;
    private final LimitKeeper limits;
    private final Accrual accrual;
    private final Reservations reservations;
    private final PendingJobs pending;
    private final PendingQueue queue;
    private final Singletons singletons;
    private final Priorities priorities;
    private final Eligibility eligibility;
    private final SubmitRetries retries;
    private final SubmitFilters filters;
    private final Clock clock;
    private final JobTable jobTable;
    private final Vetting vetting;
    private final int maxArraySize;

    public Admission(
            Site site,
            Clock clock,
            JobTable jobTable,
            Vetting vetting,
            RunListener listener,
            Changes changes,
            Bounds bounds,
            Counters counters,
            LimitKeeper limits,
            Accrual accrual,
            Reservations reservations,
            PendingJobs pending,
            PendingQueue queue,
            Singletons singletons,
            Priorities priorities,
            Eligibility eligibility,
            SubmitRetries retries,
            SubmitFilters filters) {
        this.site = site;
        release = site.release();
        this.listener = listener;
        this.changes = changes;
        this.bounds = bounds;
        this.counters = counters;
        this.limits = limits;
        this.accrual = accrual;
        this.reservations = reservations;
        this.pending = pending;
        this.queue = queue;
        this.singletons = singletons;
        this.priorities = priorities;
        this.eligibility = eligibility;
        this.retries = retries;
        this.filters = filters;
        this.clock = clock;
        this.jobTable = jobTable;
        this.vetting = vetting;
        maxArraySize =
                Math.min(TaskRange.MOST_TASKS, site.settings().count("MaxArraySize", SlurmDefaults.MAX_ARRAY_SIZE));
    }

    /** Takes one submission, or those of a history's tasks that queued as one job. */
    public void submit(List<Submission> submissions) {

        if (submissions.get(0).request().has(JobRequest.Flag.TEST_ONLY)) {
            return;
        }
        LiveJob job;
        try {
            job = accept(submissions);
        } catch (Refused e) {
            if (e.message.equals(Refused.NODE_CONFIG) && !submissions.get(0).isOfHistory()) {
                jobTable.keepRefused(submissions.get(0));
            }
            if (e.leftRecord()) {
                changes.activity(StateChange.SUBMITTED, null);
            } else {
                changes.idleActivity();
            }
            submissions.forEach(one -> listener.rejected(new Rejection(clock.now(), one, e.message, e.detail)));
            return;
        }
        changes.activity(StateChange.SUBMITTED, job);
        retries.submitted(job, submissions);
        accepted.send(new Accepted(job, submissions));
        Dependency dependency = pending.dependency(job);
        if (job.tasks != null
                && dependency != null
                && dependency.has(Dependency.Type.AFTERCORR)
                && !job.submission.neverRan()
                && (job.hold == null || !job.submission.isOfHistory())) {
            // Each task waits for a different job.
            splitAll(job);
        }
        eligibility.review(job);
        queued.send(job);
    }

    private void splitAll(LiveJob array) {
        while (array.tasks != null) {
            eligibility.review(split(array, array.tasks.first()));
        }
    }

    private LiveJob accept(List<Submission> submissions) {
        Submission submission = submissions.get(submissions.size() - 1);
        if (!submission.isOfHistory()) {
            ClientChecks.check(submission.request(), release);
            submission.components().forEach(component -> ClientChecks.check(component, release));
        }
        boolean ofHistory = bounds.isHistory() || submission.isOfHistory();
        JobRequest request = filters.submit(
                submission.request(), ofHistory, submission.components().isEmpty() ? -1 : 0);
        ArrayTasks tasks =
                request.array().isEmpty() ? null : new ArrayTasks(submissions, request.array(), maxArraySize);
        if (tasks != null && !submission.components().isEmpty()) {
            throw new Refused(Refused.ARRAY, "a heterogeneous job cannot be an array");
        }
        int count = tasks == null ? 1 + submission.components().size() : tasks.remaining();
        Vetting.Proof proof = !submission.isOfHistory()
                ? Vetting.Proof.NONE
                : bounds.isWarming(clock.now()) ? Vetting.Proof.PAST : Vetting.Proof.ACCEPTED;
        if (proof == Vetting.Proof.NONE || (proof == Vetting.Proof.ACCEPTED && retries.reallyFillsTable(count))) {
            jobTable.requireRoom(count);
        }
        List<Vetting.Vetted> parts = new ArrayList<>(1);
        parts.add(vetting.submission(request, count, proof));
        for (JobRequest component : submission.components()) {
            parts.add(vetting.submission(filters.submit(component, ofHistory, parts.size()), count, proof));
        }
        Dependency dependency = dependency(request, submission.isOfHistory());
        long begin = time(request.begin(), Times.UNKNOWN);
        long deadline = time(request.deadline(), Times.NEVER);

        Family family = jobTable.familyFor(submission, count, tasks != null);
        family.throttle = Math.max(family.throttle, tasks == null ? 0 : tasks.throttle);
        List<LiveJob> members = new ArrayList<>(parts.size());
        for (Vetting.Vetted part : parts) {
            LiveJob job = jobTable.newJob(family, submission, part.identity(), part.request(), members.size());
            members.add(job);
            job.tasks = tasks;
            if (tasks != null && tasks.remaining() == 1 && submission.arrayJob() > 0) {
                split(job, tasks.first());
            }
            job.submitTime = clock.now();
            job.beginTime = begin;
            job.deadline = deadline;
            job.hold = request.has(JobRequest.Flag.HOLD) ? PendingReasons.HELD_BY_USER : null;
            accrual.submitted(job);
            setEntries(job, part);
            enlist(job);
            priorities.assign(job);
            listener.submitted(job);
        }
        counters.add("submitted", count);
        LiveJob leader = members.get(0);
        eligibility.setDependency(leader, dependency);
        return leader;
    }

    /** That a real cluster {@code accepted} the job shows that it knew the jobs which the dependency names. */
    @Nullable
    public Dependency dependency(JobRequest request, boolean accepted) {
        boolean mustExist = !accepted && release.has(Release.Behaviour.DEPENDENCY_TARGET_MUST_EXIST);
        return request.dependency().isEmpty() ? null : Dependency.parse(request.dependency(), jobTable, mustExist);
    }

    public long time(String text, long unset) {
        try {
            return text.isEmpty() ? unset : Times.parseFuture(text, clock.now(), site.zone());
        } catch (InputException e) {
            throw new Refused("Invalid time specified", e.problem());
        }
    }

    private void setEntries(LiveJob job, Vetting.Vetted vetted) {
        List<Entry.Terms> terms = vetted.terms();
        if (job.family.isHeterogeneous()) {
            // A component is planned in one place only.
            List<Entry.Terms> plain =
                    terms.stream().filter(one -> one.kind() == Entry.Kind.PLAIN).toList();
            terms = List.of(plain.stream()
                    .filter(one -> one.misfit() == null)
                    .findFirst()
                    .orElse(plain.get(0)));
        }
        job.identity = vetted.identity();
        job.licenses = vetted.licenses();
        jobTable.setEntries(job, terms);
        for (Entry entry : job.entries) {
            entry.taskKey =
                    job.tasks == null ? job.task : job.submission.arrayJob() > 0 ? job.tasks.last() : Integer.MAX_VALUE;
            queue.classify(entry);
            if (entry.ownsNodes()) {
                queue.kinds.tellUsersApart(queue);
            }
        }
        limits.submitted(job);
    }

    /** Makes a new or requeued job one of the pending ones. */
    public void enlist(LiveJob job) {
        pending.add(job);
        singletons.put(job);
        if (job.family.isArray) {
            job.family.waitingTasks.add(job);
        }
    }

    /** Takes a job out of the pending ones, as it starts or ends. */
    public void delist(LiveJob job) {
        eligibility.withdraw(job);
        pending.remove(job);
        if (job.family.isArray) {
            job.family.waitingTasks.remove(job);
        }
        job.family.unstarted -= job.count();
        job.family.lastStart = clock.now();
        if (!job.family.awaitedStarts.isEmpty()) {
            job.family.awaitedStarts.replaceAll((task, time) -> job.includes(task) ? clock.now() : time);
        }
    }

    /** Gives one task of an array a pending job of its own. The last task keeps the array's. */
    public LiveJob split(LiveJob array, int index) {
        ArrayTasks tasks = array.tasks;
        if (tasks == null || tasks.remaining() == 1) {
            array.tasks = null;
            array.task = index;
            return array;
        }
        Submission own = tasks.submissionOf(index);
        if (own != null && index == tasks.last()) {
            // The array's job has this task's id, so the others must leave it.
            splitAll(array);
            return array;
        }
        tasks.remove(index);
        LiveJob task =
                jobTable.newJob(array.family, own != null ? own : array.submission, array.identity, array.request, 0);
        task.task = index;
        task.inherit(array);
        jobTable.split(array, task);
        jobTable.setEntries(
                task, array.entries.stream().map(entry -> entry.terms).toList());
        for (Entry entry : task.entries) {
            entry.setPriority(array.entries.get(entry.ordinal).rawPriority());
            entry.taskKey = index;
            queue.classify(entry);
        }
        eligibility.setDependency(task, pending.dependency(array));
        enlist(task);
        if (tasks.remaining() == 1 && !release.has(Release.Behaviour.NEWER_CLIENT_LAYOUTS)) {
            // Older releases show the last task under its own index straight away.
            split(array, tasks.first());
        }
        return task;
    }

    /** Changes a pending job's request, or throws {@link Refused} and changes nothing. */
    public void update(LiveJob job, JobRequest request) {
        Vetting.Vetted vetted = vetting.update(request);
        eligibility.withdraw(job);
        singletons.remove(job);
        limits.withdrawn(job);
        long priority = job.entries.get(0).rawPriority();
        job.request = request;
        pending.remove(job);
        setEntries(job, vetted);
        pending.add(job);
        singletons.put(job);
        job.entries.forEach(entry -> entry.setPriority(priority));
        if (priorities.policy().ages() && !job.priorityIsFixed) {
            priorities.assign(job);
        }
        eligibility.reviewSoon(job.family.leaderOf(job));
    }

    /** Makes a change to the cluster, and vets the pending jobs again. The queue must hear of it before it is made. */
    public void reconsiderAfter(Runnable change) {
        List<LiveJob> jobs = jobTable.pending();
        jobs.forEach(queue::rekey);
        change.run();
        jobs.forEach(this::reconsider);
    }

    /** Vets a pending job again after the cluster has changed. One that no longer passes stays as it was. */
    public void reconsider(LiveJob job) {
        try {
            update(job, job.request);
        } catch (Refused e) {
            eligibility.reviewSoon(job);
        }
    }

    public Optional<String> whyNever(JobRequest request) {
        try {
            ClientChecks.check(request, release);
            JobRequest filtered = filters.submit(request, bounds.isHistory(), -1);
            if (!filtered.array().isEmpty()) {
                jobTable.requireRoom(new ArrayTasks(filtered.array(), maxArraySize).remaining());
            }
            // A reservation may be made later in the workload.
            JobRequest plain = reservations.find(filtered.reservation()).isPresent()
                    ? filtered
                    : filtered.toBuilder().reservation("").build();
            List<Optional<String>> causes = vetting.submission(plain, 1, Vetting.Proof.NONE).terms().stream()
                    .map(terms -> neverRuns(plain, terms))
                    .toList();
            return causes.stream().allMatch(Optional::isPresent) ? causes.get(0) : Optional.empty();
        } catch (Refused e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    private Optional<String> neverRuns(JobRequest request, Entry.Terms terms) {
        long limit = request.timeMin() > 0 ? request.timeMin() : terms.timeLimit();
        return Optional.ofNullable(terms.misfit())
                .map(Misfit::reason)
                .or(() -> Optional.ofNullable(terms.policy().stopped()))
                .or(() -> Optional.ofNullable(limits.exceededAlone(terms, limit)));
    }
}
