package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.result.JobState;
import java.util.Arrays;

/**
 * A selector that keeps a ledger. Subclasses say what nodes offer, which of them to take and what to charge; this class
 * and {@link LedgerFitter} apply that to the present and to the future.
 *
 * @param <R> the prepared form of a demand
 */
public abstract class LedgerSelector<R extends OfferRule> implements NodeSelector {
    protected final Workspace space;
    protected final Offers offers;
    protected final Choice choice;

    /** Whether an end makes the controller forget the other shares of its GPUs. */
    protected final boolean forgetsShares;

    protected LedgerSelector(SelectContext context) {
        space = new Workspace(context);
        offers = space.offers;
        choice = space.choice;
        forgetsShares =
                space.machine.hasParts && context.site().release().has(Release.Behaviour.GPUS_IGNORE_THEIR_SHARDS);
    }

    protected abstract R ruleFor(Demand demand);

    /** Gathers offers in the workspace's view, and leaves a placement in its choice if there is one. */
    protected abstract boolean choose(R rule, long[] candidates);

    /** The allocation for the choice just made. */
    protected abstract Allocation allocate(R rule);

    /** Notes what {@link #allocate} would charge. */
    protected abstract void charge(R rule, Estimate answer);

    protected abstract Batches batches();

    /** Whether a placement in the future depends on more than how the candidates will be by then. */
    protected boolean looksAtPresent() {
        return false;
    }

    /** Whether it heeds topology/tree, and so {@code --switches}. */
    protected boolean followsTree() {
        return true;
    }

    @Override
    public final Fitter prepare(Demand demand) {
        R rule = ruleFor(demand);
        R lenient = rule;
        if (space.machine.hasParts && Arrays.stream(rule.gres).anyMatch(GresNeed::isShared)) {
            lenient = ruleFor(demand);
            lenient.poolShares();
            lenient.computeIdleOffers(space.machine, space.scratch);
        }
        rule.computeIdleOffers(space.machine, space.scratch);
        return new LedgerFitter<>(this, rule, lenient);
    }

    @Override
    public final void allocated(Job job) {
        Claim claim = Claim.of(job, space.cluster, allocatesWholeNodes());
        if (space.machine.hasParts) {
            space.view.assignParts(job.allocation(), claim);
        }
        space.ledger.add(job, claim);
    }

    @Override
    public final void released(Job job) {
        // A job whose end has moved is released too, and comes back at once.
        if (forgetsShares
                && job.allocation().hasGres()
                && job.state() != JobState.RUNNING
                && job.state() != JobState.SUSPENDED) {
            space.view.forgetShares(space.ledger.holdingOf(job));
        }
        space.ledger.remove(job);
    }

    @Override
    public final void suspended(Job job) {
        space.ledger.setSuspended(job, true);
    }

    @Override
    public final void resumed(Job job) {
        space.ledger.setSuspended(job, false);
    }
}
