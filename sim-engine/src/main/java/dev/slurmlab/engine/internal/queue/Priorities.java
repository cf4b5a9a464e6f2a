package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Refreshes;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the priorities of the pending jobs, asking the plugin for them. */
public final class Priorities {
    private final Changes changes;
    private final PendingJobs pending;
    private final PriorityPolicy policy;
    private final PendingQueue queue;
    private final Clock clock;
    private final String pluginName;
    /** Whether a priority's value can matter even when the order stays the same. */
    private final boolean valuesMatter;

    /** The running jobs whose priorities are refreshed too: none, unless under CALCULATE_RUNNING. */
    private final List<LiveJob> running;

    private final boolean everyPass;
    private final Effort effort;
    private final Refreshes refreshes;

    private long nextRefresh;
    private long askedAt = Times.UNKNOWN;
    private @Nullable List<Share> shares;

    public Priorities(
            PriorityPolicy policy,
            String pluginName,
            PendingQueue queue,
            Clock clock,
            boolean valuesMatter,
            List<LiveJob> running,
            Changes changes,
            PendingJobs pending,
            Effort effort) {
        this.effort = effort;
        refreshes = new Refreshes(entry -> clamp(policy.refreshed(entry)));
        this.changes = changes;
        this.pending = pending;
        this.running = running;
        this.policy = policy;
        this.pluginName = pluginName;
        this.queue = queue;
        this.clock = clock;
        this.valuesMatter = valuesMatter;
        nextRefresh = clock.began;
        everyPass = policy.refreshesEveryPass();
    }

    public PriorityPolicy policy() {
        return policy;
    }

    /** Draws fresh priorities for a job. */
    public void assign(LiveJob job) {
        queue.rekey(job);
        job.priorityIsFixed = false;
        for (Entry entry : job.entries) {
            entry.setPriority(clamp(policy.priority(entry)));
        }
    }

    /** Sets a priority that refreshes leave alone. */
    public void fix(LiveJob job, long priority) {
        queue.rekey(job);
        job.priorityIsFixed = true;
        job.entries.forEach(entry -> entry.setPriority(clamp(priority)));
    }

    public long nextRefresh() {
        return nextRefresh;
    }

    /** When a refresh next stamps some job as updated. */
    public long nextStamp() {
        return policy.ages() && !(pending.all().isEmpty() && running.isEmpty()) ? nextRefresh : Times.NEVER;
    }

    /** Reorders a queue that was just built, for a policy that changes with time. A pass over no jobs may be skipped. */
    public void beforePass() {
        if (everyPass && !queue.isEmpty() && askedAt != clock.now()) {
            askAgain(false);
        }
    }

    public void refresh() {
        queue.update();
        // Cohorts that are given up must be drawn by the old priorities.
        boolean keepsCohorts = queue.keepsCohorts(mayDefer());
        nextRefresh = policy.refresh();
        if (nextRefresh <= clock.now()) {
            throw new PluginException(pluginName, "asked to refresh again without letting time advance");
        }
        shares = null;
        askAgain(keepsCohorts);
    }

    /** The queue must be up to date. */
    private void askAgain(boolean keepsCohorts) {
        askedAt = clock.now();
        if (pending.all().isEmpty() && running.isEmpty()) {
            return;
        }
        if (policy.ages()) {
            changes.stamp(clock.now());
        }
        for (LiveJob job : running) {
            if (!job.priorityIsFixed) {
                job.entry().setPriority(clamp(policy.refreshed(job.entry())));
            }
        }
        refreshes.next();
        // Backfill takes a heterogeneous job's components by priority, an order that the queue does not hold.
        boolean componentsWait = false;
        for (int i = pending.watched().size() - 1; i >= 0; i--) {
            LiveJob job = pending.watched().get(i);
            componentsWait |= job.component > 0 && pending.isEligible(job.family.leaderOf(job));
            refreshUnlisted(job);
        }
        if (keepsCohorts) {
            queue.fillCohorts(entry -> entry.job.accrueTime == Times.UNKNOWN ? null : cohort(entry), refreshes);
        }
        if (queue.reprioritize(this::refreshed)
                || keepsCohorts
                || componentsWait
                || (valuesMatter && !queue.isEmpty())) {
            changes.note(StateChange.ORDER, null);
        } else if (queue.size() >= PendingQueue.DEEP && policy.ages()) {
            // Cohorts do not tell whether their order changed. Plugins must hear the same without them.
            changes.noteInVain(StateChange.ORDER);
        }
    }

    /** The queue refreshes the entries that it holds. */
    private void refreshUnlisted(LiveJob job) {
        boolean needsNext = false;
        for (int i = 0; i < job.entries.size() && job.hold == null; i++) {
            Entry entry = job.entries.get(i);
            if (!entry.listed && !entry.isDeferred()) {
                if (mayDefer() && cohort(entry) != null) {
                    entry.defer(refreshes);
                } else {
                    entry.setPriority(refreshed(entry));
                    needsNext = true;
                }
            }
        }
        if (!needsNext) {
            pending.stopWatching(job);
        }
    }

    private boolean mayDefer() {
        return !effort.exhaustive && !everyPass && policy.ages();
    }

    /** Arrays and heterogeneous jobs have none, for their ages change as their members fare. */
    private @Nullable Object cohort(Entry entry) {
        LiveJob job = entry.job;
        return job.hold != null || job.priorityIsFixed || job.tasks != null || job.family.isHeterogeneous()
                ? null
                : policy.cohort(entry).orElse(null);
    }

    private long refreshed(Entry entry) {
        return entry.job.hold != null || entry.job.priorityIsFixed
                ? entry.rawPriority()
                : clamp(policy.refreshed(entry));
    }

    /** The association's fair-share factor as of the latest refresh; NaN if there is none. */
    public double fairShare(int association) {
        if (shares == null) {
            shares = policy.shares();
        }
        return association < 0 || shares.isEmpty()
                ? Double.NaN
                : shares.get(association).fairShare();
    }

    private static long clamp(long priority) {
        return Math.max(1, Math.min(PriorityPolicy.MAX_PRIORITY, priority));
    }
}
