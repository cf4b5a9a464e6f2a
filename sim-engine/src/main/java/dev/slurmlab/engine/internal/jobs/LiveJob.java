package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.terms.Identity;
import dev.slurmlab.engine.internal.terms.LimitUsage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job from submission until it has finished completing. The unstarted tasks of an array are one of these.
 *
 * <p>It holds what sacct and scontrol would show of it, and the limits in which it counts. What else the controller keeps is in a {@link JobPart}.
 */
public final class LiveJob implements Job {

    public static final int NO_TASK = -1;

    public final Family family;

    /** How it behaves. The rest of a history's array has that of its last task. */
    public final Submission submission;

    public final long id;
    final int slot;
    /** Its place among the components of a heterogeneous job. */
    public final int component;

    public Identity identity;
    public JobRequest request;
    public List<Entry> entries = List.of();
    public JobState state = JobState.PENDING;
    /** Its array index, once it stands for a single task. */
    public int task = NO_TASK;
    /** The tasks that it still stands for, if it is the rest of an array. */
    @Nullable
    public ArrayTasks tasks;

    public long submitTime;
    public long eligibleTime = Times.UNKNOWN;
    public long accrueTime = Times.UNKNOWN;
    public long beginTime = Times.UNKNOWN;
    public long deadline = Times.NEVER;
    public int restarts;

    /** The seconds for which it lacked only a shape of blocks, and since when it does so now. */
    long shapeWait;

    private long shapeWaitSince = Times.UNKNOWN;

    /** Its place in slurmctld's list of jobs, from which a sort of the queue starts. */
    public long listPosition;

    /** The uid of whoever cancelled it; negative if the controller did, or if the uid is unknown. */
    public long cancelledBy = -1;

    public Map<String, Long> licenses = Map.of();

    /** The seconds for which a predictor says that it will run. */
    public long prediction = Durations.UNLIMITED;

    /** The reason to show while it is held, or null. */
    @Nullable
    public String hold;

    public boolean priorityIsFixed;

    public String reason = PendingReasons.NONE;

    String lastBlocker = PendingReasons.NONE;
    /** The counters of limits in which it counts as submitted. */
    public List<LimitUsage> submittedIn = List.of();

    @Nullable
    Object[] parts = JobPart.NONE;

    @Nullable
    public JobRun run;

    LiveJob(
            Family family,
            Submission submission,
            long id,
            int slot,
            Identity identity,
            JobRequest request,
            int component) {
        this.family = family;
        this.submission = submission;
        this.id = id;
        this.slot = slot;
        this.identity = identity;
        this.request = request;
        this.component = component;
    }

    /** The number of jobs that it stands for. */
    public int count() {
        return tasks == null ? 1 : tasks.remaining();
    }

    /** Whether it is, or still stands for, the task of that index. */
    public boolean includes(int index) {
        return tasks == null ? task == index : tasks.contains(index);
    }

    /** Takes over what a task has in common with the array that it leaves. */
    public void inherit(LiveJob array) {
        submitTime = array.submitTime;
        eligibleTime = array.eligibleTime;
        accrueTime = array.accrueTime;
        beginTime = array.beginTime;
        deadline = array.deadline;
        licenses = array.licenses;
        prediction = array.prediction;
        hold = array.hold;
        priorityIsFixed = array.priorityIsFixed;
        reason = array.reason;
        lastBlocker = array.lastBlocker;
        submittedIn = array.submittedIn;
    }

    public JobRun run() {
        if (run == null) {
            throw new IllegalStateException("job " + displayId() + " is pending");
        }
        return run;
    }

    /** Whether it holds resources. */
    public boolean isActive() {
        return state == JobState.RUNNING || state == JobState.SUSPENDED;
    }

    public void waitsFor(String cause) {
        reason = cause;
        if (!PendingReasons.isContention(cause)) {
            lastBlocker = cause.startsWith(PendingReasons.NODE_NOT_AVAILABLE) ? PendingReasons.name(cause) : cause;
        }
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public String displayId() {
        if (tasks != null) {
            return family.id + "_[" + tasks.describe() + "]";
        }
        if (task != NO_TASK) {
            return family.id + "_" + task;
        }
        return family.isHeterogeneous() ? family.id + "+" + component : Long.toString(id);
    }

    @Override
    public int slot() {
        return slot;
    }

    @Override
    public JobRequest request() {
        return request;
    }

    @Override
    public int association() {
        return identity.association();
    }

    @Override
    public long listPosition() {
        return listPosition;
    }

    @Override
    public Qos qos() {
        return identity.qos();
    }

    @Override
    public Map<String, Long> licenses() {
        return Collections.unmodifiableMap(licenses);
    }

    @Override
    public JobState state() {
        return state;
    }

    @Override
    public List<QueueEntry> entries() {
        return Collections.unmodifiableList(entries);
    }

    @Override
    public Entry entry() {
        return run == null ? entries.get(0) : run.entry;
    }

    @Override
    public long submitTime() {
        return submitTime;
    }

    @Override
    public long eligibleTime() {
        return eligibleTime;
    }

    @Override
    public long accrueTime() {
        return accrueTime;
    }

    @Override
    public long startTime() {
        return run == null ? Times.UNKNOWN : run.start;
    }

    @Override
    public long expectedEnd() {
        return run == null ? Times.UNKNOWN : Math.min(run.expectedEnd, run.predictedEnd);
    }

    @Override
    public long limitEnd() {
        return run == null ? Times.UNKNOWN : run.expectedEnd;
    }

    @Override
    public Allocation allocation() {
        return run().allocation;
    }

    @Override
    public Allocation countedCpus() {
        return run().countedCpus;
    }

    @Override
    public Tres allocatedTres() {
        return run == null ? Tres.NONE : run.tres;
    }

    @Override
    public double billing() {
        return run == null ? 0 : run.billing;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    // Drawing an identity hash costs more than the rest of putting a job in a set.
    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public String toString() {
        return "job " + displayId();
    }

    public void beginShapeWait(long now) {
        endShapeWait(now);
        shapeWaitSince = now;
    }

    public void endShapeWait(long now) {
        shapeWait += shapeWaitSince == Times.UNKNOWN ? 0 : now - shapeWaitSince;
        shapeWaitSince = Times.UNKNOWN;
    }
}
