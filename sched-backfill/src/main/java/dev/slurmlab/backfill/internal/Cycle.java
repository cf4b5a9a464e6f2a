package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Shortcuts;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Qos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One walk down the queue, as in Slurm's {@code _attempt_backfill}: start each entry, or hold nodes for it. Nothing survives to the next cycle. */
final class Cycle {
    /** Under assoc_limit_stop, the seconds after which a limit is assumed to let go of a job. */
    private static final long LIMIT_GUESS = 500;

    /** What became of an entry, or of one task of it. */
    private enum Result {
        STARTED,
        HELD,
        PASSED,
        TABLE_FULL
    }

    private final SchedulerContext context;
    private final Shortcuts shortcuts;
    private final Parameters parameters;
    private final ControllerSpeed speed;
    private final NodeSpace space;
    private final LicenseSpace licenses;
    private final Planner planner;
    private final Lookahead lookahead;
    private final SureCycles sureCycles;
    private final GroupCaps caps;
    /** The kinds of request that found no start in the map as it stands. */
    private final Failures unplannable;

    private final boolean textbook;
    private final int[] holdsInPartition;
    private final List<List<QueueEntry>> readyTogether = new ArrayList<>();
    private final Set<Long> jobsWithHolds = new HashSet<>();
    private final Map<String, Long> qosBlockedUntil = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private boolean mapIsReady;
    private boolean markedNodes;

    /** Whether the order of the entries ahead is yet to change, as it does once some entry has been promised nodes. */
    private boolean mayReorder;

    private boolean promised;
    private int depth;
    private int tests;
    private int starts;

    Cycle(SchedulerContext context, Parameters parameters, ControllerSpeed speed) {
        this.context = context;
        shortcuts = context.shortcuts();
        unplannable = new Failures(shortcuts);
        this.parameters = parameters;
        this.speed = speed;
        textbook = context.site().isTextbook();
        Cluster cluster = context.site().cluster();
        space = new NodeSpace(parameters, cluster.size(), Zones.cutsOf(cluster));
        licenses = new LicenseSpace(context.site());
        planner = new Planner(context, parameters, space, licenses);
        lookahead = new Lookahead(context, parameters, space);
        sureCycles = new SureCycles(context, speed);
        caps = new GroupCaps(parameters, cluster.partitions().size());
        holdsInPartition = new int[cluster.partitions().size()];
    }

    /** Whether no cycle may be skipped or cut short: to check those shortcuts, or because someone reads the whole plan. */
    static boolean inFull(SchedulerContext context) {
        return context.exhaustive() || context.diagnostics();
    }

    /** Returns the time until which, if this cycle changed nothing, later ones would only repeat it. */
    long run(List<QueueEntry> queue) {
        begin(queue);
        boolean goesOn = true;
        List<QueueEntry> walk = queue;
        for (int index = 0; index < walk.size() && goesOn; index++) {
            goesOn = consider(walk.get(index), index);
            if (mayReorder && promised && goesOn) {
                mayReorder = false;
                walk = context.backfillOrder(walk.subList(index + 1, walk.size()));
                lookahead.begin(walk);
                index = -1;
            }
        }
        startTogether();
        if (starts == 0) {
            planner.endCycle();
        }
        if (context.diagnostics()) {
            context.report(new CycleStats(
                    context.now(), queue.size(), depth, tests, space.created(), starts, speed.work(queue.size())));
        }
        return space.sameUntil();
    }

    /** Whether the plan itself has stamped a job or a node as updated, and so earned another cycle. */
    boolean stampedAny() {
        return markedNodes || planner.deferredAny();
    }

    /** Whether the first thing that it stamped was a node, which the next cycle stamps again as it clears the mark. */
    boolean markedNodes() {
        return markedNodes;
    }

    private void begin(List<QueueEntry> queue) {
        space.reset(context.now(), context.upNodes());
        planner.beginCycle();
        unplannable.forget();
        lookahead.begin(queue);
        sureCycles.begin(queue.size());
        licenses.clear();
        caps.clear();
        jobsWithHolds.clear();
        readyTogether.clear();
        qosBlockedUntil.clear();
        Arrays.fill(holdsInPartition, 0);
        mapIsReady = false;
        mayReorder = parameters.reorders;
        promised = false;
        markedNodes = false;
        depth = 0;
        tests = 0;
        starts = 0;
    }

