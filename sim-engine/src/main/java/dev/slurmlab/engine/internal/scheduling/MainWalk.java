package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Counters;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobPart;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.running.CompleteWait;
import dev.slurmlab.engine.internal.starting.Attempt;
import dev.slurmlab.engine.internal.starting.EarlyChecks;
import dev.slurmlab.engine.internal.starting.Starter;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** One pass down the queue, as in Slurm's {@code _schedule}: start what fits, and let the first job that must wait block its partition. */
public final class MainWalk {
    private final Clock clock;
    private final Horizon horizon;
    private final Effort effort;
    private final Counters counters;
    private final Partitions partitions;
    private final NodeStates nodeStates;
    private final CompleteWait completeWait;
    private final EarlyChecks earlyChecks;
    private final Starter starter;
    private final PassReasons reasons;
    private final ShapeWaits shapeWaits;
    private final long minPriority;

    /** Whether a limit held a job when it was last tried. */
    private final JobPart<Boolean> heldByLimit;

    private final int queueDepth;
    private final int partitionDepth;
    private final int maxStarts;
    private final long minAge;

    private final boolean limitsBlock;
    private final boolean licensesEndPass;

    /** The nodes that no blocked job has withheld. */
    private final NodeMask reachable;

    private final boolean[] blocked;
    private final int[] seenIn;
    private final Set<AdvanceReservation> blockedReservations = new HashSet<>();
    private int openPartitions;
    private int starts;
    private boolean stopped;
    /** Whether the pass left a mark on a job that could make the next one go differently. */
    private boolean remembered;

    /** Whether it wrote a reason in one of the places where Slurm stamps the job as updated, even with the same reason. */
    private boolean stamped;

    public MainWalk(
            Site site,
            JobTable jobTable,
            Clock clock,
            Horizon horizon,
            Effort effort,
            Counters counters,
            Partitions partitions,
            NodeStates nodeStates,
            CompleteWait completeWait,
            EarlyChecks earlyChecks,
            Starter starter,
            PassReasons reasons,
            ShapeWaits shapeWaits,
            long minPriority) {
        this.clock = clock;
        this.horizon = horizon;
        this.effort = effort;
        this.counters = counters;
        this.partitions = partitions;
        this.nodeStates = nodeStates;
        this.completeWait = completeWait;
        this.earlyChecks = earlyChecks;
        this.starter = starter;
        this.reasons = reasons;
        this.shapeWaits = shapeWaits;
        this.minPriority = minPriority;
        heldByLimit = jobTable.newPart(false);
        Settings options = site.settings().options("SchedulerParameters");
        queueDepth = options.count("default_queue_depth", 100);
        partitionDepth = options.count("partition_job_depth", 0);
        maxStarts = options.count("sched_max_job_start", 0);
        minAge = options.count("bf_min_age_reserve", 0);

        limitsBlock = options.has("assoc_limit_stop");
        licensesEndPass = options.has("bf_licenses");

        reachable = new NodeMask(site.cluster().size());

        blocked = new boolean[site.cluster().partitions().size()];
        seenIn = new int[blocked.length];
    }

    /** Walks the queue, and says whether another pass, however deep, would merely repeat this one. */
    boolean run(PendingQueue queue, boolean full) {
        begin(queue);
        boolean mayStopEarly = !effort.passesInFull() && !queue.hasReservationEntries();
        int depth = 0;
        int index = 0;
        while (index < queue.size() && !stopped && !(mayStopEarly && openPartitions == 0 && stamped)) {
            Entry entry = queue.get(index);
            if (!starter.preemption().isOpen(entry)
                    || (partitionDepth > 0 && seenIn[entry.partitionIndex]++ >= partitionDepth)) {
                index++;
            } else if (!full && depth > queueDepth) {
                break;
            } else {
                depth++;
                // An array's entry stays where it is for as long as its tasks keep starting.
                index += consider(entry) ? 0 : 1;
            }
        }
        if (effort.diagnostics) {
            counters.mainPass(depth, queue.size());
            if (index < queue.size()) {
                String early = maxStarts > 0 && starts == maxStarts ? "mainHitStarts" : "mainHitLicenses";
                counters.add(stopped ? early : "mainHitDepth", 1);
            }
        }
        return !remembered && (index == queue.size() || stopped || (mayStopEarly && openPartitions == 0 && stamped));
    }

    boolean stamped() {
        return stamped;
    }

