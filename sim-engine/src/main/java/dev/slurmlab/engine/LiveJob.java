package dev.slurmlab.engine;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job from submission until it has finished completing. The unstarted tasks of an array are one of these. */
final class LiveJob implements Job {

    static final int NO_TASK = -1;

    final Family family;

    /** How it behaves. The rest of a history's array has that of its last task. */
    final Submission submission;

    final long id;
    final int slot;
    /** Its place among the components of a heterogeneous job. */
    final int component;

    Identity identity;
    JobRequest request;
    List<Entry> entries = List.of();
    JobState state = JobState.PENDING;
    /** Its array index, once it stands for a single task. */
    int task = NO_TASK;
    /** The tasks that it still stands for, if it is the rest of an array. */
    @Nullable
    ArrayTasks tasks;

    long submitTime;
    long eligibleTime = Times.UNKNOWN;
    long accrueTime = Times.UNKNOWN;
    long beginTime = Times.UNKNOWN;
    long deadline = Times.NEVER;
    int restarts;

    /** How many of its submission's earlier runs are behind it. */
    int earlierRunsDone;

    /** Set where only these tasks of a history's array were cancelled. */
    Clock.@Nullable Timer cancellation;

    /** The uid of whoever cancelled it; negative if the controller did, or if the uid is unknown. */
    long cancelledBy = -1;

    Map<String, Long> licenses = Map.of();

    @Nullable
    Dependency dependency;
    /** The reason to show while it is held, or null. */
    @Nullable
    String hold;

    boolean priorityIsFixed;
    boolean eligible;
    /** Its place in the list of pending jobs, or -1. */
    int pendingAt = -1;

    /** How many of its entries, replaced ones included, the queue still holds. */
    int listedEntries;

    boolean dueForReview;
    long nextReview = Times.NEVER;

    String reason = Reasons.NONE;
    /** The main pass that last looked at it, or the one before it became eligible. */
    long reasonPass;

    @Nullable
    Entry reasonEntry;

    String lastBlocker = Reasons.NONE;
    ClusterState.@Nullable Plan plan;
    long plannedAt;
    long mayPreemptAgainAt;
    boolean heldByLimit;
    /** The {@link NodeStates#changes} at which submission found too few nodes up. */
    long nodeReasonAt = -1;

    /** The counters in which it counts as submitted, and as accruing. */
    List<Usage> submittedIn = List.of();

    long accrualSlots;

    @Nullable
    Run run;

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
    int count() {
        return tasks == null ? 1 : tasks.remaining();
    }

    /** Whether it is, or still stands for, the task of that index. */
    boolean includes(int index) {
        return tasks == null ? task == index : tasks.contains(index);
    }

    /** Takes over what a task has in common with the array that it leaves. */
    void inherit(LiveJob array) {
        submitTime = array.submitTime;
        eligibleTime = array.eligibleTime;
        accrueTime = array.accrueTime;
        beginTime = array.beginTime;
        deadline = array.deadline;
        licenses = array.licenses;
        hold = array.hold;
        priorityIsFixed = array.priorityIsFixed;
        reason = array.reason;
        lastBlocker = array.lastBlocker;
        submittedIn = array.submittedIn;
    }

    Run run() {
        if (run == null) {
            throw new IllegalStateException("job " + displayId() + " is pending");
        }
        return run;
    }

    /** Whether it holds resources. */
    boolean isActive() {
        return state == JobState.RUNNING || state == JobState.SUSPENDED;
    }

    void waitsFor(String cause) {
        reason = cause;
        if (!Reasons.isContention(cause)) {
            lastBlocker = cause.startsWith(Reasons.NODE_NOT_AVAILABLE) ? Reasons.NODE_NOT_AVAILABLE : cause;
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
        return run == null ? Times.UNKNOWN : run.expectedEnd;
    }

    @Override
    public Allocation allocation() {
        return run().allocation;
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
}
