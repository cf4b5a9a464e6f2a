package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass of the main scheduler down the queue: start what fits, and let the first job that must wait block its partition. */
final class MainWalk {
    private final Controller controller;
    private final Clock clock;
    private final Starter starter;
    private final int queueDepth;
    private final int partitionDepth;
    private final int maxStarts;
    private final long minAge;

    private final boolean limitsBlock;
    private final boolean licensesEndPass;
    private final boolean listsDrained;

    /** The nodes that no blocked job has withheld. */
    private final NodeMask reachable;

    private final NodeMask scratch;
    private final boolean[] blocked;
    private final int[] seenIn;
    private final Set<AdvanceReservation> blockedReservations = new HashSet<>();
    private int openPartitions;
    private int starts;
    private boolean stopped;
    /** Whether the pass left a mark on a job that could make the next one go differently. */
    private boolean remembered;

    private long passes;

    MainWalk(Controller controller, Site site) {
        this.controller = controller;
        clock = controller.clock;
        starter = controller.starter;
        Settings options = site.settings().options("SchedulerParameters");
        queueDepth = options.count("default_queue_depth", 100);
        partitionDepth = options.count("partition_job_depth", 0);
        maxStarts = options.count("sched_max_job_start", 0);
        minAge = options.count("bf_min_age_reserve", 0);

        limitsBlock = options.has("assoc_limit_stop");
        licensesEndPass = options.has("bf_licenses");
        listsDrained = !site.release().has(Release.Behaviour.UNAVAILABLE_NODES_OMIT_DRAINED);
        reachable = new NodeMask(site.cluster().size());
        scratch = new NodeMask(site.cluster().size());
        blocked = new boolean[site.cluster().partitions().size()];
        seenIn = new int[blocked.length];
    }

    long passes() {
        return passes;
    }

    /** Walks the queue, and says whether another pass, however deep, would merely repeat this one. */
    boolean run(PendingQueue queue, boolean full) {
        begin(queue);
        boolean mayStopEarly = !controller.exhaustive() && !queue.hasReservationEntries();
        int depth = 0;
        int index = 0;
        while (index < queue.size() && !stopped && !(mayStopEarly && openPartitions == 0)) {
            Entry entry = queue.get(index);
            if (!entry.waiting || (partitionDepth > 0 && seenIn[entry.partitionIndex]++ >= partitionDepth)) {
                index++;
            } else if (!full && depth > queueDepth) {
                break;
            } else {
                depth++;
                // An array's entry stays where it is for as long as its tasks keep starting.
                index += consider(entry) ? 0 : 1;
            }
        }
        if (controller.exhaustive()) {
            controller.counters.mainPass(depth, queue.size());
            if (index < queue.size()) {
                String early = maxStarts > 0 && starts == maxStarts ? "mainHitStarts" : "mainHitLicenses";
                controller.counters.add(stopped ? early : "mainHitDepth", 1);
            }
        }
        return !remembered && (index == queue.size() || stopped || (mayStopEarly && openPartitions == 0));
    }

