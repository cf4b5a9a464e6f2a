package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.engine.internal.jobs.Entry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The order in which the selector is to prefer nodes, where that is not by their Weight alone. */
public final class NodeWeights {
    private static final int MOST_KEPT = 64;

    private final Cluster cluster;
    private List<NodeMask> byWeight = List.of();
    private final Map<Integer, NodeMask> byLine = new HashMap<>();

    /** A selector may take the same list to mean the same order. */
    private final Map<List<NodeMask>, List<NodeMask>> known = new HashMap<>();

    private final NodeMask counted;
    private final NodeMask uncounted;
    private final NodeMask unseenLines;
    final NodeMask none;
    private @Nullable List<NodeMask> tiers;

    public NodeWeights(Cluster cluster) {
        this.cluster = cluster;
        counted = new NodeMask(cluster.size());
        uncounted = new NodeMask(cluster.size());
        unseenLines = new NodeMask(cluster.size());
        none = new NodeMask(cluster.size());
    }

    /** Left until it is needed, for most runs never weigh, and a site may have a line for each node. */
    private void groupNodes() {
        if (!byLine.isEmpty()) {
            return;
        }
        byWeight = cluster.groups(Comparator.comparingLong(Node::weight));
        for (NodeMask line : cluster.groups(Comparator.comparingInt(Node::group))) {
            byLine.put(cluster.node(line.next(0)).group(), line);
        }
    }

    /** All nodes in sets of equal weight, lightest first; null while they go by their Weight alone. */
    public @Nullable List<NodeMask> tiers() {
        return tiers;
    }

    /**
     * Those that weigh one more for an entry under a node limit: the rest of the NodeName lines of the nodes that count
     * already. The answer is good until the next call.
     */
    NodeMask uncounted(Entry entry, NodeMask candidates) {
        if (entry.rules.nodeCounters.isEmpty()) {
            return none;
        }
        groupNodes();
        counted.clear();
        entry.rules.nodeCounters.forEach(counter -> counter.addCountedTo(counted));
        counted.and(candidates);
        uncounted.clear();
        unseenLines.copyFrom(counted);
        for (int node = unseenLines.next(0); node >= 0; node = unseenLines.next(node + 1)) {
            NodeMask line = byLine.getOrDefault(cluster.node(node).group(), none);
            uncounted.or(line);
            unseenLines.andNot(line);
        }
        uncounted.andNot(counted);
        return uncounted;
    }

    /** Until {@link #forget}, some nodes weigh one more, and some come first among their equals. */
    void weigh(NodeMask heavier, NodeMask first) {
        tiers = known.get(List.of(heavier, first));
        if (tiers == null) {
            if (known.size() == MOST_KEPT) {
                known.clear();
            }
            tiers = sort(heavier, first);
            known.put(List.of(heavier.copy(), first.copy()), tiers);
        }
    }

    private List<NodeMask> sort(NodeMask heavier, NodeMask first) {
        groupNodes();
        Map<Long, NodeMask> byRank = new TreeMap<>();
        for (NodeMask nodes : byWeight) {
            long weight = cluster.node(nodes.next(0)).weight();
            for (int extra = 0; extra < 4; extra++) {
                NodeMask some = nodes.copy();
                keep(some, heavier, extra >= 2);
                keep(some, first, extra % 2 == 0);
                if (!some.isEmpty()) {
                    byRank.computeIfAbsent(2 * weight + extra, unseen -> none.copy())
                            .or(some);
                }
            }
        }
        return List.copyOf(byRank.values());
    }

    private static void keep(NodeMask nodes, NodeMask others, boolean members) {
        if (members) {
            nodes.and(others);
        } else {
            nodes.andNot(others);
        }
    }

    public void forget() {
        tiers = null;
    }
}
