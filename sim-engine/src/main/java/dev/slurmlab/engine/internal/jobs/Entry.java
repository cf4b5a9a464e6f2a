package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.BlockMap;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.LimitRules;
import dev.slurmlab.engine.internal.terms.Misfit;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import org.jspecify.annotations.Nullable;

/** A job as a candidate in one partition. */
public final class Entry implements QueueEntry {
    /** Why the entry exists, in the order in which a job's entries are tried. */
    public enum Kind {
        MAGNETIC,
        PREFERRED,
        PLAIN
    }

    /** What admission works out about an entry. The tasks of an array share it. */
    public record Terms(
            PartitionPolicy policy,
            NodeRequest nodeRequest,
            LimitRules rules,
            long timeLimit,
            Tres requested,
            Kind kind,
            @Nullable AdvanceReservation reservation,
            @Nullable Misfit misfit) {
        /** As {@code equals}, which is slow to link for a record. */
        @SuppressWarnings("ReferenceEquality") // Its parts are shared where they are alike.
        public boolean repeats(Terms other) {
            return policy == other.policy
                    && nodeRequest == other.nodeRequest
                    && rules == other.rules
                    && timeLimit == other.timeLimit
                    && requested == other.requested
                    && kind == other.kind
                    && reservation == other.reservation
                    && misfit == other.misfit;
        }
    }

    public final LiveJob job;
    final int slot;
    public final int ordinal;
    public final Terms terms;
    // Copies of what every pass reads.
    public final NodeRequest nodeRequest;
    public final LimitRules rules;
    public final int partitionIndex;
    final int userIndex;
    public final boolean hasUsageThreshold;

    private long priority;
    /** Set while refreshes pass the entry over. */
    private @Nullable Refreshes missed;

    private int refreshesSeen;
    /** The queue's keys ahead of priority: reservation and tier. */
    public long rank;

    /** The number of its partition and QOS, by which preemption orders it. */
    public int preemptClass;
    /** The key that orders the tasks of an array. */
    public int taskKey;

    public boolean canPreempt;
    /** Whether others of its partition and QOS might have different victims. */
    public boolean hasOwnVictims;
    /** The number of its kind of request, while it is listed. */
    public int requestKind;

    @Nullable
    public Entry previousAlike;

    @Nullable
    public Entry nextAlike;
    /** Whether it is eligible, and whether the queue's array holds it; they agree after each update of the queue. */
    public boolean waiting;

    /** Whether the queue counts it, in its arrays or in a cohort. */
    public boolean listed;

    public Entry(LiveJob job, int slot, int ordinal, Terms terms) {
        this.job = job;
        this.slot = slot;
        this.ordinal = ordinal;
        this.terms = terms;
        this.nodeRequest = terms.nodeRequest();
        this.rules = terms.rules();
        this.partitionIndex = terms.policy().index;
        userIndex = job.identity.userIndex();
        hasUsageThreshold = job.qos().usageThreshold() > 0 && job.qos().has(Qos.Flag.ENFORCE_USAGE_THRESHOLD);
    }

    /** Its priority, even while it is held. */
    public long rawPriority() {
        Refreshes refreshes = missed;
        if (refreshes != null && refreshesSeen != refreshes.count) {
            refreshesSeen = refreshes.count;
            priority = refreshes.latestPriority.applyAsLong(this);
        }
        return priority;
    }

    public void setPriority(long value) {
        priority = value;
        missed = null;
    }

    /** From the refresh at hand on, its priority is worked out only when it is read. Nothing else about it may change meanwhile. */
    public void defer(Refreshes refreshes) {
        missed = refreshes;
        refreshesSeen = refreshes.count - 1;
    }

    public boolean isDeferred() {
        return missed != null;
    }

    public void stopDeferring() {
        setPriority(rawPriority());
    }

    public PartitionPolicy policy() {
        return terms.policy();
    }

    @Nullable
    public AdvanceReservation reservation() {
        return terms.reservation();
    }

    /** Whether it keeps other users off its nodes. */
    public boolean ownsNodes() {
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
        return job.hold == null ? rawPriority() : 0;
    }

    @Override
    public long timeLimit() {
        return job.run != null && job.run.entry == this ? job.run.timeLimit : terms.timeLimit();
    }

    @Override
    public long plannedTime() {
        return Math.min(job.prediction, QueueEntry.super.plannedTime());
    }

    @Override
    public Demand demand() {
        return nodeRequest.demand;
    }

    @Override
    public Tres requestedTres() {
        return terms.requested();
    }

    @Override
    public NodeMask possibleNodes() {
        return nodeRequest.possible;
    }

    @Override
    public NodeMask footprint(NodeMask nodes) {
        BlockMap blocks = policy().blocks;
        if (blocks == null || !demand().wholeBlocks()) {
            return nodes;
        }
        NodeMask whole = nodes.copy();
        blocks.widen(whole);
        return whole;
    }

    @Override
    public String toString() {
        return job + " in " + partition().name();
    }
}
