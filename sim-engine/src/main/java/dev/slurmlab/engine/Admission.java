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

    void submit(Submission submission) {
        clock.active();
        LiveJob job;
        try {
            job = accept(submission);
        } catch (Refused e) {
            controller.listener.rejected(new Rejection(clock.now(), submission, e.message, e.detail));
            return;
        }
        Family family = job.family;
        if (submission.cancelAfter().isPresent()) {
            family.cancellation = clock.at(
                    clock.now() + submission.cancelAfter().getAsLong(), () -> controller.lifecycle.cancel(family));
        }
        controller.warmStart.submitted(job);
        if (job.tasks != null && job.dependency != null && job.dependency.has(Dependency.Type.AFTERCORR)) {
            // Each task waits for a different job.
            while (job.tasks != null) {
                controller.eligibility.review(split(job, job.tasks.first()));
            }
        }
        controller.eligibility.review(job);
        controller.mainPass.submitted(job);
    }

    private LiveJob accept(Submission submission) {
        JobRequest request = filtered(submission.request());
        ArrayTasks tasks = request.array().isEmpty() ? null : new ArrayTasks(request.array(), maxArraySize);
        if (tasks != null && !submission.components().isEmpty()) {
            throw new Refused(Refused.ARRAY, "a heterogeneous job cannot be an array");
        }
        int count = tasks == null ? 1 + submission.components().size() : tasks.remaining();
        jobs.requireRoom(count);
        List<Vetting.Vetted> parts = new ArrayList<>(1);
        parts.add(vetting.submission(request, count));
        for (JobRequest component : submission.components()) {
            parts.add(vetting.submission(filtered(component), count));
        }
        Dependency dependency = dependency(request);
        long begin = time(request.begin(), Times.UNKNOWN);
        long deadline = time(request.deadline(), Times.NEVER);

        Family family = jobs.newFamily(submission, count);
        family.isArray = tasks != null;
        family.throttle = tasks == null ? 0 : tasks.throttle;
        for (Vetting.Vetted part : parts) {
            LiveJob job = jobs.newJob(family, part.identity(), part.request(), family.members.size());
            job.tasks = tasks;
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
        LiveJob leader = family.members.iterator().next();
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

    @Nullable
    Dependency dependency(JobRequest request) {
        return request.dependency().isEmpty() ? null : Dependency.parse(request.dependency(), jobs, controller.release);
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
            entry.taskKey = job.tasks == null ? job.task : Integer.MAX_VALUE;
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
        controller.eligibility.singletons().add(job);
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
        tasks.remove(index);
        LiveJob task = jobs.newJob(array.family, array.identity, array.request, 0);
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
        controller.eligibility.singletons().add(job);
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
            List<Optional<String>> causes = vetting.submission(plain, 1).terms().stream()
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
