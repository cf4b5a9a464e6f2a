package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;

/** The state of one selector, and the scratch space that all its questions share. */
public final class Workspace {
    public final SelectContext context;
    public final Cluster cluster;
    public final Machine machine;
    public final Timeline timeline;
    public final View view;
    public final Offers offers;
    public final Weights weights;
    public final Choice choice;
    public final SwitchTree tree;

    final Ledger ledger;
    final Free scratch;

    public Workspace(SelectContext context) {
        this.context = context;
        cluster = context.site().cluster();
        machine = new Machine(cluster);
        ledger = new Ledger(machine);
        timeline = ledger.timeline;
        view = new View(context, machine, ledger);
        offers = new Offers(machine, view);
        weights = new Weights(machine, offers);
        choice = new Choice(context, machine, offers);
        tree = new SwitchTree(context.site(), offers, choice);
        scratch = new Free(machine);
    }

    /** Whether the present attempt may put the job on cores that others hold. */
    public boolean isOversubscribing() {
        return view.depth > 0;
    }

/** The rank of the last job from {@code from} down to {@code downTo} whose end frees anything of the choice, or -1. */
public int lastToFreeChoice(int from, int downTo) {
 long[] chosen = choice.nodes().words();
 // Few nodes are quicker to ask than the many jobs that may lie between two of theirs.
 if (timeline.hasVictims || (long) choice.count() * choice.count() > timeline.size() || context.exhaustive()) {
  return timeline.previousFreeing(from, downTo, chosen);
 }
 int rank = timeline.countUpTo(ledger.lastKeyOn(chosen, timeline.key(from)), 0) - 1;
 return timeline.previousFreeing(Math.min(rank, from), downTo, chosen);
}
}
