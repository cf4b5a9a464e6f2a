package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Switch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The switches of topology/tree, numbered in written order, and what the nodes beneath each have left to offer. */
public final class SwitchTree {
    private final Offers offers;
    private final Choice choice;
    private final SparseMask[] nodes;
    private final int[] levels;
    private final int[] parents;
    private final int[] leaves;
    private final boolean optional;

    SwitchTree(Site site, List<Switch> switches, Offers offers, Choice choice) {
        this.offers = offers;
        this.choice = choice;
        optional = site.settings().options("TopologyParam").has("TopoOptional");

        nodes = new SparseMask[switches.size()];
        levels = new int[switches.size()];
        parents = IntStream.range(0, switches.size()).toArray();
        Map<String, Integer> numbers = new HashMap<>();
        for (int i = 0; i < switches.size(); i++) {
            numbers.put(switches.get(i).name(), i);
        }
        for (int i = 0; i < switches.size(); i++) {
            describe(i, switches, site.cluster(), numbers, 0);
        }
        leaves = IntStream.range(0, levels.length).filter(i -> levels[i] == 0).toArray();
    }

    private void describe(int number, List<Switch> switches, Cluster cluster, Map<String, Integer> numbers, int depth) {
        if (nodes[number] != null) {
            return;
        }
        Switch self = switches.get(number);
        if (depth > nodes.length) {
            throw new InputException("switch " + self.name() + " lies beneath itself", "make the switches a tree");
        }
        NodeMask beneath = new NodeMask(cluster.size());
        // One topology.conf often serves several clusters, so it may name nodes that this one lacks.
        self.nodes().stream()
                .mapToInt(cluster::indexOf)
                .filter(node -> node >= 0)
                .forEach(beneath::add);
        for (String name : self.switches()) {
            Integer child = numbers.get(name);
            if (child == null) {
                throw new InputException("there is no switch " + name, "define it, or remove it from " + self.name());
            }
            describe(child, switches, cluster, numbers, depth + 1);
            nodes[child].addTo(beneath.words());
            levels[number] = Math.max(levels[number], levels[child] + 1);
            parents[child] = number;
        }
        nodes[number] = new SparseMask(beneath);
    }

    /** Whether this demand is placed by the tree. */
    public boolean guides(Demand demand) {
        return nodes.length > 0 && (!optional || demand.switches() > 0);
    }

    public int size() {
        return nodes.length;
    }

    public SparseMask nodes(int number) {
        return nodes[number];
    }

    /** 0 for a leaf. */
    public int level(int number) {
        return levels[number];
    }

    /** A root is its own parent. */
    public int parent(int number) {
        return parents[number];
    }

    public int leafCount() {
        return leaves.length;
    }

    /** The number of the {@code i}th leaf. */
    public int leaf(int i) {
        return leaves[i];
    }

    /** The links between two switches, by way of their roots if they have no ancestor in common. */
    public int distance(int one, int other) {
        int links = 0;
        int a = one;
        int b = other;
        while (a != b && (parents[a] != a || parents[b] != b)) {
            if (parents[b] == b || (parents[a] != a && levels[a] <= levels[b])) {
                a = parents[a];
            } else {
                b = parents[b];
            }
            links++;
        }
        return links;
    }

    /** How many usable and untaken nodes of {@code within} lie beneath a switch. */
    public int nodesLeft(int number, long[] within) {
        return choice.nodesIn(nodes[number], within);
    }

    /** What those nodes offer. */
    public long cpusLeft(int number, long[] within) {
        return choice.cpusIn(nodes[number], within);
    }

    /** Whether a switch spans the nodes taken so far, and has enough beneath it for the rest. */
    public boolean canHoldJob(int number) {
        long[] usable = offers.usable();
        return (choice.count() == 0 || nodes[number].countIn(choice.nodes().words()) == choice.count())
                && choice.wouldCover(nodesLeft(number, usable), cpusLeft(number, usable));
    }

    /** Whether any node taken so far lies beneath a switch. */
    public boolean isInUse(int number) {
        return choice.count() > 0 && nodes[number].intersects(choice.nodes().words());
    }

    int leavesInUse() {
        int count = 0;
        for (int leaf : leaves) {
            count += isInUse(leaf) ? 1 : 0;
        }
        return count;
    }
}
