package dev.slurmlab.engine;

import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Share;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the priorities of the pending jobs, asking the plugin for them. */
final class Priorities {
    private final PriorityPolicy policy;
    private final PendingQueue queue;
    private final Clock clock;
    private final String pluginName;
    /** Whether a priority's value can matter even when the order stays the same. */
    private final boolean valuesMatter;

    private final List<LiveJob> pending = new ArrayList<>();

    /** The running jobs whose priorities are refreshed too: none, unless under CALCULATE_RUNNING. */
    private final List<LiveJob> running;

    /** The entries of the pending jobs; unless all are in the queue, a refresh must look for the others. */
    private int entries;

    private long nextRefresh;
    private @Nullable List<Share> shares;

    Priorities(
            PriorityPolicy policy,
            String pluginName,
            PendingQueue queue,
            Clock clock,
            boolean valuesMatter,
            List<LiveJob> running) {
        this.running = running;
        this.policy = policy;
        this.pluginName = pluginName;
        this.queue = queue;
        this.clock = clock;
        this.valuesMatter = valuesMatter;
        nextRefresh = clock.began;
    }

    PriorityPolicy policy() {
        return policy;
    }

    /** Every pending job, in no useful order. */
    List<LiveJob> pending() {
        return pending;
    }

    void add(LiveJob job) {
        job.pendingAt = pending.size();
        pending.add(job);
        entries += job.entries.size();
    }

    void remove(LiveJob job) {
        LiveJob last = pending.remove(pending.size() - 1);
        if (!last.equals(job)) {
            pending.set(job.pendingAt, last);
            last.pendingAt = job.pendingAt;
        }
        job.pendingAt = -1;
        entries -= job.entries.size();
    }

    /** Draws fresh priorities for a job. */
    void assign(LiveJob job) {
        queue.rekey(job);
        job.priorityIsFixed = false;
        for (Entry entry : job.entries) {
            entry.priority = clamp(policy.priority(entry));
        }
    }

    /** Sets a priority that refreshes leave alone. */
    void fix(LiveJob job, long priority) {
        queue.rekey(job);
        job.priorityIsFixed = true;
        job.entries.forEach(entry -> entry.priority = clamp(priority));
    }

    long nextRefresh() {
        return nextRefresh;
    }

    void refresh() {
        nextRefresh = policy.refresh();
        if (nextRefresh <= clock.now()) {
            throw new PluginException(pluginName, "asked to refresh again without letting time advance");
        }
        shares = null;
        if (pending.isEmpty() && running.isEmpty()) {
            return;
        }
        queue.update();
        for (LiveJob job : running) {
            if (!job.priorityIsFixed) {
                job.entry().priority = clamp(policy.refreshed(job.entry()));
            }
        }
        for (int i = 0; i < pending.size() && entries > queue.size(); i++) {
            LiveJob job = pending.get(i);
            for (int k = 0; job.listedEntries < job.entries.size() && k < job.entries.size(); k++) {
                Entry entry = job.entries.get(k);
                entry.priority = entry.listed ? entry.priority : refreshed(entry);
            }
        }
        if (queue.reprioritize(this::refreshed) || (valuesMatter && !queue.isEmpty())) {
            clock.changed();
        }
    }

    private long refreshed(Entry entry) {
        return entry.job.hold != null || entry.job.priorityIsFixed ? entry.priority : clamp(policy.refreshed(entry));
    }

    /** The association's fair-share factor as of the latest refresh; NaN if there is none. */
    double fairShare(int association) {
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
