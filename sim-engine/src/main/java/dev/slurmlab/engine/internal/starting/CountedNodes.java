package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.engine.internal.jobs.Entry;
import java.util.BitSet;

/** Steers a job under a node limit to the nodes that count already: the rest of their NodeName lines weigh one more. */
final class CountedNodes {
    private final Cluster cluster;
    private final NodeMask counted;
    private final BitSet lines = new BitSet();

    CountedNodes(Cluster cluster) {
        this.cluster = cluster;
        counted = new NodeMask(cluster.size());
    }

    /** The candidates that are no heavier than a placement needs, once the extra weight is counted. */
    NodeMask preferred(Entry entry, NodeMask candidates, Allocation placement) {
        counted.clear();
        entry.rules.nodeCounters.forEach(counter -> counter.addCountedTo(counted));
        counted.and(entry.nodeRequest.possible);
        if (counted.isEmpty()) {
            return candidates;
        }
        lines.clear();
        for (int node = counted.next(0); node >= 0; node = counted.next(node + 1)) {
            lines.set(cluster.node(node).group());
        }
        long heaviest = 0;
        for (int i = 0; i < placement.size(); i++) {
            heaviest = Math.max(heaviest, cluster.node(placement.node(i)).weight());
        }
        NodeMask preferred = new NodeMask(cluster.size());
        for (int node = candidates.next(0); node >= 0; node = candidates.next(node + 1)) {
            int extra = lines.get(cluster.node(node).group()) && !counted.contains(node) ? 1 : 0;
            preferred.set(node, cluster.node(node).weight() + extra <= heaviest);
        }
        return preferred;
    }
}
