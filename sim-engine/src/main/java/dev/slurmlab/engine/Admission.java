package dev.slurmlab.engine;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns submissions into pending jobs, and splits tasks off arrays. */
final class Admission {
    private final Controller controller;
    private final Clock clock;
    private final JobTable jobs;
    private final Vetting vetting;
    private final int maxArraySize;

    Admission(Controller controller, Site site, Clock clock, JobTable jobs) {
        this.controller = controller;
        this.clock = clock;
        this.jobs = jobs;
        vetting = new Vetting(controller, site);
        maxArraySize = Math.min(ArrayTasks.LARGEST, site.settings().count("MaxArraySize", 1001));
    }

    /** Takes one submission, or those of a history's tasks that queued as one job. */
    void submit(List<Submission> submissions) {
        clock.active();
        LiveJob job;
        try {
            job = accept(submissions);
        } catch (Refused e) {
            submissions.forEach(
                    one -> controller.listener.rejected(new Rejection(clock.now(), one, e.message, e.detail)));
            return;
        }
        job.submission.cancelAfter().ifPresent(seconds -> cancelAt(clock.now() + seconds, job));
        controller.drift.submitted(job, submissions);
        controller.warmStart.submitted(job, submissions);
        if (job.tasks != null
                && job.dependency != null
                && job.dependency.has(Dependency.Type.AFTERCORR)
                && !job.submission.neverRan()
                && (job.hold == null || !job.submission.isOfHistory())) {
            // Each task waits for a different job.
            splitAll(job);
        }
        controller.eligibility.review(job);
        controller.mainPass.submitted(job);
    }

    private void cancelAt(long time, LiveJob job) {
        if (job.submission.arrayJob() > 0) {
            job.cancellation = clock.at(
                    time,
                    () -> controller.lifecycle.cancel(job, job.identity.user().uid()));
        } else {
            job.family.cancellation = clock.at(time, () -> controller.lifecycle.cancel(job.family));
        }
    }

    private void splitAll(LiveJob array) {
        while (array.tasks != null) {
            controller.eligibility.review(split(array, array.tasks.first()));
        }
    }

    private LiveJob accept(List<Submission> submissions) {
        Submission submission = submissions.get(submissions.size() - 1);
        JobRequest request = filtered(submission.request());
        ArrayTasks tasks =
                request.array().isEmpty() ? null : new ArrayTasks(submissions, request.array(), maxArraySize);
        if (tasks != null && !submission.components().isEmpty()) {
            throw new Refused(Refused.ARRAY, "a heterogeneous job cannot be an array");
        }
        int count = tasks == null ? 1 + submission.components().size() : tasks.remaining();
        Vetting.Proof proof = !submission.isOfHistory()
                ? Vetting.Proof.NONE
                : controller.warmStart.isWarming() ? Vetting.Proof.PAST : Vetting.Proof.ACCEPTED;
        if (proof == Vetting.Proof.NONE
                || (proof == Vetting.Proof.ACCEPTED && controller.drift.reallyFillsTable(count))) {
            jobs.requireRoom(count);
        }
        List<Vetting.Vetted> parts = new ArrayList<>(1);
        parts.add(vetting.submission(request, count, proof));
        for (JobRequest component : submission.components()) {
            parts.add(vetting.submission(filtered(component), count, proof));
        }
        Dependency dependency = dependency(request, submission.isOfHistory());
        long begin = time(request.begin(), Times.UNKNOWN);
        long deadline = time(request.deadline(), Times.NEVER);

        Family family = jobs.familyFor(submission, count);
        family.isArray = tasks != null;
        family.throttle = Math.max(family.throttle, tasks == null ? 0 : tasks.throttle);
        List<LiveJob> members = new ArrayList<>(parts.size());
        for (Vetting.Vetted part : parts) {
            LiveJob job = jobs.newJob(family, submission, part.identity(), part.request(), members.size());
            members.add(job);
            job.tasks = tasks;
            if (tasks != null && tasks.remaining() == 1 && submission.arrayJob() > 0) {
                split(job, tasks.first());
            }
            job.submitTime = clock.now();
            job.beginTime = begin;
            job.deadline = deadline;
            job.hold = request.has(JobRequest.Flag.HOLD) ? Reasons.HELD_BY_USER : null;
            controller.eligibility.accrual().submitted(job);
            setEntries(job, part);
            enlist(job);
            controller.priorities.assign(job);
            controller.listener.submitted(job);
        }
        controller.counters.add("submitted", count);
        LiveJob leader = members.get(0);
        controller.eligibility.setDependency(leader, dependency);
        return leader;
    }

