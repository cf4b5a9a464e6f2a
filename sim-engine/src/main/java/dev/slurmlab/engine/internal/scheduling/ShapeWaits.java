package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.starting.NodeFinder;
import dev.slurmlab.engine.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/** Counts the time for which a job heads its partition with enough nodes free for it, but in the wrong blocks. */
public final class ShapeWaits {
    private final Clock clock;
    private final NodeTable nodeTable;
    private final NodeFinder finder;
    private final boolean hasReasons;
    private final NodeMask nodes;

    /** By partition, the entry that waits so. */
    private final @Nullable Entry[] waiting;

    public ShapeWaits(Site site, Clock clock, NodeTable nodeTable, NodeFinder finder) {
        this.clock = clock;
        this.nodeTable = nodeTable;
        this.finder = finder;
        hasReasons = site.release().has(Release.Behaviour.TOPOLOGY_REASONS);
        nodes = new NodeMask(site.cluster().size());
        waiting = new Entry[site.cluster().partitions().size()];
    }

    /** A pass found no room for the entry on {@code reachable}. Returns the reason that it shows. */
    String noRoom(Entry entry, NodeMask reachable) {
        String filtered = finder.filteredOut(entry, reachable);
        if (filtered != null) {
            return filtered;
        }
        if (entry.policy().blocks == null) {
            return PendingReasons.RESOURCES;
        }
        finder.candidates(entry, clock.now(), entry.timeLimit(), nodes);
        nodes.and(reachable);
        nodes.andNot(nodeTable.completing);
        boolean enough = entry.nodeRequest.relaxed.mayFitNow(nodes);
        Entry before = waiting[entry.partitionIndex];
        if (before != null) {
            before.job.endShapeWait(clock.now());
        }
        waiting[entry.partitionIndex] = enough ? entry : null;
        if (enough) {
            entry.job.beginShapeWait(clock.now());
            nodes.andNot(nodeTable.blockedNodes());
        }
        if (!enough || !hasReasons || !entry.nodeRequest.relaxed.mayFitNow(nodes)) {
            return PendingReasons.RESOURCES;
        }
        int segment = entry.demand().segments().size();
        return segment > 0 && segment < entry.demand().minNodes()
                ? PendingReasons.NO_SHAPE_FOR_SEGMENT
                : PendingReasons.NO_SHAPE;
    }
}
