package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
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
            PendingJobs pending) {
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
            entry.priority = clamp(policy.priority(entry));
        }
    }

    /** Sets a priority that refreshes leave alone. */
    public void fix(LiveJob job, long priority) {
        queue.rekey(job);
        job.priorityIsFixed = true;
        job.entries.forEach(entry -> entry.priority = clamp(priority));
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
            askAgain();
        }
    }

    public void refresh() {
        nextRefresh = policy.refresh();
        if (nextRefresh <= clock.now()) {
            throw new PluginException(pluginName, "asked to refresh again without letting time advance");
        }
        shares = null;
        askAgain();
    }

    private void askAgain() {
        askedAt = clock.now();
        List<LiveJob> jobs = pending.all();
        if (jobs.isEmpty() && running.isEmpty()) {
            return;
        }
        if (policy.ages()) {
            changes.stamp(clock.now());
        }
        queue.update();
        for (LiveJob job : running) {
            if (!job.priorityIsFixed) {
                job.entry().priority = clamp(policy.refreshed(job.entry()));
            }
        }
        // The queue refreshes the entries that it holds.
        for (int i = 0; i < jobs.size() && pending.entries() > queue.size(); i++) {
            LiveJob job = jobs.get(i);
            for (int k = 0; pending.of(job).listedEntries < job.entries.size() && k < job.entries.size(); k++) {
                Entry entry = job.entries.get(k);
                entry.priority = entry.listed ? entry.priority : refreshed(entry);
            }
        }
        if (queue.reprioritize(this::refreshed) || (valuesMatter && !queue.isEmpty())) {
            changes.note(StateChange.ORDER, null);
        }
    }

    private long refreshed(Entry entry) {
        return entry.job.hold != null || entry.job.priorityIsFixed ? entry.priority : clamp(policy.refreshed(entry));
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
