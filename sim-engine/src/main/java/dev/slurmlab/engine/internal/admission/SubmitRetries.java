package dev.slurmlab.engine.internal.admission;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.terms.LimitUsage;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a replay that runs late from losing submissions. It counts a history's jobs for as long as they were in the real
 * cluster. One that meets a submit limit only by the replay's counts is tried again, as its owner would have done.
 */
public final class SubmitRetries {
    private record Departure(long time, List<LimitUsage> counters, int jobs) {}

    private final Changes changes;
    private final Bounds bounds;
    private final LimitKeeper limits;
    private final PendingJobs pending;
    private final Eligibility eligibility;
    private final Clock clock;
    private final long tableSize;
    private final PriorityQueue<Departure> departures = new PriorityQueue<>(Comparator.comparingLong(Departure::time));
    private final Map<LimitUsage, Deque<LiveJob>> waiting = new LinkedHashMap<>();
    private long reallyPresent;

    public SubmitRetries(
            Site site,
            Clock clock,
            Changes changes,
            Bounds bounds,
            LimitKeeper limits,
            PendingJobs pending,
            Eligibility eligibility) {
        this.changes = changes;
        this.bounds = bounds;
        this.limits = limits;
        this.pending = pending;
        this.eligibility = eligibility;
        this.clock = clock;
        // Against a history, Slurm's default is only a guess at the site's value.
        tableSize = site.settings().count("MaxJobCount", Integer.MAX_VALUE);
    }

    /** Brings the real counts up to now, and says whether {@code count} more jobs pass MaxJobCount by them. */
    boolean reallyFillsTable(int count) {
        departUpToNow();
        return reallyPresent + count > tableSize;
    }

    /** Counts a job that was just accepted, and holds it back if it has no room yet. */
    void submitted(LiveJob job, List<Submission> submissions) {
        if (!job.submission.isOfHistory()) {
            return;
        }
        departUpToNow();
        for (Submission one : submissions) {
            long stay = one.recorded()
                    .map(run -> run.end() - one.time())
                    .orElse(one.cancelAfter().orElse(Times.NEVER));
            Departure departure = new Departure(clock.now() + stay, job.submittedIn, job.count() / submissions.size());
            count(departure, 1);
            departures.add(departure);
        }
        LimitCheck full = bounds.isWarming(clock.now()) || job.hold != null ? null : fullCounter(job, 0);
        if (full != null) {
            limits.withdrawn(job);
            await(full, job);
        }
    }

    /** Lets in the waiting jobs that have room, now that a job has ended. */
    public void tryAgain() {
        if (waiting.isEmpty()) {
            return;
        }
        for (LimitUsage counter : List.copyOf(waiting.keySet())) {
            Deque<LiveJob> jobs = requireNonNull(waiting.get(counter));
            while (!jobs.isEmpty() && movesOn(jobs.element(), counter)) {
                jobs.remove();
            }
            if (jobs.isEmpty()) {
                waiting.remove(counter);
            }
        }
    }

    /** Whether the job no longer waits for this counter. */
    private boolean movesOn(LiveJob job, LimitUsage counter) {
        if (job.state != JobState.PENDING) {
            return true;
        }
        limits.withdrawn(job);
        LimitCheck full = fullCounter(job, job.count());
        if (full == null) {
            eligibility.setHold(job, null);
            limits.submitted(job);
            // The delay is the replay's doing, so it counts as waiting.
            job.eligibleTime =
                    pending.dependency(job) == null ? Math.max(job.submitTime, job.beginTime) : Times.UNKNOWN;
            eligibility.reviewSoon(job);
            changes.wantPass(StateChange.ELIGIBILITY, job);
        } else if (!full.usage().equals(counter)) {
            await(full, job);
        }
        return full == null || !full.usage().equals(counter);
    }

    private void await(LimitCheck full, LiveJob job) {
        eligibility.setHold(job, full.reason());
        waiting.computeIfAbsent(full.usage(), absent -> new ArrayDeque<>()).add(job);
    }

    private static @Nullable LimitCheck fullCounter(LiveJob job, int more) {
        for (Entry entry : job.entries) {
            for (LimitCheck check : entry.rules.atSubmission) {
                if (check.usage().submitted + more > check.value()) {
                    return check;
                }
            }
        }
        return null;
    }

    private void departUpToNow() {
        while (!departures.isEmpty() && departures.element().time <= clock.now()) {
            count(departures.remove(), -1);
        }
    }

    private void count(Departure departure, int sign) {
        reallyPresent += (long) sign * departure.jobs;
        departure.counters.forEach(counter -> counter.reallySubmitted += (long) sign * departure.jobs);
    }
}