    private JobRequest filtered(JobRequest request) {
        JobRequest filtered = request;
        try {
            for (SubmitFilter filter : controller.filters) {
                filtered = filter.filter(filtered);
            }
        } catch (SubmitFilter.Refusal e) {
            throw new Refused("Unspecified error", String.valueOf(e.getMessage()));
        }
        return filtered;
    }

    /** That a real cluster {@code accepted} the job shows that it knew the jobs which the dependency names. */
    @Nullable
    Dependency dependency(JobRequest request, boolean accepted) {
        boolean mustExist = !accepted && controller.release.has(Release.Behaviour.DEPENDENCY_TARGET_MUST_EXIST);
        return request.dependency().isEmpty() ? null : Dependency.parse(request.dependency(), jobs, mustExist);
    }

    long time(String text, long unset) {
        try {
            return text.isEmpty() ? unset : Times.parseFuture(text, clock.now(), controller.site.zone());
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
        jobs.setEntries(job, terms);
        for (Entry entry : job.entries) {
            entry.taskKey =
                    job.tasks == null ? job.task : job.submission.arrayJob() > 0 ? job.tasks.last() : Integer.MAX_VALUE;
            controller.preemption.classify(entry);
            if (entry.ownsNodes()) {
                controller.queue.likenesses.tellUsersApart(controller.queue);
            }
        }
        controller.limits.submitted(job);
    }

    /** Makes a new or requeued job one of the pending ones. */
    void enlist(LiveJob job) {
        controller.priorities.add(job);
        controller.eligibility.singletons().put(job);
        if (job.family.isArray) {
            job.family.waitingTasks.add(job);
        }
    }

    /** Takes a job out of the pending ones, as it starts or ends. */
    void delist(LiveJob job) {
        controller.eligibility.withdraw(job);
        controller.priorities.remove(job);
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
    LiveJob split(LiveJob array, int index) {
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
                jobs.newJob(array.family, own != null ? own : array.submission, array.identity, array.request, 0);
        task.task = index;
        task.inherit(array);
        jobs.setEntries(task, array.entries.stream().map(entry -> entry.terms).toList());
        for (Entry entry : task.entries) {
            entry.priority = array.entries.get(entry.ordinal).priority;
            entry.taskKey = index;
            controller.preemption.classify(entry);
        }
        controller.eligibility.setDependency(task, array.dependency);
        enlist(task);
        if (tasks.remaining() == 1 && !controller.release.has(Release.Behaviour.NEWER_CLIENT_LAYOUTS)) {
            // Older releases show the last task under its own index straight away.
            split(array, tasks.first());
        }
        return task;
    }

    /** Changes a pending job's request, or throws {@link Refused} and changes nothing. */
    void update(LiveJob job, JobRequest request) {
        Vetting.Vetted vetted = vetting.update(request);
        controller.eligibility.withdraw(job);
        controller.eligibility.singletons().remove(job);
        controller.limits.withdrawn(job);
        long priority = job.entries.get(0).priority;
        job.request = request;
        controller.priorities.remove(job);
        setEntries(job, vetted);
        controller.priorities.add(job);
        controller.eligibility.singletons().put(job);
        job.entries.forEach(entry -> entry.priority = priority);
        if (controller.priorities.policy().ages() && !job.priorityIsFixed) {
            controller.priorities.assign(job);
        }
        controller.eligibility.reviewSoon(job.family.leaderOf(job));
    }

    /** Vets a pending job again after the cluster has changed. One that no longer passes stays as it was. */
    void reconsider(LiveJob job) {
        try {
            update(job, job.request);
        } catch (Refused e) {
            controller.eligibility.reviewSoon(job);
        }
    }

    Optional<String> whyNever(JobRequest request) {
        try {
            JobRequest filtered = filtered(request);
            if (!filtered.array().isEmpty()) {
                jobs.requireRoom(new ArrayTasks(filtered.array(), maxArraySize).remaining());
            }
            // A reservation may be made later in the workload.
            JobRequest plain =
                    controller.reservations.find(filtered.reservation()).isPresent()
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
                .or(() -> Optional.ofNullable(controller.limits.exceededAlone(terms, limit)));
    }
}
