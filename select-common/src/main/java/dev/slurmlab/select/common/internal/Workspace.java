package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;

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
    public final SwitchTree tree;

    final Ledger ledger;
    final Placements placements;
    final Free scratch;
    long rulesMade;

    public Workspace(SelectContext context) {
        this.context = context;
        cluster = context.site().cluster();
        machine = new Machine(cluster);
        ledger = new Ledger(machine);
        releaseOrder = ledger.releaseOrder;
        view = new View(context, machine, ledger);
        offers = new Offers(machine, view);
        weights = new Weights(machine, offers);
        choice = new Choice(context, machine, offers);
        tree = new SwitchTree(context.site(), offers, choice);
        placements = new Placements(ledger);
        scratch = new Free(machine);
    }

    /** Whether the present attempt may put the job on cores that others hold. */
    public boolean isOversubscribing() {
        return view.depth > 0;
    }

    /** The rank of the last job from {@code from} down to {@code downTo} whose end frees anything on some nodes, or -1. */
    public int lastToFree(NodeMask nodes, int from, int downTo) {
        long count = nodes.count();
        // For a few nodes it is quicker to read their own jobs than to walk through the whole cluster's.
        if (releaseOrder.hasVictims || count * count > from - downTo || context.exhaustive()) {
            return releaseOrder.previousFreeing(from, downTo, nodes.words());
        }
        int rank = releaseOrder.countUpTo(ledger.lastKeyOn(nodes.words(), releaseOrder.key(from)), downTo) - 1;
        return releaseOrder.previousFreeing(Math.min(rank, from), downTo, nodes.words());
    }
}
