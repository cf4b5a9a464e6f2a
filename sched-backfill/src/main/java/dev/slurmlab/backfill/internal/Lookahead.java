package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.Shortcuts;
import java.util.List;

/**
 * Tells when the rest of a cycle can start nothing. It keeps a candidate: the first entry ahead that might still start.
 * Holds only grow, so an entry that has failed the test stays failed, and the candidate only moves down the queue.
 */
final class Lookahead {
    private static final int LEAST_SEARCH = 32;

    private final SchedulerContext context;
    private final Shortcuts shortcuts;
    private final Parameters parameters;
    private final NodeSpace space;
    private final GroupCaps caps;
    private final Failures failures;
    /** The nodes on which the candidate might start. */
    private final NodeMask nodes;

    private List<QueueEntry> queue = List.of();
    private int candidate;
    private long candidateEnd;
    private boolean stale;
    private long version;
    /** The entries before this one are counted in {@link #caps}. */
    private int counted;

    private boolean capsAreExact;
    /** Whether the last entry counted was within the caps, and whether any was not. */
    private boolean admitted;

    private boolean capsClosedAny;

    Lookahead(SchedulerContext context, Parameters parameters, NodeSpace space) {
        this.context = context;
        shortcuts = context.shortcuts();
        failures = new Failures(shortcuts);
        this.parameters = parameters;
        this.space = space;
        caps = new GroupCaps(parameters, context.site().cluster().partitions().size());
        nodes = new NodeMask(context.site().cluster().size());
    }

    void begin(List<QueueEntry> entries) {
        queue = entries;
        candidate = -1;
        capsClosedAny = false;
        forgetFailures();
    }

    /** Whether the entry at {@code index}, or one after it, might start; {@code counts} are the caps up to there. */
    boolean anyMayStart(int index, GroupCaps counts) {
        if (candidate < index || version != shortcuts.changes()) {
            version = shortcuts.changes();
            counted = index;
            capsAreExact = true;
            caps.copyFrom(counts);
            return search(index);
        }
        if (stale) {
            stale = false;
            return context.mayFitNow(queue.get(candidate), nodes) || search(candidate + 1);
        }
        return true;
    }

    /** Notes a new hold, which may take some of the candidate's nodes. */
    void held(NodeMask promised, long from) {
        if (from <= candidateEnd && nodes.intersects(promised)) {
            nodes.andNot(promised);
            stale = true;
        }
    }

    /** An attempt to start may have preempted jobs, and so made room for entries that had failed. */
    void forgetFailures() {
        failures.forget();
    }

    private boolean search(int from) {
        stale = false;
        // A long queue has far fewer kinds of request than entries, and they may all fail.
        int sampleAt = from + shortcuts.samples().size() + LEAST_SEARCH;
        for (candidate = from; candidate < queue.size(); candidate++) {
            if (candidate == sampleAt && !anyKindFits()) {
                return false;
            }
            QueueEntry entry = queue.get(candidate);
            if (!failures.contains(entry) && mayStart(entry)) {
                return true;
            }
        }
        return false;
    }

    private boolean anyKindFits() {
        boolean any = false;
        for (QueueEntry sample : shortcuts.samples()) {
            any |= !failures.contains(sample) && fitsAnywhere(sample) && fitsAmongHolds(sample);
        }
        return any;
    }

    private boolean mayStart(QueueEntry entry) {
        return fitsAnywhere(entry)
                && isConsidered(entry)
                && context.hasLicenses(entry)
                && shortcuts.mayPassLimits(entry)
                && (!capsClosedAny || isWithinCaps())
                && fitsAmongHolds(entry)
                && isWithinCaps();
    }

    private boolean noteResult(QueueEntry entry, boolean fits) {
        if (!fits) {
            failures.add(entry, false);
        }
        return fits;
    }

    private boolean fitsAnywhere(QueueEntry entry) {
        return noteResult(entry, context.mayFitNow(entry, entry.possibleNodes()));
    }

    private boolean isConsidered(QueueEntry entry) {
        return context.isWaiting(entry) && context.passesLimits(entry);
    }

    /** Counts entries up to the candidate as the cycle will, as long as it starts nothing. */
    private boolean isWithinCaps() {
        for (; caps.active() > 0 && counted <= candidate; counted++) {
            QueueEntry entry = queue.get(counted);
            admitted = !capsAreExact || (isConsidered(entry) && caps.admit(entry));
            // An array may count several times. That only fills a single cap sooner, but may leave room in a second.
            capsAreExact &= caps.active() == 1 || context.waitingTasks(entry) <= 1;
        }
        capsClosedAny |= caps.active() > 0 && !admitted;
        return caps.active() == 0 || admitted;
    }

    private boolean fitsAmongHolds(QueueEntry entry) {
        candidateEnd = context.now() + parameters.duration(entry);
        context.candidates(entry, context.now(), parameters.limit(entry), nodes);
        nodes.andNot(context.completingNodes());
        space.keepUnheld(nodes, 0, space.sliceAt(candidateEnd));
        return noteResult(entry, context.mayFitNow(entry, nodes));
    }
}
