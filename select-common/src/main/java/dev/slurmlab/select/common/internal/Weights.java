package dev.slurmlab.select.common.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The order in which cons_tres prefers nodes: by Weight, and for a job that asks for a total of GPUs, then by how many
 * of those a node could give. Nodes that tie form a <i>tier</i>.
 */
public final class Weights {
    private static final int MOST_GPUS = 255;

    private final Machine machine;
    private final Offers offers;
    private final List<SparseMask> refinedTiers = new ArrayList<>();
    private final long[] refinedStarts;
    private int tiers;

    /** The position of the GPU total among the demand's job-wide needs, or -1. */
    private int need = -1;

    private long enoughGpus;

    Weights(Machine machine, Offers offers) {
        this.machine = machine;
        this.offers = offers;
        refinedStarts = new long[machine.words];
        tiers = machine.weightClassCount();
    }

    /** Ranks the nodes for the offers just gathered. */
    public void rank(OfferRule rule) {
        need = rule.jobGres.length - 1;
        while (need >= 0 && !rule.jobGres[need].isGpu()) {
            need--;
        }
        tiers = need < 0 ? machine.weightClassCount() : 0;
        if (need >= 0) {
            enoughGpus = Math.min(MOST_GPUS, rule.jobGres[need].perJob());
            Arrays.fill(refinedStarts, 0);
            for (int rank = 0; rank < machine.weightClassCount(); rank++) {
                SparseMask nodes = machine.weightClass(rank);
                for (long gpus = mostBelow(nodes, Long.MAX_VALUE); gpus > 0; gpus = mostBelow(nodes, gpus)) {
                    addTier(nodes, gpus);
                }
            }
        }
    }

    private long mostBelow(SparseMask nodes, long bound) {
        long most = 0;
        for (int i = 0; i < nodes.size(); i++) {
            int word = nodes.word(i);
            long bits = offers.distinct(word, nodes.bits(i) & offers.usable()[word]);
            for (; bits != 0; bits &= bits - 1) {
                long gpus = gpus(Bits.lowest(word, bits));
                most = gpus < bound ? Math.max(most, gpus) : most;
            }
        }
        return most;
    }

    private void addTier(SparseMask nodes, long gpus) {
        if (tiers == refinedTiers.size()) {
            refinedTiers.add(new SparseMask(machine.words));
        }
        SparseMask tier = refinedTiers.get(tiers++);
        tier.clear();
        for (int i = 0; i < nodes.size(); i++) {
            int word = nodes.word(i);
            long members = 0;
            for (long bits = nodes.bits(i) & offers.usable()[word]; bits != 0; bits &= bits - 1) {
                // bits & -bits is the bit of the node at hand.
                members |= gpus(Bits.lowest(word, bits)) == gpus ? bits & -bits : 0;
            }
            tier.append(word, members);
            // The members that do not follow another.
            refinedStarts[word] |= members & ~(members << 1);
        }
    }

    private long gpus(int node) {
        return Math.min(enoughGpus, offers.gres(need, node));
    }

    public int tierCount() {
        return tiers;
    }

    /** Counting from the most preferred. It may include nodes that offer nothing. */
    public SparseMask tier(int rank) {
        return need < 0 ? machine.weightClass(rank) : refinedTiers.get(rank);
    }

    /** For a usable node; the lower, the more preferred. */
    long of(int node) {
        return need < 0 ? machine.weight(node) : machine.weight(node) * (MOST_GPUS + 1) - gpus(node);
    }

    /** The nodes of a word that are in another tier than the node before, the word's first node aside. */
    long tierStarts(int word) {
        return need < 0 ? machine.weightChanges.words()[word] : refinedStarts[word];
    }
}
