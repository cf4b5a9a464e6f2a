package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** The engine as a scheduler plugin sees it. */
final class SchedulerView extends BaseContext implements SchedulerContext {
    private final String pluginName;

    private final Starter starter;

    /** Its own class, since calls through the JDK's read-only list are slow where that also wraps other lists. */
    private final List<QueueEntry> queue = new QueueView();

    private final class QueueView extends AbstractList<QueueEntry> implements RandomAccess {
        @Override
        public QueueEntry get(int index) {
            return controller.queue.get(index);
        }

        @Override
        public int size() {
            return controller.queue.size();
        }
    }

    SchedulerView(Controller controller, String pluginName) {
        super(controller);
        this.pluginName = pluginName;
        starter = controller.starter;
    }

    @Override
    public List<QueueEntry> queue() {
        controller.eligibility.build();
        return queue;
    }

    @Override
    public List<QueueEntry> samples() {
        return controller.queue.likenesses.samples();
    }

    @Override
    public boolean isWaiting(QueueEntry entry) {
        return ((Entry) entry).waiting;
    }

    @Override
    public int waitingTasks(QueueEntry entry) {
        LiveJob job = ((Entry) entry).job;
        Family family = job.family;
        return job.tasks == null
                ? 1
                : family.throttle == 0 ? job.count() : Math.min(job.count(), family.throttle - family.active);
    }

    @Override
    public List<QueueEntry> components(QueueEntry entry) {
        Family family = ((Entry) entry).job.family;
        return family.isHeterogeneous()
                ? family.members.stream().<QueueEntry>map(LiveJob::entry).toList()
                : ((Entry) entry).alone;
    }

    @Override
    public boolean passesLimits(QueueEntry entry) {
        Entry own = (Entry) entry;
        return (own.rules.beforeSelection.length == 0 && !own.hasUsageThreshold)
                || starter.heldBeforeSelection(own, own.shortestLimit()) == null;
    }

    @Override
    public boolean passesLimits(QueueEntry entry, Estimate placement) {
        Entry own = (Entry) entry;
        return own.rules.afterSelection.length == 0
                || controller.limits.afterSelection(
                                own, own.shortestLimit(), starter.tresOf(own, placement), placement.nodes())
                        == null;
    }

    @Override
    public boolean mayPassLimits(QueueEntry entry) {
        Entry own = (Entry) entry;
        return own.rules.afterSelection.length == 0
                || own.job.deadline != Times.NEVER
                || controller.limits.anyPlacement(own, own.shortestLimit()) == null;
    }

    @Override
    public boolean hasLicenses(QueueEntry entry) {
        Entry own = (Entry) entry;
        return own.job.licenses.isEmpty()
                || controller.licenses.areFree(own, Math.min(own.shortestLimit(), Durations.YEAR));
    }

    @Override
    public long priorityThreshold(QueueEntry entry) {
        Entry own = (Entry) entry;
        // The extra entries for a preference or a magnet never hold nodes.
        return own.terms.kind() == Entry.Kind.PLAIN
                ? own.rules.priorityThreshold.orElse(controller.minPriority)
                : Long.MAX_VALUE;
    }

    @Override
    public NodeMask upNodes() {
        return controller.states.up;
    }

    @Override
    public NodeMask completingNodes() {
        return controller.nodes.completing;
    }

    @Override
    public long candidates(QueueEntry entry, long start, long duration, NodeMask answer) {
        return starter.candidates((Entry) entry, start, duration, answer);
    }

    @Override
    public long reservedUntil(QueueEntry entry, long start, long duration, long enough) {
        return controller.reservations.closedUntil((Entry) entry, start, Math.min(duration, Durations.YEAR), enough);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The very same mask means that the remembered answer is the whole answer.
    public boolean mayFitNow(QueueEntry entry, NodeMask candidates) {
        Entry own = (Entry) entry;
        if (starter.mayFitAnywhere(own.shape)
                && (candidates == own.shape.possible || own.shape.relaxed.mayFitNow(candidates))) {
            return true;
        }
        return own.canPreempt && controller.preemption.mayMakeRoom(own, candidates);
    }

    @Override
    public long willRun(QueueEntry entry, NodeMask candidates, long trialTime, long giveUpAfter, Estimate answer) {
        Entry own = (Entry) entry;
        return controller.placer.willRun(
                own.shape,
                starter.fitter(own),
                candidates,
                controller.preemption.candidates(own),
                trialTime,
                giveUpAfter,
                answer);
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
        return outcome(starter.attempt(own, allowed, timeLimit, JobRecord.StartedBy.BACKFILL));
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
        return outcome(starter.attemptTogether(
                components.stream().map(Entry.class::cast).toList(), allowed));
    }

    private static Outcome outcome(Starter.Verdict verdict) {
        return switch (verdict) {
            case STARTED -> Outcome.STARTED;
            case BUSY, PREEMPTING -> Outcome.BUSY;
            case LIMITED, NO_LICENSES, LEFT -> Outcome.REFUSED;
        };
    }

    @Override
    public String blockingQos() {
        return starter.blockingQos();
    }

    @Override
    public Job lastStarted() {
        return controller.lifecycle.lastStarted();
    }

    @Override
    public boolean isPreemptable(Job job) {
        return controller.preemption.isPreemptable((LiveJob) job);
    }

    @Override
    public boolean takesWholeNodes(QueueEntry entry) {
        return controller.nodes.takesWholeNodes((Entry) entry);
    }

    @Override
    public long stateVersion() {
        return controller.clock.version();
    }

    @Override
    public long stableUntil() {
        return Math.min(controller.clock.horizon(), controller.eligibility.nextReview());
    }

    @Override
    public void planned(QueueEntry entry, long start, NodeMask nodes) {
        LiveJob job = ((Entry) entry).job;
        // Of a job's entries and tasks in one cycle, the earliest estimate is shown.
        if (job.plan == null || job.plannedAt != now() || start < job.plan.start()) {
            job.plan = new ClusterState.Plan(start, nodes.copy());
            job.plannedAt = now();
        }
    }

    @Override
    public void report(CycleStats cycle) {
        controller.listener.cycle(cycle);
    }
}
