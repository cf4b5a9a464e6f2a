package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.starting.EarlyChecks;
import dev.slurmlab.engine.internal.starting.Starter;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts for srun and salloc, which do not wait for a pass. */
public final class InteractiveStarts {

    private final NodeStates nodeStates;
    private final LimitKeeper limits;
    private final Eligibility eligibility;
    private final EarlyChecks earlyChecks;
    private final Starter starter;
    private final boolean byRank;

    public InteractiveStarts(
            Site site,
            NodeStates nodeStates,
            LimitKeeper limits,
            Eligibility eligibility,
            EarlyChecks earlyChecks,
            Starter starter) {
        this.nodeStates = nodeStates;
        this.limits = limits;
        this.eligibility = eligibility;
        this.earlyChecks = earlyChecks;
        this.starter = starter;
        byRank = site.release().has(Release.Behaviour.IMMEDIATE_START_BY_RANK);
    }
    /** Starts the job now, unless it must give way to a job that could run. */
    void tryAtOnce(LiveJob job) {
        PendingQueue queue = eligibility.build();
        if (job.family.isHeterogeneous() || queue.stream().anyMatch(rival -> blocks(rival, job))) {
            return;
        }
        for (Entry entry : job.entries) {
            if (entry.waiting) {
                starter.attempt(entry, nodeStates.up, entry.timeLimit(), JobRecord.StartedBy.SUBMIT);
            }
        }
    }

    /** After Slurm's {@code _top_priority}. */
    private boolean blocks(Entry rival, LiveJob job) {
        return !rival.job.equals(job)
                && rival.terms.kind() == Entry.Kind.PLAIN
                && (byRank ? outranks(rival, job) : hasHigherPriority(rival, job))
                && earlyChecks.heldBeforeSelection(rival, rival.timeLimit()) == null
                && limits.anyPlacement(rival, rival.timeLimit()) == null;
    }

    /** Within one reservation, or outside any, partitions are not looked at. */
    private static boolean hasHigherPriority(Entry rival, LiveJob job) {
        Entry own = plain(job);
        if (Objects.equals(rival.reservation(), own.reservation())) {
            return rival.rawPriority() > own.rawPriority();
        }
        int tiers = Integer.compare(
                rival.partition().priorityTier(), own.partition().priorityTier());
        return rival.reservation() != null
                && own.reservation() != null
                && sharesNodes(rival, job)
                && (tiers > 0 || (tiers == 0 && rival.rawPriority() > own.rawPriority()));
    }

    /** The rival came first, so a tie is its. A job's partitions are in falling order of tier. */
    private static boolean outranks(Entry rival, LiveJob job) {
        Entry own = plain(job);
        AdvanceReservation theirs = rival.reservation();
        AdvanceReservation ours = own.reservation();
        if (!sharesNodes(rival, job)) {
            return false;
        }
        if (ours == null && theirs != null) {
            return reachesOutside(theirs);
        }
        int tiers = Integer.compare(
                rival.partition().priorityTier(), own.partition().priorityTier());
        return (Objects.equals(theirs, ours) || (reachesOutside(theirs) && reachesOutside(ours)))
                && (tiers > 0 || (tiers == 0 && rival.rawPriority() >= own.rawPriority()));
    }

    private static Entry plain(LiveJob job) {
        return job.entries.get(job.entries.size() - 1);
    }

    private static boolean sharesNodes(Entry rival, LiveJob job) {
        return job.entries.stream().anyMatch(own -> own.policy().nodes.intersects(rival.policy().nodes));
    }

    private static boolean reachesOutside(@Nullable AdvanceReservation reservation) {
        return reservation != null && (reservation.flexible || reservation.flags.has("ANY_NODES"));
    }
}
