package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.internal.jobs.JobPart;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.time.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pending jobs, eligible or not, and what the queue keeps about each. */
public final class PendingJobs {
    /** How one job stands towards the queue. */
    static final class Standing {
        @Nullable
        Dependency dependency;

        boolean eligible;
        boolean dueForReview;
        long nextReview = Times.NEVER;

        /** How many of its entries, replaced ones included, the queue still holds. */
        private int listedEntries;

        ClusterState.@Nullable Plan plan;
        private long plannedAt;

        @Nullable
        String backfillLimit;

        /** Its places in the lists, or -1. */
        private int index = -1;

        private int watchedAt = -1;
    }

    /** A job has started or ended, and the queue keeps nothing about it any more. */
    public final Signal<LiveJob> forgotten = new Signal<>();

    private final JobPart<Standing> standings;
    private final List<LiveJob> all = new ArrayList<>();
    /** Those that may have entries which are neither in the queue nor deferred. */
    private final List<LiveJob> watched = new ArrayList<>();

    public PendingJobs(JobTable jobTable) {
        standings = jobTable.newPart(new Standing());
    }

    Standing of(LiveJob job) {
        return standings.own(job, Standing::new);
    }

    /** Counts an entry of a job as it joins or leaves the queue. */
    void countListed(LiveJob job, int change) {
        of(job).listedEntries += change;
        forgetIfDone(job);
    }

    /** Lets go of what is kept about a job that has started or ended, unless the queue has yet to look at it. */
    void forgetIfDone(LiveJob job) {
        Standing standing = standings.of(job);
        if (standing.listedEntries == 0
                && job.state != JobState.PENDING
                && standing.dependency == null
                && !standing.dueForReview) {
            standings.reset(job);
            forgotten.send(job);
        }
    }

    boolean hasListedEntries(LiveJob job) {
        return standings.of(job).listedEntries > 0;
    }

    /** In no useful order. */
    public List<LiveJob> all() {
        return all;
    }

    List<LiveJob> watched() {
        return watched;
    }

    void watch(LiveJob job) {
        Standing standing = of(job);
        if (standing.index >= 0 && standing.watchedAt < 0) {
            standing.watchedAt = watched.size();
            watched.add(job);
        }
    }

    /** The last of {@link #watched} takes the job's place. */
    void stopWatching(LiveJob job) {
        Standing standing = of(job);
        if (standing.watchedAt >= 0) {
            LiveJob last = watched.remove(watched.size() - 1);
            if (!last.equals(job)) {
                watched.set(standing.watchedAt, last);
                of(last).watchedAt = standing.watchedAt;
            }
            standing.watchedAt = -1;
        }
    }

    boolean contains(LiveJob job) {
        return standings.of(job).index >= 0;
    }

    public boolean isEligible(LiveJob job) {
        return standings.of(job).eligible;
    }

    /** Null once it is satisfied. */
    public @Nullable Dependency dependency(LiveJob job) {
        return standings.of(job).dependency;
    }

    public Optional<ClusterState.Plan> plan(LiveJob job) {
        return Optional.ofNullable(standings.of(job).plan);
    }

    /** Notes the reason of the limit that held the job when backfill last tried it, or that none did. */
    public void limitedInBackfill(LiveJob job, @Nullable String reason) {
        of(job).backfillLimit = reason;
    }

    public Optional<String> backfillLimit(LiveJob job) {
        return Optional.ofNullable(standings.of(job).backfillLimit);
    }

    /** Notes a start estimate. Of a job's entries and tasks in one cycle, the earliest is shown. */
    public void planned(LiveJob job, long now, long start, NodeMask nodes) {
        Standing standing = of(job);
        if (standing.plan == null || standing.plannedAt != now || start < standing.plan.start()) {
            standing.plan = new ClusterState.Plan(start, nodes.copy());
            standing.plannedAt = now;
        }
    }

    public void add(LiveJob job) {
        of(job).index = all.size();
        all.add(job);
        watch(job);
    }

    public void remove(LiveJob job) {
        LiveJob last = all.remove(all.size() - 1);
        if (!last.equals(job)) {
            all.set(of(job).index, last);
            of(last).index = of(job).index;
        }
        of(job).index = -1;
        stopWatching(job);
    }
}
