package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.BackfillOrder;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.Family;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.OldWeights;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.running.Charges;
import dev.slurmlab.engine.internal.scheduling.PassRules;
import dev.slurmlab.engine.internal.scheduling.UpdateStamps;
import dev.slurmlab.engine.internal.starting.Attempt;
import dev.slurmlab.engine.internal.starting.EarlyChecks;
import dev.slurmlab.engine.internal.starting.HeterogeneousStarter;
import dev.slurmlab.engine.internal.starting.NodeFinder;
import dev.slurmlab.engine.internal.starting.Preemption;
import dev.slurmlab.engine.internal.starting.ReservedCores;
import dev.slurmlab.engine.internal.starting.Starter;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import java.util.AbstractList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The engine as a scheduler plugin sees it. */
public final class SchedulerView extends BaseContext implements SchedulerContext {
    private final RunListener listener;

    private final Placer placer;
    private final LimitKeeper limits;
    private final Licenses licenses;
    private final PendingJobs pending;
    private final PendingQueue queue;
    private final Eligibility eligibility;
    private final Preemption preemption;
    private final EarlyChecks earlyChecks;
    private final NodeFinder finder;
    private final ReservedCores reservedCores;
    private final Charges charges;
    private final Starter starter;
    private final OldWeights oldWeights;
    private final HeterogeneousStarter together;
    private final ShortcutView shortcuts;
    private final UpdateStamps stamps;
    private final boolean plansWithinThrottle;
    private final long minPriority;
    private final String pluginName;
    private final Priorities priorities;

    private final Optional<BackfillOrder> order;
    private final boolean alone;
    private final NodeMask up;
    private final NodeMask completing;

    /** Its own class, since calls through the JDK's read-only list are slow where that also wraps other lists. */
    private final List<QueueEntry> entries = new QueueView();

    private final class QueueView extends AbstractList<QueueEntry> implements RandomAccess {
        @Override
        public QueueEntry get(int index) {
            return queue.get(index);
        }

        @Override
        public int size() {
            return queue.size();
        }
    }

    public SchedulerView(
            BaseContext base,
            String pluginName,
            RunListener listener,
            NodeStates nodeStates,
            Placer placer,
            LimitKeeper limits,
            Licenses licenses,
            PendingJobs pending,
            PendingQueue queue,
            Eligibility eligibility,
            Preemption preemption,
            EarlyChecks earlyChecks,
            NodeFinder finder,
            ReservedCores reservedCores,
            Charges charges,
            Starter starter,
            HeterogeneousStarter together,
            ShortcutView shortcuts,
            UpdateStamps stamps,
            Priorities priorities,
            PassRules rules,
            Optional<BackfillOrder> order,
            long minPriority) {
        super(base);
        this.listener = listener;
        up = nodeStates.up.readOnly();
        completing = nodeTable.completing.readOnly();
        this.priorities = priorities;

        this.order = order;
        alone = rules.schedulerAlone();
        this.placer = placer;
        this.limits = limits;
        this.licenses = licenses;
        this.pending = pending;
        this.queue = queue;
        this.eligibility = eligibility;
        this.preemption = preemption;
        this.earlyChecks = earlyChecks;
        this.finder = finder;
        this.reservedCores = reservedCores;
        this.charges = charges;
        this.starter = starter;
        oldWeights = starter.oldWeights();
        this.together = together;
        this.shortcuts = shortcuts;
        this.stamps = stamps;
        plansWithinThrottle = site().release().has(Release.Behaviour.ARRAY_HOLDS_OBEY_THROTTLE);
        this.minPriority = minPriority;
        this.pluginName = pluginName;
    }

    @Override
    public List<QueueEntry> queue() {
        eligibility.build();
        priorities.beforePass();
        oldWeights.cycleBegins();
        return entries;
    }

