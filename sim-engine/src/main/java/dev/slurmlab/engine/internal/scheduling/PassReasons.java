package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobPart;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/** The reasons for waiting that the main pass gives. */
public final class PassReasons {
    private static final class Marks {
        /** The pass that last looked at the job, or the one before it became eligible. */
        long reasonPass;

        @Nullable
        Entry reasonEntry;

        /** The count of nodes' changes of state at which submission found too few up. */
        long nodeReasonAt = -1;
    }

    private final Clock clock;
    private final NodeTable nodeTable;
    private final NodeStates nodeStates;
    private final Placer placer;
    private final Reservations reservations;
    private final PendingJobs pending;

    private final JobPart<Marks> marks;
    private final boolean listsDrained;
    private final boolean schedulerAlone;
    private final NodeMask scratch;
    private long passes;

    public PassReasons(
            Site site,
            PassRules rules,
            JobTable jobTable,
            Eligibility eligibility,
            Clock clock,
            NodeTable nodeTable,
            NodeStates nodeStates,
            Placer placer,
            Reservations reservations,
            PendingJobs pending) {
        this.clock = clock;
        this.nodeTable = nodeTable;
        this.nodeStates = nodeStates;
        this.placer = placer;
        this.reservations = reservations;
        this.pending = pending;

        marks = jobTable.newPart(new Marks());
        schedulerAlone = rules.schedulerAlone();
        listsDrained = !site.release().has(Release.Behaviour.UNAVAILABLE_NODES_OMIT_DRAINED);
        scratch = new NodeMask(site.cluster().size());
        eligibility.admitted.connect(job -> mark(job, null));
        pending.forgotten.connect(marks::reset);
    }

    private void mark(LiveJob job, @Nullable Entry shown) {
        Marks own = marks.own(job, Marks::new);
        own.reasonPass = passes;
        own.reasonEntry = shown;
    }

    void passBegins() {
        passes++;
    }

    /** The entry's partition has too few nodes left for it in this pass. */
    void showWithheld(Entry entry) {
        show(
                entry,
                marks.of(entry.job).nodeReasonAt == nodeStates.transitions()
                        ? entry.job.reason
                        : PendingReasons.NODES_WITHHELD);
    }

    /** The reason if the entry lacks nodes that no job's end would give it, or null. */
    @Nullable
    String unavailable(Entry entry, NodeMask offered) {
        scratch.copyFrom(entry.nodeRequest.possible);
        reservations.restrict(entry, clock.now(), Math.min(entry.timeLimit(), Durations.YEAR), scratch);
        scratch.and(offered);
        if (scratch.equals(entry.nodeRequest.possible) || placer.canEverRun(entry.nodeRequest, scratch)) {
            return null;
        }
        if (reservations.isUnderMaintenance(entry.policy(), Math.min(entry.timeLimit(), Durations.YEAR))) {
            return PendingReasons.NODE_NOT_AVAILABLE + ", Reserved for maintenance";
        }
        return entry.demand().hasRequiredNodes(scratch) && nodeTable.anyBusyFor(entry, scratch, placer.preempts)
                ? null
                : notAvailable(entry);
    }

    private String notAvailable(Entry entry) {
        String nodes = nodeStates.unavailable(entry.nodeRequest.possible, listsDrained);
        return PendingReasons.NODE_NOT_AVAILABLE
                + (nodes.isEmpty() ? ", May be reserved for other job" : ", UnavailableNodes:" + nodes);
    }

    /** The test at submission finds a job short of nodes that are up. */
    void noteUnavailableNodes(LiveJob job) {
        Entry entry = job.entry();
        if (entry.waiting
                && nodeStates.up.countShared(entry.policy().nodes)
                        < entry.demand().minNodes()) {
            job.waitsFor(notAvailable(entry));
            marks.own(job, Marks::new).nodeReasonAt = nodeStates.transitions();
        }
    }

    void show(Entry entry, String reason) {
        entry.job.waitsFor(reason);
        mark(entry.job, entry);
    }

    /** A pass writes nothing on the jobs that it skips, so "Priority" is worked out here. */
    public String of(LiveJob member) {
        LiveJob job = member.family.leaderOf(member);
        if (job.state != JobState.PENDING) {
            return PendingReasons.NONE;
        }
        if (!pending.isEligible(job)) {
            return job.reason;
        }
        for (Entry entry : job.entries) {
            String obstacle = Eligibility.obstacle(entry);
            if (obstacle != null && (entry.ordinal == job.entries.size() - 1 || marks.of(job).reasonPass != passes)) {
                return obstacle;
            }
        }
        Entry shown = marks.of(job).reasonEntry;
        boolean skipped = marks.of(job).reasonPass != passes
                || (shown != null
                        && job.entries.stream()
                                .anyMatch(entry -> entry.waiting && PendingQueue.compare(entry, shown) > 0));
        return (skipped || (schedulerAlone && job.reason.equals(PendingReasons.NONE)))
                        && PendingReasons.isContention(job.reason)
                ? pending.backfillLimit(job).orElse(PendingReasons.PRIORITY)
                : job.reason;
    }
}
