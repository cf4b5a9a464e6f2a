package dev.slurmlab.select.common.internal;

import java.util.Arrays;

/** How select/linear and select/cons_res follow a tree: the lowest switch that can hold the job, then leaf by leaf. */
public final class LeafFit implements TopologyFit {
    private final SwitchTree tree;
    private final Offers offers;
    private final Choice choice;
    private final boolean linear;
    private final long[] beneathTop;
    private final long[] leafCpus;
    private final int[] leafNodes;

    public LeafFit(Workspace space, SwitchTree tree, boolean linear) {
        this.tree = tree;
        offers = space.offers;
        choice = space.choice;
        this.linear = linear;
        beneathTop = new long[space.machine.words];
        leafCpus = new long[tree.leafCount()];
        leafNodes = new int[tree.leafCount()];
    }

    @Override
    public boolean guides(OfferRule rule) {
        return tree.guides(rule.demand);
    }

    @Override
    public boolean fill(OfferRule rule) {
        int top = lowestSwitch();
        if (top < 0) {
            return false;
        }
        Arrays.fill(beneathTop, 0);
        tree.nodes(top).addTo(beneathTop);
        for (int i = 0; i < leafNodes.length; i++) {
            leafNodes[i] = tree.nodesLeft(tree.leaf(i), beneathTop);
            leafCpus[i] = tree.cpusLeft(tree.leaf(i), beneathTop);
        }
        for (int i = 0; i < leafNodes.length; i++) {
            if (tree.isInUse(tree.leaf(i))) {
                takeFrom(i);
            }
        }
        while (choice.wantsMore()) {
            int leaf = bestLeaf();
            if (leaf < 0) {
                break;
            }
            takeFrom(leaf);
        }
        return choice.isAcceptable();
    }

    private int lowestSwitch() {
        int best = -1;
        int bestNodes = 0;
        for (int number = 0; number < tree.size(); number++) {
            if ((best >= 0 && tree.level(number) > tree.level(best)) || !tree.canHoldJob(number)) {
                continue;
            }
            int nodes = tree.nodesLeft(number, offers.usable());
            if (best < 0 || tree.level(number) < tree.level(best) || nodes < bestNodes) {
                best = number;
                bestNodes = nodes;
            }
        }
        return best;
    }

    /** Under linear the smallest leaf; else the tightest that suffices, or failing that the largest. */
    private int bestLeaf() {
        int best = -1;
        boolean bestSuffices = false;
        for (int i = 0; i < leafNodes.length; i++) {
            if (leafNodes[i] == 0) {
                continue;
            }
            boolean suffices = linear || choice.wouldCover(leafNodes[i], leafCpus[i]);
            if (best < 0 || (suffices ? !bestSuffices || leafCpus[i] < leafCpus[best] : leafCpus[i] > leafCpus[best])) {
                best = i;
                bestSuffices = suffices;
            }
        }
        return best;
    }

    private void takeFrom(int i) {
        SparseMask leaf = tree.nodes(tree.leaf(i));
        leafNodes[i] = 0;
        if (linear) {
            choice.takeAscending(leaf, beneathTop);
            return;
        }
        while (choice.wantsMore()) {
            int node = bestNode(leaf);
            if (node < 0) {
                return;
            }
            choice.take(node);
        }
    }

    /** The smallest offer that covers the CPUs left, or failing that the largest. */
    private int bestNode(SparseMask leaf) {
        int best = -1;
        int bestOffer = 0;
        long wanted = choice.cpusLeft();
        for (int i = 0; i < leaf.size(); i++) {
            int word = leaf.word(i);
            long bits = offers.distinct(word, choice.untaken(word, leaf.bits(i) & beneathTop[word]));
            for (; bits != 0; bits &= bits - 1) {
                int node = Bits.lowest(word, bits);
                int offer = offers.cpus(node);
                if (best < 0 || (bestOffer < wanted ? offer > bestOffer : offer >= wanted && offer < bestOffer)) {
                    best = node;
                    bestOffer = offer;
                }
            }
        }
        return best;
    }
}
