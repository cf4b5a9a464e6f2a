package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import java.util.Arrays;

/**
 * What the candidates offer one demand in one {@link View}. Idle nodes are counted by the word, at their kind's offer;
 * only partly used ones are read one by one.
 */
public final class Offers {
    private final Machine machine;
    private final View view;
    private final int[] partCpus;
    private final int[] nodesByOffer;
    private final NodeMask usableNodes;
    private final long[] usable;
    private final long[] partlyUsed;
    private long[][] partGres = {};
    private int[] idleOffers = {};
    private long[] idleJobGres = {};
    private int commonOffer;
    private boolean anyPartlyUsed;
    private int needs;
    private int count;

    // What suffice has yet to find.
    private int nodesMissing;
    private long cpusMissing;

    Offers(Machine machine, View view) {
        this.machine = machine;
        this.view = view;
        partCpus = new int[machine.size()];
        usableNodes = new NodeMask(machine.size());
        usable = usableNodes.words();
        partlyUsed = new long[machine.words];
        int most = 0;
        for (int kind = 0; kind < machine.kindCount(); kind++) {
            most = Math.max(most, machine.kind(kind).cpus());
        }
        nodesByOffer = new int[most + 1];
    }

    /**
     * Whether the offers are enough by their counts. Fewer candidates or less free cannot turn this true. It stops as
     * soon as it knows, so that {@link #gather} must still be called to use the offers.
     */
    boolean suffice(OfferRule rule, long[] candidates) {
        nodesMissing = rule.minNodes;
        cpusMissing = rule.cpus;
        if (countAsIdle(rule, candidates, view.idle)) {
            return rule.needsOnlySums || gather(rule, candidates);
        }
        int nodes = nodesMissing;
        long cpus = cpusMissing;
        long[] others = view.worthReading(rule);
        // A partly used node offers no more than an idle one, so this rules most cases out without reading any.
        if (others == view.nothing || !countAsIdle(rule, candidates, others)) {
            return false;
        }
        return rule.needsOnlySums ? partlyUsedCover(rule, candidates, others, nodes, cpus) : gather(rule, candidates);
    }

    /** Counts some candidates towards what is missing, as if they were idle, and tells whether that was enough. */
    private boolean countAsIdle(OfferRule rule, long[] candidates, long[] among) {
        int nodes = nodesMissing;
        long cpus = cpusMissing;
        for (KindRange range : machine.kindRanges) {
            int offer = rule.idleOffers[range.kind];
            if (offer > 0) {
                int found = range.countUpTo(Math.max(nodes, (cpus + offer - 1) / offer), candidates, among);
                nodes -= found;
                cpus -= (long) found * offer;
            }
        }
        nodesMissing = nodes;
        cpusMissing = cpus;
        return nodes <= 0 && cpus <= 0;
    }

    private boolean partlyUsedCover(OfferRule rule, long[] candidates, long[] others, int nodes, long cpus) {
        int nodesLeft = nodes;
        long cpusLeft = cpus;
        for (KindRange range : machine.kindRanges) {
            for (int word = range.firstWord; rule.ceilings[range.kind] > 0 && word < range.endWord; word++) {
                long among = candidates[word] & others[word] & range.bits[word];
                for (long bits = view.mayOffer(rule, word, among); bits != 0; bits &= bits - 1) {
                    int offer = offerOf(Bits.lowest(word, bits), rule);
                    if (offer > 0) {
                        nodesLeft--;
                        cpusLeft -= offer;
                        if (nodesLeft <= 0 && cpusLeft <= 0) {
                            return true;
                        }
                    }
                }
            }
        }
        return false;
    }

    private int offerOf(int node, OfferRule rule) {
        int kind = machine.kindOf[node];
        return rule.ceilings[kind] == 0 ? 0 : rule.offer(kind, view.read(node, rule));
    }

    /** Collects every offer, and tells whether they are enough by their counts. */
    public boolean gather(OfferRule rule, long[] candidates) {
        begin(rule);
        long[] others = view.worthReading(rule);
        long cpus = 0;
        for (KindRange range : machine.kindRanges) {
            cpus += rule.ceilings[range.kind] == 0 ? 0 : gather(rule, candidates, range, others);
        }
        return count >= rule.minNodes && cpus >= rule.cpus && (rule.needsOnlySums || meetsTheRest(rule));
    }