    /** Deals with an entry, task by task if it is an array, and says whether the cycle goes on. */
    private boolean consider(QueueEntry entry, int index) {
        int held = 0;
        while (context.isWaiting(entry)
                && (held == 0 || held < Math.min(parameters.maxArrayHolds, context.waitingTasks(entry)))) {
            if (mayEndAt(index)) {
                return false;
            }
            if (!isWorthPlanning(entry)) {
                break;
            }
            enterRunningJobs();
            List<QueueEntry> components = context.components(entry);
            Result result = components.size() > 1 ? planTogether(components) : plan(entry);
            if (result == Result.TABLE_FULL
                    || tests >= speed.maxTests()
                    || (result == Result.STARTED && ++starts == parameters.maxStarts)) {
                return false;
            }
            if (result == Result.PASSED) {
                break;
            }
            held += result == Result.HELD ? 1 : 0;
        }
        return true;
    }

    /**
     * Whether the rest of the plan could change nothing. If it is left unknown what that stamps, no later cycle repeats
     * this one.
     */
    private boolean mayEndAt(int index) {
        boolean known = textbook || stampedAny();
        if (inFull(context)
                || mayReorder
                || !(known || sureCycles.bothFollow())
                || lookahead.anyMayStart(index, caps)) {
            return false;
        }
        if (!known) {
            space.differsFrom(context.now());
        }
        return true;
    }

    private boolean isWorthPlanning(QueueEntry entry) {
        if (!context.passesLimits(entry)) {
            return false;
        }
        depth++;
        return caps.admit(entry) && (parameters.plansLicenses || context.hasLicenses(entry));
    }

    private void enterRunningJobs() {
        if (!mapIsReady && parameters.holdsRunningJobs) {
            context.running().forEach(this::enter);
        }
        mapIsReady = true;
    }

    /** Slurm's {@code _bf_reserve_running}: holds a running job's nodes, if nothing can share or preempt them. */
    private void enter(Job job) {
        long now = context.now();
        long from = parameters.roundDown(now);
        long to = parameters.holdEnd(now, Math.max(0, job.expectedEnd() - now));
        if (parameters.plansLicenses) {
            licenses.hold(job, from, to);
        }
        if ((context.takesWholeNodes(job.entry()) || job.entry().demand().wholeBlocks())
                && !context.isPreemptable(job)
                && space.created() < parameters.maxSlices) {
            NodeMask nodes = job.entry().footprint(job.allocation().nodes());
            space.hold(nodes, from, to);
            space.differsFrom(to - parameters.resolution);
            lookahead.held(nodes, from);
        }
    }

    private Result plan(QueueEntry entry) {
        long now = context.now();
        long duration = parameters.duration(entry);
        boolean nowOnly = mayNotHold(entry);
        long start = findStart(entry, duration, nowOnly);
        if (start <= now) {
            SchedulerContext.Outcome outcome = start(entry);
            if (outcome == SchedulerContext.Outcome.STARTED) {
                return Result.STARTED;
            }
            if (outcome == SchedulerContext.Outcome.REFUSED && !parameters.plansLimitedJobs) {
                return Result.PASSED;
            }
            space.differsFrom(now);
            if (outcome == SchedulerContext.Outcome.REFUSED) {
                start = planner.retryTime() == Times.NEVER ? now + LIMIT_GUESS : planner.retryTime();
                if (!shortcuts.blockingQos().isEmpty()) {
                    qosBlockedUntil.merge(shortcuts.blockingQos(), start, Math::max);
                }
            }
        }
        if (start == Times.NEVER || nowOnly) {
            return Result.PASSED;
        }
        return hold(entry, start, duration);
    }

    /** Under assoc_limit_stop, no job overtakes one that a group limit of its own or its partition's QOS holds. */
    private long earliestStart(QueueEntry entry) {
        long now = context.now();
        return qosBlockedUntil.isEmpty()
                ? now
                : Math.max(
                        qosBlockedUntil.getOrDefault(entry.job().qos().name(), now),
                        qosBlockedUntil.getOrDefault(entry.partition().qos(), now));
    }

    private long findStart(QueueEntry entry, long duration, boolean nowOnly) {
        boolean cached = !nowOnly && !inFull(context) && dependsOnlyOnKind(entry);
        if (cached && unplannable.contains(entry)) {
            tests += unplannable.wasTested(entry) ? 1 : 0;
            return Times.NEVER;
        }
        long shifts = shortcuts.weightShifts();
        long start = planner.plan(entry, earliestStart(entry), duration, nowOnly);
        tests += planner.tested() ? 1 : 0;
        if (start != Times.NEVER || shifts != shortcuts.weightShifts()) {
            unplannable.forget();
        }
        if (start == Times.NEVER && cached) {
            unplannable.add(entry, planner.tested());
        }
        return start;
    }

