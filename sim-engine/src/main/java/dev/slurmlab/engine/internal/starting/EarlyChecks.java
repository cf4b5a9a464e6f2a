package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import org.jspecify.annotations.Nullable;

/** The checks of a start that need no nodes: licences, and the limits that the request alone breaks. */
public record EarlyChecks(Site site, LimitKeeper limits, Licenses licenses, Priorities priorities) {

    /** Why the entry cannot start, or null if it passes. */
    @Nullable
    Attempt refusal(Entry entry, long timeLimit) {
        if (!licenses.areFree(entry, Math.min(timeLimit, Durations.YEAR))) {
            return Attempt.NO_LICENSES;
        }
        String reason = heldBeforeSelection(entry, timeLimit);
        if (reason != null) {
            return new Attempt(Attempt.Outcome.LIMITED, reason, "", null);
        }
        LimitCheck limit = limits.anyPlacement(entry, timeLimit);
        return limit == null ? null : Attempt.limited(limit);
    }

    /** Whether Slurm would have looked at nodes before it came to this answer of {@link #refusal}. */
    boolean reachesNodes(Entry entry, long timeLimit, @Nullable Attempt refusal) {
        return refusal == null
                || (refusal.outcome() == Attempt.Outcome.LIMITED && heldBeforeSelection(entry, timeLimit) == null);
    }

    /** The reason for which Slurm holds an entry before it looks at any node, or null. */
    public @Nullable String heldBeforeSelection(Entry entry, long timeLimit) {
        LimitCheck limit = limits.beforeSelection(entry, timeLimit);
        if (limit != null) {
            return limit.reason();
        }
        return entry.hasUsageThreshold && isBelowUsageThreshold(entry.job) ? PendingReasons.USAGE_THRESHOLD : null;
    }

    private boolean isBelowUsageThreshold(LiveJob job) {
        long weight = site.settings().number("PriorityWeightFairshare", 0, 0, Long.MAX_VALUE);
        return weight * priorities.fairShare(job.association()) < job.qos().usageThreshold();
    }
}