    @Override
    public List<QueueEntry> backfillOrder(List<QueueEntry> given) {
        if (order.isEmpty()) {
            return given;
        }
        record Keyed(QueueEntry entry, double key) {}
        return given.stream()
                .map(entry -> new Keyed(entry, order.get().key(entry)))
                .sorted(Comparator.comparingDouble(Keyed::key))
                .map(Keyed::entry)
                .toList();
    }

    @Override
    public void pause() {
        effort.pauseWanted = true;
    }

    @Override
    public boolean isWaiting(QueueEntry entry) {
        return preemption.isOpen((Entry) entry);
    }

    @Override
    public int waitingTasks(QueueEntry entry) {
        LiveJob job = ((Entry) entry).job;
        Family family = job.family;
        return job.tasks == null
                ? 1
                : family.throttle == 0 || !plansWithinThrottle
                        ? job.count()
                        : Math.min(job.count(), family.throttle - family.active);
    }

    @Override
    public List<QueueEntry> components(QueueEntry entry) {
        Family family = ((Entry) entry).job.family;
        return family.isHeterogeneous()
                ? family.members.stream().<QueueEntry>map(LiveJob::entry).toList()
                : List.of(entry);
    }

    @Override
    public boolean passesLimits(QueueEntry entry) {
        Entry own = (Entry) entry;
        return (own.rules.beforeSelection.length == 0 && !own.hasUsageThreshold)
                || passes(own, earlyChecks.heldBeforeSelection(own, own.shortestLimit()));
    }

    /** Backfill leaves the reason of a limit on the job, where the main pass may only have said Priority. */
    private boolean passes(Entry entry, @Nullable String limit) {
        if (effort.diagnostics) {
            pending.limitedInBackfill(entry.job, limit);
        }
        return limit == null;
    }

    @Override
    public boolean passesLimits(QueueEntry entry, Estimate placement) {
        Entry own = (Entry) entry;
        LimitCheck limit = own.rules.afterSelection.length == 0
                ? null
                : limits.afterSelection(own, own.shortestLimit(), charges.of(own, placement), placement.nodes());
        return passes(own, limit == null ? null : limit.reason());
    }

    @Override
    public boolean hasLicenses(QueueEntry entry) {
        Entry own = (Entry) entry;
        return own.job.licenses.isEmpty() || licenses.areFree(own, Math.min(own.shortestLimit(), Durations.YEAR));
    }

    @Override
    public long priorityThreshold(QueueEntry entry) {
        Entry own = (Entry) entry;
        // The extra entries for a preference or a magnet never hold nodes.
        return own.terms.kind() == Entry.Kind.PLAIN ? own.rules.priorityThreshold.orElse(minPriority) : Long.MAX_VALUE;
    }

    @Override
    public NodeMask upNodes() {
        return up;
    }

    @Override
    public boolean isIdle(int node) {
        return nodeTable.load.jobs(node) == 0;
    }

    @Override
    public long updatedAt(long since) {
        return stamps.since(since);
    }

    @Override
    public NodeMask completingNodes() {
        return completing;
    }

    @Override
    public long candidates(QueueEntry entry, long start, long duration, NodeMask answer) {
        return finder.candidates((Entry) entry, start, duration, answer);
    }

