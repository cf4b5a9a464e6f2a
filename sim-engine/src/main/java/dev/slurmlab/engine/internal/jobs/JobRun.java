package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a job, from its allocation until its nodes have finished completing. */
public final class JobRun {
    public final Entry entry;

    /** These four shrink when a {@code --no-kill} job loses a node. */
    public Allocation allocation;

    public Allocation countedCpus;
    public Tres tres;
    public double billing;
    public final JobRecord.StartedBy startedBy;

    RunningJobs.@Nullable Listing listing;
    public long start;
    public long timeLimit;
    public long expectedEnd;

    /** When a predictor says that it ends. */
    public long predictedEnd = Times.NEVER;

    public long end = Times.UNKNOWN;
    /** Whether it still waits for nodes to boot. */
    public boolean configuring;

    /** False for a run of a history that is charged and recorded, but is over before anything is scheduled around it. */
    public boolean holdsNodes = true;

    /** Whether it is a run of a history that ends before scheduling begins. */
    public boolean endsInWarmUp;

    /** Seconds of work left as of {@link #resumedAt}. */
    public long workLeft;

    public long resumedAt;
    List<TimeSpan> suspensions = List.of();
    public long suspendedAt = Times.UNKNOWN;
    public boolean suspendedByAdmin;

    /** How often it has been suspended for each job, by that job's id and user. */
    public Map<String, Integer> suspendedBy = Map.of();

    /** The node on which its script still runs although it has left the job, or -1. */
    public int lostHost = -1;

    /** The record under which that script began, until it is final. */
    @Nullable
    JobRecord scriptRecord;
    /** Jobs on a higher level keep those on a lower one suspended. */
    public int gangLevel;

    public long gangTurn;
    /** Whether it has run since its slice began, rather than filling a gap in it. */
    public boolean hasSlice;

    /** Once a job has been chosen as a victim, its limit is no longer extended and it ends PREEMPTED. */
    public boolean preempted;

    public long graceEnd = Times.NEVER;
    public boolean requeueIfPreempted;
    /** Whether it goes back into the queue once it has finished completing. */
    public boolean requeues;

    public boolean cancelledWhileCompleting;

    /** If it repeats a run after which the job was really requeued, how that ended. */
    @Nullable
    public JobState requeuesAs;
    /** When it is to be killed for something other than its time limit. */
    public long killAt = Times.NEVER;

    public Timers.@Nullable Timer endTimer;

    /** Seconds for which it still counts against the limits on running minutes. */
    public long committed;

    public long chargedUntil;

    public JobRun(Entry entry, Allocation allocation, Tres tres, double billing, JobRecord.StartedBy startedBy) {
        this.entry = entry;
        this.allocation = allocation;
        countedCpus = allocation;
        this.tres = tres;
        this.billing = billing;
        this.startedBy = startedBy;
    }

    public NodeMask nodes() {
        return allocation.nodes();
    }

    public void cancelEndTimer() {
        if (endTimer != null) {
            endTimer.cancel();
            endTimer = null;
        }
    }

    /** Closes any suspension that is going on, and returns its length. */
    public long endSuspension(long now) {
        if (suspendedAt == Times.UNKNOWN) {
            return 0;
        }
        long length = now - suspendedAt;
        TimeSpan span = new TimeSpan(Math.max(start, suspendedAt), now);
        suspendedAt = Times.UNKNOWN;
        if (span.length() > 0) {
            suspensions = suspensions.isEmpty() ? new ArrayList<>() : suspensions;
            suspensions.add(span);
        }
        return length;
    }

    /** Begins a further record of the same run. */
    public void reopen(long now) {
        start = now;
        suspensions = List.of();
    }

    public List<TimeSpan> suspensionsSoFar() {
        return suspendedAt == Times.UNKNOWN
                ? suspensions
                : Stream.concat(
                                suspensions.stream(),
                                Stream.of(new TimeSpan(Math.max(start, suspendedAt), Times.NEVER)))
                        .toList();
    }
}