    private long gather(OfferRule rule, long[] candidates, KindRange range, long[] others) {
        long[] idle = idleOffers[range.kind] == 0 ? view.nothing : view.idle;
        int idleNodes = 0;
        long cpus = 0;
        for (int word = range.firstWord; word < range.endWord; word++) {
            long bits = candidates[word] & range.bits[word] & (idle[word] | others[word]);
            if (bits == 0) {
                continue;
            }
            usable[word] |= bits & idle[word];
            idleNodes += Long.bitCount(bits & idle[word]);
            for (bits = view.mayOffer(rule, word, bits & others[word]); bits != 0; bits &= bits - 1) {
                cpus += add(Bits.lowest(word, bits), range.kind, rule);
            }
        }
        count += idleNodes;
        return cpus + (long) idleNodes * idleOffers[range.kind];
    }

    /** Collects only the first offer among {@code nodes}; returns its node, or -1. */
    public int gatherFirst(OfferRule rule, long[] candidates, SparseMask nodes) {
        long[] others = view.worthReading(rule);
        for (int i = 0; i < nodes.size(); i++) {
            int word = nodes.word(i);
            long among = candidates[word] & nodes.bits(i);
            long bits = (among & view.idle[word]) | view.mayOffer(rule, word, among & others[word]);
            for (; bits != 0; bits &= bits - 1) {
                int node = Bits.lowest(word, bits);
                boolean idle = Bits.has(view.idle, node);
                if (idle ? rule.idleOffers[machine.kindOf[node]] > 0 : offerOf(node, rule) > 0) {
                    begin(rule);
                    add(node, machine.kindOf[node], rule);
                    return node;
                }
            }
        }
        return -1;
    }

    private void begin(OfferRule rule) {
        idleOffers = rule.idleOffers;
        idleJobGres = rule.idleJobGres;
        commonOffer = rule.commonOffer;
        needs = rule.jobGres.length;
        if (needs > partGres.length) {
            partGres = new long[needs][machine.size()];
        }
        count = 0;
        Arrays.fill(usable, 0);
        if (anyPartlyUsed) {
            Arrays.fill(partlyUsed, 0);
            anyPartlyUsed = false;
        }
    }

    private int add(int node, int kind, OfferRule rule) {
        Free free = view.read(node, rule);
        int offer = rule.offer(kind, free);
        if (offer > 0) {
            usable[node >>> 6] |= 1L << node;
            partlyUsed[node >>> 6] |= 1L << node;
            partCpus[node] = offer;
            anyPartlyUsed = true;
            count++;
            for (int need = 0; need < needs; need++) {
                partGres[need][node] = rule.usable(rule.jobGres[need], kind, free, offer);
            }
        }
        return offer;
    }

    /** Whether the offers include the required nodes, cover the job's GRES, and have its CPUs on few enough nodes. */
    private boolean meetsTheRest(OfferRule rule) {
        for (int node : rule.requiredNodes) {
            if (!isUsable(node)) {
                return false;
            }
        }
        for (int need = 0; need < needs; need++) {
            long total = 0;
            for (int word = 0; word < usable.length; word++) {
                total += gres(need, word, usable[word]);
            }
            if (total < rule.jobGres[need].perJob()) {
                return false;
            }
        }
        return count <= rule.maxNodes || (long) rule.maxNodes * rule.floor >= rule.cpus || largestCover(rule);
    }

    /** Whether as many of the largest offers as the job may have nodes cover its CPUs. */
    private boolean largestCover(OfferRule rule) {
        Arrays.fill(nodesByOffer, 0);
        for (KindRange range : machine.kindRanges) {
            nodesByOffer[idleOffers[range.kind]] += range.countUpTo(Integer.MAX_VALUE, usable, view.idle);
        }
        for (int word = 0; word < usable.length; word++) {
            for (long bits = partlyUsed[word]; bits != 0; bits &= bits - 1) {
                nodesByOffer[partCpus[Bits.lowest(word, bits)]]++;
            }
        }
        int nodesLeft = rule.maxNodes;
        long cpus = 0;
        for (int offer = nodesByOffer.length - 1; offer > 0 && nodesLeft > 0; offer--) {
            int nodes = Math.min(nodesLeft, nodesByOffer[offer]);
            nodesLeft -= nodes;
            cpus += (long) nodes * offer;
        }
        return cpus >= rule.cpus;
    }

