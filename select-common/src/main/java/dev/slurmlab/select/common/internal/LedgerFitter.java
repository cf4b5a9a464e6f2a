package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.BlockMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the questions about one demand, by showing a {@link LedgerSelector} the right view of the cluster. */
final class LedgerFitter<R extends OfferRule> implements Fitter {
    private final LedgerSelector<R> selector;
    private final Workspace space;
    private final View view;
    private final R rule;

    /** For the test at submission, which takes more shards than one GPU has. */
    private final R lenient;

    /** The ledger's version when the whole cluster was last counted, and whether it had enough free. */
    private long countedVersion;

    private boolean clusterSuffices;

    /** Where the next search for a start begins. It never changes an answer. */
    private int likelyBatch;

    LedgerFitter(LedgerSelector<R> selector, R rule, R lenient) {
        this.lenient = lenient;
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
        return selector.choose(lenient, candidates.words());
    }

    @Override
    public @Nullable Allocation place(NodeMask candidates, List<Victim> victims) {
        view.showPresent();
        view.assumePreempted(victims);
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
    public boolean mayFitBy(NodeMask candidates, long time) {
        if (!skipsByCounts()) {
            return true;
        }
        view.focus(rule, candidates.words());
        view.showAt(time);
        return countsSuffice(candidates.words());
    }

    /** Tries the present, then without the victims, then releases jobs as Slurm's {@code _future_run_test} does. */
    @Override
    public long willRun(NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer) {
        long now = space.context.now();
        long[] nodes = candidates.words();
        view.focus(rule, nodes);
        boolean fromTrialTime = trialTime > now && selector.batches().beginAtTrialTime();
        view.showPresent();
        if (!fromTrialTime && fitsAsShown(nodes, answer)) {
            return now;
        }
        view.assumePreempted(victims);
        try {
            if (!fromTrialTime && !victims.isEmpty() && fitsAsShown(nodes, answer)) {
                return now;
            }
            if (giveUpAfter <= now && !fromTrialTime) {
                return Times.NEVER;
            }
            if (skipsByCounts()) {
                view.showAt(fromTrialTime ? Math.max(trialTime, giveUpAfter) : giveUpAfter);
                if (!countsSuffice(nodes)) {
                    return Times.NEVER;
                }
            }
            int first = 0;
            if (fromTrialTime) {
                first = space.releaseOrder.countEndingBy(trialTime, 0);
                view.showAt(trialTime);
                if (fitsAsShown(nodes, answer)) {
                    return freeSince(first - 1, answer.nodes(), now);
                }
            }
            return giveUpAfter <= now
                    ? Times.NEVER
                    : searchFuture(nodes, first, space.releaseOrder.countEndingBy(giveUpAfter, first), answer);
        } finally {
            view.forgetVictims();
        }
    }

    /** The end of the last job up to this rank that is on the chosen nodes, but after now; or now if there is none. */
    private long freeSince(int rank, NodeMask chosen, long now) {
        int last = space.lastToFree(chosen, rank, 0);
        return last < 0 ? now : Math.max(now + 1, space.releaseOrder.end(last));
    }

    /** Counts only grow as jobs end, except where restacking the layers of an oversubscribed node shrinks its offer. */
    private boolean skipsByCounts() {
        return rule.layers == 1 && !space.context.exhaustive();
    }

    private long searchFuture(long[] candidates, int first, int late, Estimate answer) {
        Batches batches = selector.batches();
        batches.begin(rule.ownBlocks == null ? candidates : wholeBlocks(candidates, rule.ownBlocks), first, late);
        boolean skips = skipsByCounts();
        boolean remembers =
                skips && !space.releaseOrder.hasVictims && !selector.looksAtPresent() && rule.ownBlocks == null;
        Placements.Placement known =
                remembers ? space.placements.of(rule, candidates, space.context.weightTiers()) : null;
        for (int batch = skips ? firstWithEnough(batches, late - 1, candidates, known) : 0;
                batch < batches.countUpTo(batch + 1);
                batch++) {
            long key = space.releaseOrder.key(batches.last(batch));
            if (known != null && known.holdsAfter(key)) {
                known.repeat(answer);
            } else if (!fitsAfter(batches.last(batch), candidates, answer)) {
                continue;
            } else if (known != null) {
                known.keep(key, answer);
            }
            if (known != null) {
                known.batch = batch;
            }
            return batches.start(batch, answer.nodes());
        }
        return Times.NEVER;
    }

    private long[] wholeBlocks(long[] candidates, BlockMap blocks) {
        NodeMask nodes = new NodeMask(space.machine.size());
        System.arraycopy(candidates, 0, nodes.words(), 0, candidates.length);
        blocks.widen(nodes);
        return nodes.words();
    }

    private boolean fitsAfter(int rank, long[] candidates, Estimate answer) {
        view.showAfter(rank);
        return skipsByCounts() ? fits(candidates, answer) : fitsAsShown(candidates, answer);
    }

    /**
     * The first batch worth a placement, given that the counts suffice after the job of rank {@code enough}. It is often
     * the same as last time, so the search begins there with doubling strides, and bisects once it has overshot.
     */
    private int firstWithEnough(Batches batches, int enough, long[] candidates, Placements.@Nullable Placement known) {
        int low = 0;
        int high = Integer.MAX_VALUE;
        int batch = known == null || known.isBlank() ? likelyBatch : known.batch;
        for (int stride = 1; low < high; stride = Math.min(2 * stride, 1 << 20)) {
            int count = batches.countUpTo(batch + 1);
            if (count <= batch) {
                high = count;
                batch = count - 1;
            }
            if (low >= high) {
                break;
            }
            int last = batches.last(batch);
            if (last >= enough
                    || (known != null && known.holdsAfter(space.releaseOrder.key(last)))
                    || countsSufficeAfter(last, candidates)) {
                high = batch;
                batch = Math.max(batch - stride, (low + high) >>> 1);
            } else {
                low = batch + 1;
                batch = Math.min(batch + stride, (low + high) >>> 1);
            }
        }
        likelyBatch = low;
        return low;
    }

    private boolean countsSufficeAfter(int rank, long[] candidates) {
        view.showAfter(rank);
        return countsSuffice(candidates);
    }

    private boolean fitsAsShown(long[] candidates, Estimate answer) {
        return countsSuffice(candidates) && fits(candidates, answer);
    }

    private boolean fits(long[] candidates, Estimate answer) {
        if (!fits(candidates)) {
            return false;
        }
        answer.nodes().copyFrom(space.choice.nodes());
        selector.charge(rule, answer);
        return true;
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
        if (countedVersion != space.ledger.version) {
            countedVersion = space.ledger.version;
            clusterSuffices = space.ledger.freeCores * space.machine.mostCpusPerCore >= rule.cpus
                    && space.offers.suffice(rule, space.machine.everyNode.words());
        }
        return clusterSuffices;
    }

    /** Tries cores that no job holds, then each layer of an oversubscribed partition. */
    private boolean fits(long[] candidates) {
        int deepest = rule.layers == 1 ? 0 : Math.min(rule.layers, space.ledger.mostJobsPerNode + 1);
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
        return most == 0
                || !selector.followsTree()
                || space.treeOf(rule.partition).leavesInUse() <= most;
    }
}
