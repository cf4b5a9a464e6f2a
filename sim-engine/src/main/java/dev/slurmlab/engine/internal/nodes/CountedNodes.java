package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.engine.internal.jobs.Entry;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Steers a job under a node limit to the nodes that count already: the rest of their NodeName lines weigh one more. */
public final class CountedNodes {
    private final Cluster cluster;
    private final NodeMask counted;
    private @Nullable List<NodeMask> tiers;

    public CountedNodes(Cluster cluster) {
        this.cluster = cluster;
        counted = new NodeMask(cluster.size());
    }

    /** All nodes in sets of equal weight, lightest first; null while they go by their Weight alone. */
    public @Nullable List<NodeMask> tiers() {
        return tiers;
    }

    /** Weighs the candidates for an entry, until {@link #forget}. */
    public void weigh(Entry entry, NodeMask candidates) {
        counted.clear();
        entry.rules.nodeCounters.forEach(counter -> counter.addCountedTo(counted));
        counted.and(candidates);
        if (counted.isEmpty()) {
            return;
        }
        BitSet lines = new BitSet();
        for (int node = counted.next(0); node >= 0; node = counted.next(node + 1)) {
            lines.set(cluster.node(node).group());
        }
        Map<Long, NodeMask> byWeight = new TreeMap<>();
        for (int node = 0; node < cluster.size(); node++) {
            int extra = lines.get(cluster.node(node).group()) && !counted.contains(node) ? 1 : 0;
            byWeight.computeIfAbsent(cluster.node(node).weight() + extra, unseen -> new NodeMask(cluster.size()))
                    .add(node);
        }
        tiers = List.copyOf(byWeight.values());
    }

    public void forget() {
        tiers = null;
    }
}
