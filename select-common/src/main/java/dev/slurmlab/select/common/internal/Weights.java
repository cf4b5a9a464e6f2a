package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order in which cons_tres prefers nodes: by Weight, and for a job that asks for a total of GPUs, then by how many
 * of those a node could give. Nodes that tie form a <i>tier</i>.
 */
public final class Weights {
    private static final int MOST_GPUS = 255;
    private static final int MOST_KEPT = 64;

    private final SelectContext context;
    private final Machine machine;
    private final WeightClasses plain;
    private WeightClasses classes;
    private final IdentityHashMap<List<NodeMask>, WeightClasses> steered = new IdentityHashMap<>();
    private final View view;
    private final Offers offers;
    private final boolean farGpusCount;
    private final List<SparseMask> refinedTiers = new ArrayList<>();
    private final long[] refinedStarts;
    private int tiers;

    /** The position of the GPU total among the demand's job-wide needs, or -1. */
    private int need = -1;

    private long enoughGpus;

    /** The demand at hand, if GPUs that it cannot have still count. */
    private @Nullable OfferRule miscounted;

    Weights(SelectContext context, Machine machine, View view, Offers offers) {
        this.view = view;
        farGpusCount = machine.hasParts && context.site().release().has(Release.Behaviour.FAR_GPUS_RANK_A_NODE);
        this.context = context;
        plain = new WeightClasses(context.site().cluster().groups(Comparator.comparingLong(Node::weight)), machine);
        classes = plain;
        this.machine = machine;
        this.offers = offers;
        refinedStarts = new long[machine.words];
        tiers = plain.sets.length;
    }

    /** The nodes by weight alone, lightest first, for the placement at hand. */
    public SparseMask[] classes() {
        List<NodeMask> order = context.weightTiers();
        if (steered.size() == MOST_KEPT) {
            steered.clear();
        }
        classes = order == null ? plain : steered.computeIfAbsent(order, unseen -> new WeightClasses(order, machine));
        return classes.sets;
    }

    /** Ranks the nodes for the offers just gathered. */
    public void rank(OfferRule rule) {
        SparseMask[] sets = classes();
        need = rule.jobGres.length - 1;
        while (need >= 0 && !rule.jobGres[need].isGpu()) {
            need--;
        }
        tiers = need < 0 ? sets.length : 0;
        if (need >= 0) {
            enoughGpus = Math.min(MOST_GPUS, rule.jobGres[need].perJob());
            miscounted = farGpusCount && rule.demand.boundToGres() ? rule : null;
            Arrays.fill(refinedStarts, 0);
            for (SparseMask nodes : sets) {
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
        OfferRule rule = miscounted;
        long far = rule == null ? 0 : rule.jobGres[need].farAfterNear(machine.kindOf[node], view.read(node, rule));
        return Math.min(enoughGpus, offers.gres(need, node) + far);
    }

    public int tierCount() {
        return tiers;
    }

    /** Counting from the most preferred. It may include nodes that offer nothing. */
    public SparseMask tier(int rank) {
        return need < 0 ? classes.sets[rank] : refinedTiers.get(rank);
    }

    /** For a usable node; the lower, the more preferred. */
    long of(int node) {
        long rank = classes.rankOf(node);
        return need < 0 ? rank : rank * (MOST_GPUS + 1) - gpus(node);
    }

    /** The nodes of a word that are in another tier than the node before, the word's first node aside. */
    long tierStarts(int word) {
        return need < 0 ? classes.starts[word] : refinedStarts[word];
    }
}