    private void begin(PendingQueue queue) {
        reasons.passBegins();
        starts = 0;
        stopped = false;
        remembered = false;
        stamped = false;
        reachable.copyFrom(nodeStates.up);
        blockedReservations.clear();
        Arrays.fill(blocked, false);
        Arrays.fill(seenIn, 0);
        openPartitions = 0;
        for (int partition = 0; partition < blocked.length; partition++) {
            openPartitions += queue.entriesIn(partition) > 0 ? 1 : 0;
        }
        if (completeWait.isWaiting()) {
            for (PartitionPolicy policy : partitions.all()) {
                if (completeWait.holdsUp(policy)) {
                    openPartitions -= queue.entriesIn(policy.index) > 0 ? 1 : 0;
                    blocked[policy.index] = true;
                    reachable.andNot(policy.nodes);
                }
            }
        }
    }

    /** Says whether the entry started. */
    private boolean consider(Entry entry) {
        AdvanceReservation reservation = entry.reservation();
        if (reservation == null ? blocked[entry.partitionIndex] : blockedReservations.contains(reservation)) {
            stamped = true;
            return false;
        }
        LiveJob job = entry.job;
        if (job.family.isHeterogeneous()) {
            reasons.show(entry, PendingReasons.RESOURCES);
            block(entry);
            return false;
        }
        String limit = heldByLimit.of(job) ? earlyChecks.heldBeforeSelection(entry, entry.timeLimit()) : null;
        if (limit != null) {
            reasons.show(entry, limit);
        } else if (reachable.countShared(entry.policy().nodes) < entry.demand().minNodes()) {
            reasons.showWithheld(entry);
            stamped = true;
            block(entry);
        } else {
            return act(entry, starter.attempt(entry, reachable, entry.timeLimit(), JobRecord.StartedBy.MAIN));
        }
        return false;
    }

    private boolean act(Entry entry, Attempt attempt) {
        Attempt.Outcome outcome = attempt.outcome();
        entry.job.endShapeWait(clock.now());
        if (heldByLimit.of(entry.job) != (outcome == Attempt.Outcome.LIMITED)) {
            heldByLimit.set(entry.job, outcome == Attempt.Outcome.LIMITED);
            remembered = true;
        }
        switch (outcome) {
            case STARTED -> stopped = ++starts == maxStarts;
            case LEFT -> {
                remembered = true;
                return false;
            }
            case NO_LICENSES -> {
                reasons.show(entry, PendingReasons.LICENSES);
                stamped = true;
                stopped = licensesEndPass;
            }
            case LIMITED -> {
                reasons.show(entry, attempt.reason());
                if (limitsBlock) {
                    blockUnlessExempt(entry);
                }
            }
            case BUSY, PREEMPTING -> {
                String unavailable = outcome == Attempt.Outcome.BUSY ? reasons.unavailable(entry, reachable) : null;
                if (unavailable == null) {
                    unavailable = starter.finder().filteredForGood(entry);
                }
                reasons.show(entry, unavailable == null ? shapeWaits.noRoom(entry, reachable) : unavailable);
                if (unavailable == null) {
                    blockUnlessExempt(entry);
                } else {
                    stamped = true;
                }
            }
        }
        if (outcome != Attempt.Outcome.STARTED && outcome != Attempt.Outcome.NO_LICENSES && namesItsNodes(entry)) {
            entry.demand().requiredNodes().forEach(reachable::remove);
        }
        return outcome == Attempt.Outcome.STARTED;
    }

    /** Such a job withholds those nodes, whatever kept it from starting, and never blocks its partition. */
    private static boolean namesItsNodes(Entry entry) {
        return entry.demand().requiredNodes().size() >= entry.demand().minNodes();
    }

    private void blockUnlessExempt(Entry entry) {
        if (namesItsNodes(entry)) {
            return;
        }
        AdvanceReservation reservation = entry.reservation();
        long oldEnough = entry.job.eligibleTime + minAge;
        if (reservation != null) {
            blockedReservations.add(reservation);

        } else if (clock.now() < oldEnough) {
            horizon.answerExpires(oldEnough);
        } else if (entry.rawPriority() >= entry.rules.priorityThreshold.orElse(minPriority)) {
            block(entry);
        }
    }

    private void block(Entry entry) {
        openPartitions -= blocked[entry.partitionIndex] ? 0 : 1;
        blocked[entry.partitionIndex] = true;
        reachable.andNot(entry.policy().nodes);
    }
}