    private void begin(PendingQueue queue) {
        passes++;
        starts = 0;
        stopped = false;
        remembered = false;
        reachable.copyFrom(controller.states.up);
        blockedReservations.clear();
        Arrays.fill(blocked, false);
        Arrays.fill(seenIn, 0);
        openPartitions = 0;
        for (int partition = 0; partition < blocked.length; partition++) {
            openPartitions += queue.entriesIn(partition) > 0 ? 1 : 0;
        }
        if (controller.completeWait.isWaiting()) {
            for (PartitionPolicy policy : controller.partitions.all()) {
                if (controller.completeWait.holdsUp(policy)) {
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
            return false;
        }
        LiveJob job = entry.job;
        if (job.family.isHeterogeneous()) {
            show(entry, Reasons.RESOURCES);
            block(entry);
            return false;
        }
        String limit = job.heldByLimit ? starter.heldBeforeSelection(entry, entry.timeLimit()) : null;
        if (limit != null) {
            show(entry, limit);
        } else if (reachable.countShared(entry.policy().nodes) < entry.demand().minNodes()) {
            show(entry, job.nodeReasonAt == controller.states.changes() ? job.reason : Reasons.NODES_WITHHELD);
            block(entry);
        } else {
            return act(entry, starter.attempt(entry, reachable, entry.timeLimit(), JobRecord.StartedBy.MAIN));
        }
        return false;
    }

    private boolean act(Entry entry, Starter.Verdict verdict) {
        LiveJob job = entry.job;
        if (job.heldByLimit != (verdict == Starter.Verdict.LIMITED)) {
            job.heldByLimit = !job.heldByLimit;
            remembered = true;
        }
        switch (verdict) {
            case STARTED -> stopped = ++starts == maxStarts;
            case LEFT -> {
                remembered = true;
                return false;
            }
            case NO_LICENSES -> {
                show(entry, Reasons.LICENSES);
                stopped = licensesEndPass;
            }
            case LIMITED -> {
                show(entry, starter.limitReason());
                if (limitsBlock) {
                    blockUnlessExempt(entry);
                }
            }
            case BUSY, PREEMPTING -> {
                String unavailable = verdict == Starter.Verdict.BUSY ? unavailable(entry, reachable) : null;
                show(entry, unavailable == null ? Reasons.RESOURCES : unavailable);
                if (unavailable == null) {
                    blockUnlessExempt(entry);
                }
            }
        }
        if (verdict != Starter.Verdict.STARTED && verdict != Starter.Verdict.NO_LICENSES && namesItsNodes(entry)) {
            entry.demand().requiredNodes().forEach(reachable::remove);
        }
        return verdict == Starter.Verdict.STARTED;
    }

    /** Such a job withholds those nodes, whatever kept it from starting, and never blocks its partition. */
    private static boolean namesItsNodes(Entry entry) {
        return entry.demand().requiredNodes().size() >= entry.demand().minNodes();
    }

    /** The reason if the entry lacks nodes that no job's end would give it, or null. */
    private @Nullable String unavailable(Entry entry, NodeMask offered) {
        starter.candidates(entry, clock.now(), entry.timeLimit(), scratch);
        scratch.and(offered);
        if (scratch.equals(entry.shape.possible) || controller.placer.canEverRun(entry.shape, scratch)) {
            return null;
        }
        if (controller.reservations.isUnderMaintenance(entry.policy(), Math.min(entry.timeLimit(), Durations.YEAR))) {
            return Reasons.NODE_NOT_AVAILABLE + ", Reserved for maintenance";
        }
        // Nodes that are merely another user's, or down while holding a job, count as busy.
        scratch.copyFrom(entry.shape.possible);
        controller.reservations.restrict(entry, clock.now(), Math.min(entry.timeLimit(), Durations.YEAR), scratch);
        boolean requiredAreUp =
                entry.demand().hasRequiredNodes(scratch) && entry.demand().hasRequiredNodes(offered);
        return requiredAreUp && controller.nodes.anyBusyFor(entry, scratch) ? null : notAvailable(entry);
    }

    private String notAvailable(Entry entry) {
        String nodes = controller.states.unavailable(entry.shape.possible, listsDrained);
        return Reasons.NODE_NOT_AVAILABLE
                + (nodes.isEmpty() ? ", May be reserved for other job" : ", UnavailableNodes:" + nodes);
    }

    /** The test at submission finds a job short of nodes that are up. */
    void noteUnavailableNodes(LiveJob job) {
        Entry entry = job.entry();
        if (entry.waiting
                && controller.states.up.countShared(entry.policy().nodes)
                        < entry.demand().minNodes()) {
            job.waitsFor(notAvailable(entry));
            job.nodeReasonAt = controller.states.changes();
        }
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
            clock.answerExpires(oldEnough);
        } else if (entry.priority >= entry.rules.priorityThreshold.orElse(controller.minPriority)) {
            block(entry);
        }
    }

    private void block(Entry entry) {
        openPartitions -= blocked[entry.partitionIndex] ? 0 : 1;
        blocked[entry.partitionIndex] = true;
        reachable.andNot(entry.policy().nodes);
    }

    private void show(Entry entry, String reason) {
        entry.job.waitsFor(reason);
        entry.job.reasonPass = passes;
        entry.job.reasonEntry = entry;
    }

    /** A pass writes nothing on the jobs that it skips, so "Priority" is worked out here. */
    String reason(LiveJob member) {
        LiveJob job = member.family.leaderOf(member);
        if (job.state != JobState.PENDING) {
            return Reasons.NONE;
        }
        if (!job.eligible) {
            return job.reason;
        }
        for (Entry entry : job.entries) {
            String obstacle = Eligibility.obstacle(entry);
            if (obstacle != null && (entry.ordinal == job.entries.size() - 1 || job.reasonPass != passes)) {
                return obstacle;
            }
        }
        Entry shown = job.reasonEntry;
        boolean skipped = job.reasonPass != passes
                || (shown != null
                        && job.entries.stream()
                                .anyMatch(entry -> entry.waiting && PendingQueue.compare(entry, shown) > 0));
        return skipped && Reasons.isContention(job.reason) ? Reasons.PRIORITY : job.reason;
    }

    /** What srun and salloc do: start now, unless a job that could run has a higher priority, in whatever partition. */
    void tryAtOnce(LiveJob job) {
        PendingQueue queue = controller.eligibility.build();
        if (job.family.isHeterogeneous() || queue.stream().anyMatch(rival -> outranks(rival, job))) {
            return;
        }
        for (Entry entry : job.entries) {
            if (entry.waiting) {
                starter.attempt(entry, controller.states.up, entry.timeLimit(), JobRecord.StartedBy.SUBMIT);
            }
        }
    }

    private boolean outranks(Entry rival, LiveJob job) {
        return rival.priority > job.entry().priority
                && !rival.job.equals(job)
                && rival.job.request.reservation().equals(job.request.reservation())
                && starter.heldBeforeSelection(rival, rival.timeLimit()) == null
                && controller.limits.anyPlacement(rival, rival.timeLimit()) == null;
    }
}
