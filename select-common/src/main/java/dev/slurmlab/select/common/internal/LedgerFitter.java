package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Victim;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the questions about one demand, by showing a {@link LedgerSelector} the right view of the cluster. */
final class LedgerFitter<R extends OfferRule> implements Fitter {
    private final LedgerSelector<R> selector;
    private final Workspace space;
    private final View view;
    private final R rule;

    /** The ledger's version when the whole cluster was last weighed, and whether it had enough free. */
    private long weighedVersion;

    private boolean clusterSuffices;

    /** Where the next search for a start begins. It never changes an answer. */
    private int likelyBatch = Integer.MAX_VALUE;

    LedgerFitter(LedgerSelector<R> selector, R rule) {
        this.selector = selector;
        this.rule = rule;
        space = selector.space;
        view = space.view;
    }

    @Override
    public boolean canEverRun(NodeMask candidates) {
        view.showEmpty();
        view.depth = 0;
        // --switches only delays a job.
        return selector.choose(rule, candidates.words());
    }

    @Override
    public @Nullable Allocation place(NodeMask candidates, List<Victim> victims) {
        view.showPresent();
        view.suppose(victims);
        try {
            return countsSuffice(candidates.words()) && fits(candidates.words()) ? selector.allocate(rule) : null;
        } finally {
            view.forgetVictims();
        }
    }

    @Override
    public boolean mayFitNow(NodeMask candidates) {
        view.showPresent();
        return countsSuffice(candidates.words());
    }

    @Override
    public long willRun(NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer) {
        long now = space.context.now();
        long[] nodes = candidates.words();
        boolean fromTrialTime = trialTime > now && selector.batches().beginAtTrialTime();
        if (!fromTrialTime && fitsAfter(-1, nodes, answer)) {
            return now;
        }
        view.suppose(victims);
        try {
            int first = fromTrialTime ? space.timeline.countEndingBy(trialTime, 0) : 0;
            if ((fromTrialTime || !victims.isEmpty()) && fitsAfter(first - 1, nodes, answer)) {
                return fromTrialTime ? freeSince(first - 1, now) : now;
            }
            return giveUpAfter <= now ? Times.NEVER : searchFuture(nodes, first, giveUpAfter, answer);
        } finally {
            view.forgetVictims();
        }
    }

    /** When the chosen nodes came to be as they are after the job of this rank. */
    private long freeSince(int rank, long now) {
        for (int earlier = rank; earlier >= 0; earlier--) {
            if (space.timeline.frees(earlier, space.choice.nodes().words())) {
                return Math.max(now + 1, space.timeline.end(earlier));
            }
        }
        return now;
    }

    private long searchFuture(long[] candidates, int first, long giveUpAfter, Estimate answer) {
        Batches batches = selector.batches();
        int count = batches.plan(candidates, first, giveUpAfter);
        // Restacking the layers of an oversubscribed node can shrink its offer when a job ends.
        boolean skip = rule.layers == 1 && !space.context.exhaustive();
        for (int batch = skip ? firstWithEnough(batches, count, candidates) : 0; batch < count; batch++) {
            view.showAfter(batches.last(batch));
            if ((skip || countsSuffice(candidates)) && fits(candidates)) {
                report(answer);
                return batches.start(batch, answer.nodes().words());
            }
        }
        return Times.NEVER;
    }

    /**
     * Counts only grow as jobs end, so the first batch worth a placement can be sought in any order. It is often the
     * same as last time, which a probe there and one beside it confirm; failing that, the search halves.
     */
    private int firstWithEnough(Batches batches, int count, long[] candidates) {
        int low = 0;
        int high = count;
        int batch = Math.min(likelyBatch, count - 1);
        for (int probes = 0; low < high; probes++) {
            view.showAfter(batches.last(batch));
            if (countsSuffice(candidates)) {
                high = batch--;
            } else {
                low = ++batch;
            }
            batch = probes == 0 ? batch : (low + high) >>> 1;
        }
        likelyBatch = low < count ? low : Math.max(low, likelyBatch);
        return low;
    }

    private boolean fitsAfter(int rank, long[] candidates, Estimate answer) {
        view.showAfter(rank);
        if (countsSuffice(candidates) && fits(candidates)) {
            report(answer);
            return true;
        }
        return false;
    }

    private void report(Estimate answer) {
        answer.nodes().copyFrom(space.choice.nodes());
        selector.charge(rule, answer);
    }

    private boolean countsSuffice(long[] candidates) {
        view.depth = rule.layers == 1 ? 0 : rule.layers;
        if (view.isPlainPresent() && !space.context.exhaustive() && !clusterSuffices()) {
            return false;
        }
        return space.offers.suffice(rule, candidates);
    }

    /** Most waiting jobs fit nowhere, which holds for any candidates until a job starts or ends. */
    private boolean clusterSuffices() {
        if (weighedVersion != space.ledger.version) {
            weighedVersion = space.ledger.version;
            clusterSuffices = space.ledger.freeCores * space.machine.mostCpusPerCore >= rule.cpus
                    && space.offers.suffice(rule, space.machine.everyNode.words());
        }
        return clusterSuffices;
    }

    /** Tries cores that no job holds, then each layer of an oversubscribed partition. */
    private boolean fits(long[] candidates) {
        int deepest = rule.layers == 1 ? 0 : Math.min(rule.layers, space.ledger.mostTenants + 1);
        for (int depth = 0; depth <= deepest; depth++) {
            view.depth = depth;
            if (depth != 1 && selector.choose(rule, candidates) && spansFewEnoughLeaves()) {
                return true;
            }
        }
        return false;
    }

    private boolean spansFewEnoughLeaves() {
        int most = rule.demand.switches();
        return most == 0 || !selector.followsTree() || space.tree.leavesInUse() <= most;
    }
}