    @Override
    public long ownersLeave(QueueEntry entry, long start, long duration) {
        return finder.ownersLeave((Entry) entry, start, duration);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The very same mask means that the remembered answer is the whole answer.
    public boolean mayFitNow(QueueEntry entry, NodeMask candidates) {
        Entry own = (Entry) entry;
        if (finder.mayFitAnywhere(own.nodeRequest)
                && (candidates == own.nodeRequest.possible || own.nodeRequest.relaxed.mayFitNow(candidates))) {
            return true;
        }
        return own.canPreempt && preemption.mayMakeRoom(own, candidates);
    }

    @Override
    public long willRun(QueueEntry entry, NodeMask candidates, long trialTime, long giveUpAfter, Estimate answer) {
        Entry own = (Entry) entry;
        List<Victim> victims = preemption.candidates(own);
        List<LiveJob> standIns = reservedCores.withhold(own, Math.max(now(), trialTime), own.shortestLimit());
        oldWeights.weigh(own);
        long time = finder.hooks.filters()
                ? filteredWillRun(own, candidates, victims, trialTime, giveUpAfter, answer)
                : placer.willRun(
                        own.nodeRequest, finder.fitter(own), candidates, victims, trialTime, giveUpAfter, answer);
        oldWeights.forget();
        reservedCores.restore(standIns);
        return time;
    }

    private long filteredWillRun(
            Entry entry, NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer) {
        long time = finder.hooks.willRun(
                entry,
                candidates,
                answer,
                (some, found) -> placer.willRun(
                        entry.nodeRequest, finder.fitter(entry), some, victims, trialTime, giveUpAfter, found));
        if (effort.diagnostics && trialTime <= now() && time > now()) {
            passes(entry, finder.filteredOut(entry, candidates));
        }
        return time;
    }

    @Override
    public Outcome start(QueueEntry entry, NodeMask allowed, long timeLimit) {
        Entry own = (Entry) entry;
        if (!own.waiting || own.job.family.isHeterogeneous()) {
            return Outcome.REFUSED;
        }
        if (timeLimit < own.shortestLimit() || timeLimit > own.timeLimit()) {
            throw new PluginException(
                    pluginName, "tried to start " + own.job + " with a time limit that it does not accept");
        }
        Attempt attempt = starter.attempt(own, allowed, timeLimit, JobRecord.StartedBy.BACKFILL);
        if (alone) {
            giveReason(own, allowed, attempt);
        }
        return outcome(attempt);
    }

    /** No main pass will. */
    private void giveReason(Entry entry, NodeMask allowed, Attempt attempt) {
        switch (attempt.outcome()) {
            case LIMITED -> entry.job.waitsFor(attempt.reason());
            case NO_LICENSES -> entry.job.waitsFor(PendingReasons.LICENSES);
            case BUSY, PREEMPTING ->
                entry.job.waitsFor(
                        Objects.requireNonNullElse(finder.filteredOut(entry, allowed), PendingReasons.RESOURCES));
            case STARTED, LEFT -> {}
        }
    }

    @Override
    public Outcome startTogether(List<QueueEntry> components, List<NodeMask> allowed) {
        if (components.isEmpty()
                || !components.equals(components(components.get(0)))
                || allowed.size() != components.size()) {
            throw new PluginException(
                    pluginName, "must give startTogether all the components of one job, and nodes for each");
        }
        Entry leader = (Entry) components.get(0);
        if (components.size() == 1 || !leader.waiting) {
            return start(leader, allowed.get(0));
        }
        return outcome(
                together.attempt(components.stream().map(Entry.class::cast).toList(), allowed));
    }

    private Outcome outcome(Attempt attempt) {
        shortcuts.attempt = attempt;
        return switch (attempt.outcome()) {
            case STARTED -> Outcome.STARTED;
            case BUSY, PREEMPTING -> Outcome.BUSY;
            case LIMITED, NO_LICENSES, LEFT -> Outcome.REFUSED;
        };
    }

    @Override
    public boolean isPreemptable(Job job) {
        return preemption.isPreemptable((LiveJob) job);
    }

    @Override
    public boolean takesWholeNodes(QueueEntry entry) {
        return nodeTable.takesWholeNodes((Entry) entry);
    }

    @Override
    public Shortcuts shortcuts() {
        return shortcuts;
    }

    @Override
    public boolean diagnostics() {
        return effort.diagnostics;
    }

    @Override
    public void planned(QueueEntry entry, long start, NodeMask nodes) {
        pending.planned(((Entry) entry).job, now(), start, nodes);
    }

    @Override
    public void report(CycleStats cycle) {
        listener.cycle(cycle);
    }
}
