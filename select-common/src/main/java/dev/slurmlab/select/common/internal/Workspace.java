package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The state of one selector, and the scratch space that all its questions share. */
public final class Workspace {
    public final SelectContext context;
    public final Cluster cluster;
    public final Machine machine;
    public final ReleaseOrder releaseOrder;
    public final View view;
    public final Offers offers;
    public final Weights weights;
    public final Choice choice;

    final Ledger ledger;
    private final List<SwitchTree> trees;
    final Placements placements;
    final Free scratch;
    long rulesMade;

    public Workspace(SelectContext context) {
        this.context = context;
        cluster = context.site().cluster();
        machine = new Machine(context.site());
        ledger = new Ledger(machine);
        releaseOrder = ledger.releaseOrder;
        view = new View(context, machine, ledger);
        offers = new Offers(machine, view);
        weights = new Weights(context, machine, view, offers);
        choice = new Choice(context, machine, offers);
        trees = byPartition((topology, partition) -> new SwitchTree(
                context.site(), topology instanceof Topology.Tree tree ? tree.switches() : List.of(), offers, choice));
        placements = new Placements(ledger, view.span);
        scratch = new Free(machine);
    }

    /** Makes something once for each topology in use, from the index of a partition that has it, and lists that by partition. */
    public <T> List<T> byPartition(BiFunction<Topology, Integer, T> make) {
        Map<String, T> made = new HashMap<>();
        List<T> all = new ArrayList<>();
        for (Partition partition : cluster.partitions()) {
            Topology topology = cluster.topology(partition);
            all.add(made.computeIfAbsent(topology.name(), name -> make.apply(topology, all.size())));
        }
        return all;
    }

    /** The tree of a partition, which has no switches under any other topology. */
    public SwitchTree treeOf(int partition) {
        return trees.get(partition);
    }

    /** Whether the present attempt may put the job on cores that others hold. */
    public boolean isOversubscribing() {
        return view.depth > 0;
    }

    /** The rank of the last job from {@code from} down to {@code downTo} whose end frees anything on some nodes, or -1. */
    public int lastToFree(NodeMask nodes, int from, int downTo) {
        long count = nodes.count();
        // For a few nodes it is quicker to read their own jobs than to walk through the whole cluster's.
        if (releaseOrder.hasVictims
                || !ledger.blockOwners.isEmpty()
                || count * count > from - downTo
                || context.exhaustive()) {
            return releaseOrder.previousFreeing(from, downTo, nodes.words());
        }
        int rank = releaseOrder.countUpTo(ledger.lastKeyOn(nodes.words(), releaseOrder.key(from)), downTo) - 1;
        return releaseOrder.previousFreeing(Math.min(rank, from), downTo, nodes.words());
    }
}
