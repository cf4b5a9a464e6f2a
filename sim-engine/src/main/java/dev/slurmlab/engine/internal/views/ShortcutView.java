package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.OldWeights;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.scheduling.SchedulingPause;
import dev.slurmlab.engine.internal.scheduling.UpdateStamps;
import dev.slurmlab.engine.internal.starting.Attempt;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import java.util.List;
import java.util.Optional;

/** The engine as a scheduler that saves work sees it. */
public final class ShortcutView implements Shortcuts {
    /** The scheduler's latest. */
    Attempt attempt = Attempt.BUSY;

    private final Changes changes;
    private final Horizon horizon;
    private final Effort effort;
    private final LimitKeeper limits;
    private final Reservations reservations;
    private final PendingQueue queue;
    private final Eligibility eligibility;
    private final NodeTable nodeTable;
    private final OldWeights oldWeights;
    private final UpdateStamps stamps;
    private final SchedulingPause pause;

    public ShortcutView(
            Changes changes,
            Horizon horizon,
            Effort effort,
            LimitKeeper limits,
            Reservations reservations,
            PendingQueue queue,
            Eligibility eligibility,
            NodeTable nodeTable,
            OldWeights oldWeights,
            UpdateStamps stamps,
            SchedulingPause pause) {
        this.stamps = stamps;
        this.pause = pause;
        this.oldWeights = oldWeights;
        this.nodeTable = nodeTable;
        this.effort = effort;
        this.changes = changes;
        this.horizon = horizon;
        this.limits = limits;
        this.reservations = reservations;
        this.queue = queue;
        this.eligibility = eligibility;
    }

    @Override
    public int requestKind(QueueEntry entry) {
        return ((Entry) entry).requestKind;
    }

    @Override
    public String blockingQos() {
        return attempt.qos();
    }

    @Override
    public Job lastStarted() {
        return Optional.ofNullable(attempt.job())
                .orElseThrow(() -> new IllegalStateException("the latest attempt started no job"));
    }

    @Override
    public List<QueueEntry> samples() {
        return queue.kinds.samples();
    }

    @Override
    public boolean mayPassLimits(QueueEntry entry) {
        Entry own = (Entry) entry;
        return own.rules.afterSelection.length == 0
                || own.job.deadline != Times.NEVER
                || limits.anyPlacement(own, own.shortestLimit()) == null;
    }

    @Override
    public boolean hasFixedCandidates(QueueEntry entry) {
        Entry own = (Entry) entry;
        return reservations.isEmpty() && own.reservation() == null && nodeTable.foreignNodes(own) == null;
    }

    @Override
    public boolean mayFitBy(QueueEntry entry, NodeMask nodes, long time) {
        Entry own = (Entry) entry;
        return own.canPreempt || own.nodeRequest.relaxed.mayFitBy(nodes, time);
    }

    @Override
    public long reservedUntil(QueueEntry entry, long start, long duration, long enough) {
        return reservations.closedUntil((Entry) entry, start, Math.min(duration, Durations.YEAR), enough);
    }

    @Override
    public long changes() {
        return changes.realCount();
    }

    @Override
    public boolean isSureOfUpdate(long from, long to) {
        return !pause.mayRecur() && stamps.isSure(from, to);
    }

    @Override
    public long weightShifts() {
        return oldWeights.shifts();
    }

    @Override
    public long stableUntil() {
        return effort.timeMatters ? 0 : Math.min(horizon.time(), eligibility.nextReview());
    }
}
