package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the rest of a cycle can start nothing. It keeps a witness: the first entry ahead that might still start.
 * Holds only grow, so an entry that has failed the test stays failed, and the witness only moves down the queue.
 */
final class Lookahead {
    private final SchedulerContext context;
    private final Parameters parameters;
    private final NodeSpace space;
    private final GroupCaps caps;
    /** The nodes on which the witness might start. */
    private final NodeMask nodes;

    private List<QueueEntry> queue = List.of();
    private int witness;
    private long witnessEnd;
    private boolean stale;
    private long version;
    /** The entries before this one are counted in {@link #caps}. */
    private int counted;

    private boolean capsAreExact;
    private @Nullable QueueEntry lastFailure;

    Lookahead(SchedulerContext context, Parameters parameters, NodeSpace space) {
        this.context = context;
        this.parameters = parameters;
        this.space = space;
        caps = new GroupCaps(parameters, context.site().cluster().partitions().size());
        nodes = new NodeMask(context.site().cluster().size());
    }

    void begin(List<QueueEntry> entries) {
        queue = entries;
        witness = -1;
        lastFailure = null;
    }

    /** Whether the entry at {@code index}, or one after it, might start; {@code counts} are the caps up to there. */
    boolean anyMayStart(int index, GroupCaps counts) {
        if (witness < index || version != context.stateVersion()) {
            lastFailure = version == context.stateVersion() ? lastFailure : null;
            version = context.stateVersion();
            counted = index;
            capsAreExact = true;
            caps.copyFrom(counts);
            return search(index);
        }
        if (stale) {
            stale = false;
            return context.mayFitNow(queue.get(witness), nodes) || search(witness + 1);
        }
        return true;
    }

    /** Nodes have been promised from a time on. */
    void held(NodeMask promised, long from) {
        if (from <= witnessEnd && nodes.intersects(promised)) {
            nodes.andNot(promised);
            stale = true;
        }
    }

    private boolean search(int from) {
        stale = false;
        for (witness = from; witness < queue.size(); witness++) {
            QueueEntry entry = queue.get(witness);
            if (context.mayFitNow(entry, entry.possibleNodes())
                    && !resemblesLastFailure(entry)
                    && isReached(entry)
                    && fitsAmongHolds(entry)) {
                return true;
            }
        }
        return false;
    }

    private boolean isReached(QueueEntry entry) {
        return isConsidered(entry) && context.hasLicenses(entry) && context.mayPassLimits(entry) && isWithinCaps();
    }

    private boolean isConsidered(QueueEntry entry) {
        return context.isWaiting(entry) && context.passesLimits(entry);
    }

    /** Counts entries up to the witness as the cycle will, as long as it starts nothing. */
    private boolean isWithinCaps() {
        boolean admitted = true;
        for (; caps.active() > 0 && counted <= witness; counted++) {
            QueueEntry entry = queue.get(counted);
            admitted = !capsAreExact || (isConsidered(entry) && caps.admit(entry));
            // An array may count several times. Under one cap that only closes it sooner; under two it could open one.
            capsAreExact &= caps.active() == 1 || context.waitingTasks(entry) <= 1;
        }
        return admitted;
    }

    private boolean fitsAmongHolds(QueueEntry entry) {
        long duration = parameters.duration(entry);
        witnessEnd = context.now() + duration;
        context.candidates(entry, context.now(), duration, nodes);
        nodes.andNot(context.completingNodes());
        boolean fits = space.keepUnheld(
                                nodes,
                                0,
                                space.sliceAt(witnessEnd),
                                entry.demand().minNodes())
                        == NodeSpace.NONE
                && context.mayFitNow(entry, nodes);
        if (!fits) {
            lastFailure = entry;
        }
        return fits;
    }

    /** Users submit runs of like jobs, and one that is no shorter than a like one that failed fails too. */
    @SuppressWarnings("ReferenceEquality") // Like jobs share these objects; a miss only costs a test.
    private boolean resemblesLastFailure(QueueEntry entry) {
        QueueEntry failed = lastFailure;
        return failed != null
                && entry.demand() == failed.demand()
                && entry.possibleNodes() == failed.possibleNodes()
                && entry.userIndex() == failed.userIndex()
                && entry.job().qos() == failed.job().qos()
                && parameters.duration(entry) >= parameters.duration(failed)
                && entry.priority() <= failed.priority()
                && isPlain(entry)
                && isPlain(failed);
    }

    /** Whether nothing but its demand and user decides which nodes an entry may use. */
    private boolean isPlain(QueueEntry entry) {
        JobRequest request = entry.job().request();
        return request.reservation().isEmpty()
                && request.sharing() != JobRequest.Sharing.USER
                && context.priorityThreshold(entry) != Long.MAX_VALUE
                && context.components(entry).size() == 1;
    }
}