    /** The nodes that offer anything. Do not change it. */
    public long[] usable() {
        return usable;
    }

    public boolean isUsable(int node) {
        return Bits.has(usable, node);
    }

    public int count() {
        return count;
    }

    /** The lowest usable node at or above {@code from}, or -1. */
    public int next(int from) {
        return usableNodes.next(from);
    }

    /** Keeps, of some usable nodes, the partly used and each kind's first idle one: the rest offer the same. */
    public long distinct(int word, long bits) {
        long kept = bits & partlyUsed[word];
        for (KindRange range : machine.kindRangesByWord[word]) {
            kept |= Long.lowestOneBit(bits & ~partlyUsed[word] & range.bits[word]);
        }
        return kept;
    }

    /** The smallest offer above {@code cpus}, or 0. */
    public int smallestAbove(int cpus) {
        return nearest(cpus, 1);
    }

    /** The largest offer below {@code cpus}, or 0. */
    public int largestBelow(int cpus) {
        return nearest(cpus, -1);
    }

    private int nearest(int cpus, int direction) {
        int best = 0;
        for (int word = 0; word < usable.length; word++) {
            for (long bits = distinct(word, usable[word]); bits != 0; bits &= bits - 1) {
                int offer = cpus(Bits.lowest(word, bits));
                if ((offer - cpus) * direction > 0 && (best == 0 || (best - offer) * direction > 0)) {
                    best = offer;
                }
            }
        }
        return best;
    }

    /** Withdraws a node's offer. */
    public void drop(int node) {
        usableNodes.remove(node);
        count--;
    }

    /** The offer of a usable node. */
    public int cpus(int node) {
        return Bits.has(partlyUsed, node) ? partCpus[node] : idleOffers[machine.kindOf[node]];
    }

    /** The sum of the offers of some usable nodes in one word. */
    public long cpus(int word, long bits) {
        long idle = bits & ~partlyUsed[word];
        long sum = 0;
        if (commonOffer > 0) {
            sum = (long) Long.bitCount(idle) * commonOffer;
        } else {
            for (KindRange range : machine.kindRangesByWord[word]) {
                sum += (long) Long.bitCount(idle & range.bits[word]) * idleOffers[range.kind];
            }
        }
        for (long rest = bits & partlyUsed[word]; rest != 0; rest &= rest - 1) {
            sum += partCpus[Bits.lowest(word, rest)];
        }
        return sum;
    }

    /** Sums the offers of each run of usable nodes. The runs are ascending, and together have every such node. */
    void sumRuns(int[] first, int[] end, int runs, long[] sums) {
        int common = commonOffer;
        for (int run = 0; run < runs; run++) {
            sums[run] = common > 0 ? (long) common * (end[run] - first[run]) : sum(first[run], end[run]);
        }
        int run = 0;
        for (int word = 0; common > 0 && anyPartlyUsed && word < usable.length; word++) {
            for (long bits = partlyUsed[word] & usable[word]; bits != 0; bits &= bits - 1) {
                int node = Bits.lowest(word, bits);
                while (end[run] <= node) {
                    run++;
                }
                sums[run] += partCpus[node] - common;
            }
        }
    }

    private long sum(int from, int to) {
        long sum = 0;
        for (int word = from >>> 6; word <= (to - 1) >>> 6; word++) {
            sum += cpus(word, Bits.range(word, from, to));
        }
        return sum;
    }

    /** What a usable node offers towards one of the {@link OfferRule#jobGres}. */
    public long gres(int need, int node) {
        return Bits.has(partlyUsed, node) ? partGres[need][node] : idleJobGres[machine.kindOf[node] * needs + need];
    }

    public long gres(int need, int word, long bits) {
        long sum = 0;
        long idle = bits & ~partlyUsed[word];
        for (KindRange range : machine.kindRangesByWord[word]) {
            sum += Long.bitCount(idle & range.bits[word]) * idleJobGres[range.kind * needs + need];
        }
        for (long rest = bits & partlyUsed[word]; rest != 0; rest &= rest - 1) {
            sum += partGres[need][Bits.lowest(word, rest)];
        }
        return sum;
    }
}