    /** Whether an entry's plan depends on nothing but its kind of request and the map. */
    private static boolean dependsOnlyOnKind(QueueEntry entry) {
        return entry.demand().switches() == 0
                && entry.job().request().licenses().isEmpty();
    }

    private SchedulerContext.Outcome start(QueueEntry entry) {
        long limit = planner.limitToGrant(entry);
        SchedulerContext.Outcome outcome = context.start(entry, planner.candidates, limit);
        if (outcome == SchedulerContext.Outcome.REFUSED && limit > entry.shortestLimit()) {
            outcome = context.start(entry, planner.candidates, entry.shortestLimit());
        }
        if (outcome == SchedulerContext.Outcome.STARTED) {
            enter(shortcuts.lastStarted());
        } else {
            lookahead.forgetFailures();
        }
        return outcome;
    }

    private boolean mayNotHold(QueueEntry entry) {
        long oldEnough = entry.job().eligibleTime() + parameters.minAge;
        if (context.now() < oldEnough) {
            space.differsFrom(oldEnough);
            return true;
        }
        return entry.priority() < context.priorityThreshold(entry)
                || entry.job().qos().has(Qos.Flag.NO_RESERVE)
                || (parameters.maxHoldsPerPartition > 0
                        && holdsInPartition[entry.partitionIndex()] >= parameters.maxHoldsPerPartition);
    }

    /** Holds the nodes of the latest plan. */
    private Result hold(QueueEntry entry, long start, long duration) {
        NodeMask nodes = planner.estimate.nodes();
        boolean withinLimits = parameters.plansLimitedJobs || context.passesLimits(entry, planner.estimate);
        if (context.diagnostics()) {
            context.planned(entry, start, nodes);
        }
        if (start >= space.end() || !withinLimits) {
            return Result.PASSED;
        }
        markedNodes = markedNodes || (!planner.deferredAny() && marksAny(nodes));
        if (space.created() >= parameters.maxSlices) {
            return Result.TABLE_FULL;
        }
        if (parameters.oneHoldPerJob
                && context.waitingTasks(entry) == 1
                && !jobsWithHolds.add(entry.job().id())) {
            return Result.PASSED;
        }
        long from = parameters.roundDown(start);
        long to = parameters.holdEnd(start, duration);
        NodeMask held = entry.footprint(nodes);
        space.hold(held, from, to);
        lookahead.held(held, from);
        if (parameters.plansLicenses) {
            licenses.hold(entry.job(), from, to);
        }
        holdsInPartition[entry.partitionIndex()]++;
        promised = true;
        return Result.HELD;
    }

    /** Whether Slurm's {@code _handle_planned} would touch any of these nodes. */
    private boolean marksAny(NodeMask nodes) {
        for (int node = nodes.next(0); node >= 0 && parameters.marksIdleNodes; node = nodes.next(node + 1)) {
            if (parameters.marksBusyNodes || context.isIdle(node)) {
                return true;
            }
        }
        return false;
    }

    /** Each component of a heterogeneous job holds nodes, in order of priority, from no sooner than the one before. */
    private Result planTogether(List<QueueEntry> components) {
        long now = context.now();
        unplannable.forget();
        boolean nowOnly = mayNotHold(components.get(0));
        long start = now;
        for (QueueEntry component : components.stream()
                .sorted(Comparator.comparingLong(one -> -one.priority()))
                .toList()) {
            long duration = parameters.duration(component);
            start = planner.plan(component, start, duration, nowOnly);
            tests += planner.tested() ? 1 : 0;
            if (start >= space.end() || (nowOnly && start > now)) {
                return Result.PASSED;
            }
            if (start <= now) {
                space.differsFrom(now);
            }
            if (!nowOnly && hold(component, start, duration) == Result.TABLE_FULL) {
                return Result.TABLE_FULL;
            }
        }
        if (start <= now) {
            readyTogether.add(components);
        }
        return Result.PASSED;
    }

    /** Slurm's {@code _het_job_start_test}: they start after all other jobs, on whichever nodes are then free, held or not. */
    private void startTogether() {
        for (List<QueueEntry> components : readyTogether) {
            List<NodeMask> anywhere = Collections.nCopies(components.size(), context.upNodes());
            if ((parameters.maxStarts == 0 || starts < parameters.maxStarts)
                    && context.startTogether(components, anywhere) == SchedulerContext.Outcome.STARTED) {
                starts++;
            }
        }
    }
}
