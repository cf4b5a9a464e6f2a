package dev.slurmlab.select.constres.internal;

import dev.slurmlab.select.common.internal.Bits;
import dev.slurmlab.select.common.internal.Choice;
import dev.slurmlab.select.common.internal.SparseMask;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;

/** The methods that take nodes in some order instead of by best fit. cons_tres applies them weight by weight. */
final class OrderedFit {
    /** The orders. */
    enum Order {
        ASCENDING,
        DESCENDING,
        BUSY_FIRST,
        LEAST_LOADED
    }

    private static final int NODE_BITS = 24;
    private static final long FULL_LOAD = 1L << 36;

    private final Workspace space;
    private final Choice choice;
    private final boolean tres;
    private final long[] byLoad;

    OrderedFit(Workspace space, boolean tres) {
        this.space = space;
        this.tres = tres;
        choice = space.choice;
        byLoad = new long[space.machine.size()];
    }

    /** Adds nodes to a choice that has begun. */
    void fill(ConsRule rule, Order order) {
        int classes = tres ? space.weights.tierCount() : 1;
        for (int rank = 0; rank < classes && choice.wantsMore(); rank++) {
            SparseMask nodes = tres ? space.weights.tier(rank) : space.machine.allNodes();
            switch (order) {
                case ASCENDING -> choice.takeAscending(nodes);
                case DESCENDING -> takeDescending(nodes);
                case BUSY_FIRST -> takeBusyFirst(nodes);
                case LEAST_LOADED -> takeLeastLoaded(rule, nodes);
            }
        }
    }

    private void takeDescending(SparseMask nodes) {
        for (int i = nodes.size() - 1; i >= 0; i--) {
            int word = nodes.word(i);
            long bits = choice.untaken(word, nodes.bits(i));
            for (; bits != 0 && choice.wantsMore(); bits ^= Long.highestOneBit(bits)) {
                choice.take(Bits.highest(word, bits));
            }
        }
    }

    private void takeBusyFirst(SparseMask nodes) {
        long[] idle = space.view.idleAtPresent();
        for (int i = 0; i < nodes.size() && choice.wantsMore(); i++) {
            choice.takeAscending(nodes.word(i), nodes.bits(i) & ~idle[nodes.word(i)], false);
        }
        choice.takeAscending(nodes);
    }

    private void takeLeastLoaded(ConsRule rule, SparseMask nodes) {
        int count = 0;
        for (int i = 0; i < nodes.size(); i++) {
            int word = nodes.word(i);
            long bits = choice.untaken(word, nodes.bits(i));
            for (bits = rule.maxNodes == 1 ? space.offers.distinct(word, bits) : bits; bits != 0; bits &= bits - 1) {
                int node = Bits.lowest(word, bits);
                // The load above the node's index, so that sorting breaks ties by index.
                byLoad[count++] = load(rule, node) << NODE_BITS | node;
            }
        }
        Arrays.sort(byLoad, 0, count);
        for (int i = 0; i < count && choice.wantsMore(); i++) {
            choice.take((int) (byLoad[i] & ((1 << NODE_BITS) - 1)));
        }
    }

    /** Falls with the free fraction of the node under cons_tres, and with its free CPUs under cons_res. */
    private long load(ConsRule rule, int node) {
        CoreLayout layout = rule.layouts[space.machine.kindOf(node)];
        long freeCores = space.view.read(node, rule).cores();
        return FULL_LOAD - (tres ? FULL_LOAD * freeCores / layout.cores : freeCores * layout.threads);
    }
}
