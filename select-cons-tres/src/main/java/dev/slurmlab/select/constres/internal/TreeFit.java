package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.select.common.internal.Choice;
import dev.slurmlab.select.common.internal.OfferRule;
import dev.slurmlab.select.common.internal.Offers;
import dev.slurmlab.select.common.internal.SparseMask;
import dev.slurmlab.select.common.internal.SwitchTree;
import dev.slurmlab.select.common.internal.TopologyFit;
import dev.slurmlab.select.common.internal.Weights;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;

/**
 * How cons_tres follows a tree (Slurm's {@code topology_p_eval_nodes}). Beneath the highest switch that can hold the
 * job it uses light nodes first, and among those of the heaviest weight that it needs, it compares leaves by their
 * number of nodes and their nearness.
 */
final class TreeFit implements TopologyFit {
    private final Weights weights;
    private final SwitchTree tree;
    private final Offers offers;
    private final Choice choice;
    private final boolean countsCpus;
    private final boolean nearnessFirst;

    /** The nodes beneath the top switch, and those of them whose weight is in play. */
    private final long[] beneathTop;

    private final long[] inPlay;

    // By switch.
    private final int[] nodeCounts;
    private final long[] cpuCounts;
    private final int[] distances;

    TreeFit(Workspace space, SwitchTree tree, Release release) {
        countsCpus = release.has(Release.Behaviour.LEAF_MUST_HAVE_THE_CPUS);
        nearnessFirst = release.has(Release.Behaviour.NEARER_LEAF_BEFORE_TIGHTER);
        weights = space.weights;
        this.tree = tree;
        offers = space.offers;
        choice = space.choice;
        beneathTop = new long[offers.usable().length];
        inPlay = new long[beneathTop.length];
        nodeCounts = new int[tree.size()];
        cpuCounts = new long[tree.size()];
        distances = new int[tree.size()];
    }

    @Override
    public boolean guides(OfferRule rule) {
        return tree.guides(rule.demand);
    }

    @Override
    public boolean fill(OfferRule rule) {
        int top = topSwitch();
        if (top < 0) {
            return false;
        }
        Arrays.fill(beneathTop, 0);
        tree.nodes(top).addTo(beneathTop);
        takeLightNodes(top);
        if (choice.wantsMore()) {
            takeByLeaves();
        }
        return choice.isAcceptable();
    }

    /** Of equally high switches, the last among those with the lightest nodes. */
    private int topSwitch() {
        int best = -1;
        for (int number = tree.size() - 1; number >= 0; number--) {
            boolean better = best < 0
                    || tree.level(number) > tree.level(best)
                    || (tree.level(number) == tree.level(best) && lightestTier(number) < lightestTier(best));
            if (better && tree.canHoldJob(number) && choice.gresWouldDo(tree.nodes(number), offers.usable())) {
                best = number;
            }
        }
        return best;
    }

    private int lightestTier(int number) {
        Arrays.fill(inPlay, 0);
        tree.nodes(number).addTo(inPlay);
        for (int word = 0; word < inPlay.length; word++) {
            inPlay[word] &= offers.usable()[word];
        }
        int rank = 0;
        while (rank < weights.tierCount() && !weights.tier(rank).intersects(inPlay)) {
            rank++;
        }
        return rank;
    }

    /** Brings weights into play until they suffice, and takes every node of all but the last. */
    private void takeLightNodes(int top) {
        Arrays.fill(inPlay, 0);
        int last = -1;
        int nodes = 0;
        long cpus = 0;
        do {
            SparseMask weight = weights.tier(++last);
            for (int i = 0; i < weight.size(); i++) {
                int word = weight.word(i);
                long bits = choice.untaken(word, weight.bits(i) & beneathTop[word]);
                inPlay[word] |= bits;
                nodes += Long.bitCount(bits);
                cpus += offers.cpus(word, bits);
            }
        } while (last < weights.tierCount() - 1
                && !(choice.wouldCover(nodes, cpus) && choice.gresWouldDo(tree.nodes(top), inPlay)));
        if (last == 0) {
            return;
        }
        SparseMask heaviest = weights.tier(last);
        System.arraycopy(inPlay, 0, beneathTop, 0, inPlay.length);
        for (int i = 0; i < heaviest.size(); i++) {
            beneathTop[heaviest.word(i)] &= ~heaviest.bits(i);
        }
        for (int word = 0; word < inPlay.length; word++) {
            choice.takeAscending(word, beneathTop[word], false);
        }
    }

    private void takeByLeaves() {
        for (int number = 0; number < nodeCounts.length; number++) {
            nodeCounts[number] = tree.nodes(number).countIn(inPlay);
            cpuCounts[number] = countsCpus ? offeredCpus(tree.nodes(number)) : Long.MAX_VALUE;
            distances[number] = 0;
        }
        for (int i = 0; i < tree.leafCount() && choice.count() > 0; i++) {
            if (tree.isInUse(tree.leaf(i))) {
                takeFrom(tree.leaf(i));
            }
        }
        while (choice.wantsMore()) {
            int leaf = bestLeaf();
            if (leaf < 0) {
                return;
            }
            takeFrom(leaf);
        }
    }

    /** Slurm counts nodes of every weight here, taken or not. */
    private long offeredCpus(SparseMask nodes) {
        long cpus = 0;
        for (int i = 0; i < nodes.size(); i++) {
            cpus += offers.cpus(nodes.word(i), nodes.bits(i) & offers.usable()[nodes.word(i)]);
        }
        return cpus;
    }

    private void takeFrom(int leaf) {
        choice.takeAscending(tree.nodes(leaf), inPlay);
        nodeCounts[leaf] = 0;
        for (int i = 0; i < tree.leafCount() && choice.wantsMore(); i++) {
            int other = tree.leaf(i);
            distances[other] += nodeCounts[other] == 0 ? 0 : tree.distance(leaf, other);
        }
    }

    private int bestLeaf() {
        int best = -1;
        for (int i = 0; i < tree.leafCount(); i++) {
            int leaf = tree.leaf(i);
            if (nodeCounts[leaf] > 0 && (best < 0 || displaces(leaf, best))) {
                best = leaf;
            }
        }
        return best;
    }

    private boolean displaces(int leaf, int best) {
        if (distances[leaf] > distances[best]) {
            return false;
        }
        // Where neither holds the job, their ancestors stand for them.
        int one = leaf;
        int other = best;
        while (!holds(one) && !holds(other) && hasOwnAncestors(one, other)) {
            one = tree.parent(one);
            other = tree.parent(other);
        }
        if (distances[leaf] == distances[best]) {
            return compareFit(one, other) > 0;
        }
        return nearnessFirst ? holds(one) : compareFit(one, other) >= 0;
    }

    private boolean hasOwnAncestors(int one, int other) {
        boolean bothRoots = tree.parent(one) == one && tree.parent(other) == other;
        return tree.parent(one) != tree.parent(other) && !bothRoots;
    }

    private boolean holds(int number) {
        return nodeCounts[number] >= choice.wantedNodesLeft() && cpuCounts[number] >= choice.cpusLeft();
    }

    /** Positive if {@code one} is the better: the smaller that holds the job, or the larger if neither does. */
    private int compareFit(int one, int other) {
        if (holds(one) != holds(other)) {
            return holds(one) ? 1 : -1;
        }
        int larger = Integer.compare(nodeCounts[one], nodeCounts[other]);
        return holds(one) ? -larger : larger;
    }
}
