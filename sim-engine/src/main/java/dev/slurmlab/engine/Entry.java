package dev.slurmlab.engine;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job as a candidate in one partition. */
final class Entry implements QueueEntry {
    /** Why the entry exists, in the order in which a job's entries are tried. */
    enum Kind {
        MAGNETIC,
        PREFERRED,
        PLAIN
    }

    /** What admission works out about an entry. The tasks of an array share it. */
    record Terms(
            PartitionPolicy policy,
            Shape shape,
            LimitRules rules,
            long timeLimit,
            Tres requested,
            Kind kind,
            @Nullable AdvanceReservation reservation,
            @Nullable Misfit misfit) {}

    final LiveJob job;
    final int slot;
    final int ordinal;
    final Terms terms;
    // Copies of what every pass reads.
    final Shape shape;
    final LimitRules rules;
    final int partitionIndex;
    final int userIndex;
    final boolean hasUsageThreshold;
    final List<QueueEntry> alone = List.of(this);

    long priority;
    /** The queue's keys ahead of priority: reservation and tier, and above them any precedence that is in force. */
    long rank;

    /** Its place by preemption, which counts only while a job that can preempt is in the queue. */
    int precedence;
    /** The key that orders the tasks of an array. */
    int taskKey;

    boolean canPreempt;
    /** Whether others of its partition and QOS might have different victims. */
    boolean hasOwnVictims;
    /** Its place among {@link Likenesses}, while it is listed. */
    int likeness;

    Likenesses.@Nullable Group group;

    @Nullable
    Entry previousAlike;

    @Nullable
    Entry nextAlike;
    /** Whether it is eligible, and whether the queue's array holds it; they agree after each update of the queue. */
    boolean waiting;

    boolean listed;

    Entry(LiveJob job, int slot, int ordinal, Terms terms) {
        this.job = job;
        this.slot = slot;
        this.ordinal = ordinal;
        this.terms = terms;
        this.shape = terms.shape();
        this.rules = terms.rules();
        this.partitionIndex = terms.policy().index;
        userIndex = job.identity.userIndex();
        hasUsageThreshold = job.qos().usageThreshold() > 0 && job.qos().has(Qos.Flag.ENFORCE_USAGE_THRESHOLD);
    }

    PartitionPolicy policy() {
        return terms.policy();
    }

    @Nullable
    AdvanceReservation reservation() {
        return terms.reservation();
    }

    /** Whether it keeps other users off its nodes. */
    boolean ownsNodes() {
        return job.request.sharing() == JobRequest.Sharing.USER || partition().exclusiveUser();
    }

    @Override
    public LiveJob job() {
        return job;
    }

    @Override
    public int slot() {
        return slot;
    }

    @Override
    public Partition partition() {
        return terms.policy().partition;
    }

    @Override
    public int partitionIndex() {
        return partitionIndex;
    }

    @Override
    public int userIndex() {
        return userIndex;
    }

    @Override
    public long priority() {
        return job.hold == null ? priority : 0;
    }

    @Override
    public long timeLimit() {
        return job.run != null && job.run.entry == this ? job.run.timeLimit : terms.timeLimit();
    }

    @Override
    public int likeness() {
        return likeness;
    }

    @Override
    public Demand demand() {
        return shape.demand;
    }

    @Override
    public Tres requestedTres() {
        return terms.requested();
    }

    @Override
    public NodeMask possibleNodes() {
        return shape.possible;
    }

    @Override
    public String toString() {
        return job + " in " + partition().name();
    }
}
