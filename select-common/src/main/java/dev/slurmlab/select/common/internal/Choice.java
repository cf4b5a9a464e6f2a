package dev.slurmlab.select.common.internal;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.PluginContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The nodes taken so far in one attempt at a placement, their shares, and what is still wanted. */
public final class Choice {
    private final PluginContext context;
    private final Offers offers;
    private final NodeMask nodes;
    private final long[] chosen;

    /** The nodes whose share is not their whole offer. */
    private final long[] limited;

    private final int[] limitedShares;
    private @Nullable OfferRule rule;
    private long[] gresLeft = {};
    /** By need and chosen node, the most that it gives. */
    private long[][] gresShares = {};

    private final boolean fillsInChosenOrder;

    private int needs;
    private int needsUnmet;
    private long cpusLeft;
    private int minLeft;
    private int wantedLeft;
    private int maxLeft;
    private int count;

    /** Whether several nodes of a word may be taken at once, which gives the same result as one by one. */
    private boolean byWords;

    Choice(PluginContext context, Machine machine, Offers offers) {
        this.context = context;
        this.offers = offers;
        fillsInChosenOrder = context.site().release().has(Release.Behaviour.GRES_TOTALS_FILL_IN_CHOSEN_ORDER);
        nodes = new NodeMask(machine.size());
        chosen = nodes.words();
        limited = new long[machine.words];
        limitedShares = new int[machine.size()];
    }

    /** Starts afresh, with the demand's required nodes taken. Returns false if they are too many. */
    public boolean begin(OfferRule next) {
        return begin(next, next.requiredNodes);
    }

    /** The same, with other nodes taken. */
    public boolean begin(OfferRule next, int[] taken) {
        rule = next;
        Arrays.fill(chosen, 0);
        Arrays.fill(limited, 0);
        count = 0;
        cpusLeft = next.cpus;
        minLeft = next.minNodes;
        wantedLeft = next.wantedNodes;
        maxLeft = next.maxNodes;
        needs = next.jobGres.length;
        needsUnmet = needs;
        if (needs > gresLeft.length) {
            gresLeft = new long[needs];
            gresShares = new long[needs][limitedShares.length];
        }
        for (int need = 0; need < needs; need++) {
            gresLeft[need] = next.jobGres[need].perJob();
        }
        byWords = needs == 0 && !context.exhaustive();
        for (int node : taken) {
            take(node);
        }
        return maxLeft >= 0;
    }

    /** Wants, from here on, one of so many equal parts of the demand's least. Required nodes count towards a sole part. */
    public void aimAtPart(int parts) {
        OfferRule current = requireNonNull(rule);
        if (parts > 1) {
            minLeft = current.minNodes / parts;
            maxLeft = current.maxNodes / parts;
            cpusLeft = current.cpus / parts;
            needsUnmet = needs;
            for (int need = 0; need < needs; need++) {
                gresLeft[need] = (current.jobGres[need].perJob() + parts - 1) / parts;
            }
        }
        wantedLeft = minLeft;
    }

    public void take(int node) {
        int offer = offers.cpus(node);
        int share = requireNonNull(rule).share(node, offer, cpusLeft, Math.max(0, minLeft - 1));
        if (share != offer) {
            limited[node >>> 6] |= 1L << node;
            limitedShares[node] = share;
        }
        chosen[node >>> 6] |= 1L << node;
        count(1, share);
        for (int need = 0; need < needs; need++) {
            long offered = offers.gres(need, node);
            gresShares[need][node] =
                    fillsInChosenOrder && gresLeft[need] > 0 ? Math.min(offered, gresLeft[need]) : offered;
            if (gresLeft[need] > 0) {
                gresLeft[need] -= offered;
                needsUnmet -= gresLeft[need] <= 0 ? 1 : 0;
            }
        }
    }

    private void count(int taken, long cpus) {
        count += taken;
        minLeft -= taken;
        wantedLeft -= taken;
        maxLeft -= taken;
        cpusLeft -= cpus;
    }

    /**
     * Takes the untaken usable nodes among {@code bits} of a word in ascending order, for as long as more are wanted.
     *
     * @param lastMustCover whether to pass over nodes too small to be the last that the job may have
     */
    public void takeAscending(int word, long bits, boolean lastMustCover) {
        long rest = untaken(word, bits);
        if (rest == 0 || takeAtOnce(word, rest)) {
            return;
        }
        long head = takenInFull(rest);
        if (head != 0 && takeAtOnce(word, head)) {
            rest &= ~head;
        }
        for (; rest != 0 && wantsMore(); rest &= rest - 1) {
            int node = Bits.lowest(word, rest);
            if (!lastMustCover || maxLeft > 1 || offers.cpus(node) >= cpusLeft) {
                take(node);
            }
        }
    }

    public void takeAscending(SparseMask among, long[] within) {
        for (int i = 0; i < among.size() && wantsMore(); i++) {
            takeAscending(among.word(i), among.bits(i) & within[among.word(i)], false);
        }
    }

    public void takeAscending(SparseMask among) {
        for (int i = 0; i < among.size() && wantsMore(); i++) {
            takeAscending(among.word(i), among.bits(i), false);
        }
    }

    /** The lowest of {@code bits}, as many as would be taken whole even if each made the largest offer. */
    private long takenInFull(long bits) {
        if (!byWords || maxLeft <= 2) {
            return 0;
        }
        OfferRule current = requireNonNull(rule);
        long room = cpusLeft - (long) Math.max(0, minLeft - 1) * current.reserve();
        long rest = bits;
        for (int taken = 1; rest != 0 && taken < maxLeft; taken++) {
            room -= current.mostOffer;
            if (room < 0 && !(current.wholeNodes && taken <= wantedLeft)) {
                break;
            }
            rest &= rest - 1;
        }
        return bits & ~rest;
    }

    /** Takes all of {@code bits} if one by one each would be taken with its whole offer. */
    private boolean takeAtOnce(int word, long bits) {
        int taken = Long.bitCount(bits);
        if (!byWords || taken >= maxLeft) {
            return false;
        }
        OfferRule current = requireNonNull(rule);
        long cpus = offers.cpus(word, bits);
        boolean allWanted = current.wholeNodes && taken <= wantedLeft;
        if (!allWanted && cpus > cpusLeft - (long) Math.max(0, minLeft - 1) * current.reserve()) {
            return false;
        }
        chosen[word] |= bits;
        count(taken, cpus);
        return true;
    }

    /** Those of {@code bits} that are usable and not taken. */
    public long untaken(int word, long bits) {
        return bits & offers.usable()[word] & ~chosen[word];
    }

    /** Whether it has all the nodes that it wants, and all its CPUs and GRES. */
    public boolean isComplete() {
        return wantedLeft <= 0 && cpusLeft <= 0 && needsUnmet == 0;
    }

    public boolean wantsMore() {
        return maxLeft > 0 && !isComplete();
    }

    /** Whether it has enough to run. */
    public boolean isAcceptable() {
        return minLeft <= 0 && cpusLeft <= 0 && needsUnmet == 0;
    }

    /** Whether the untaken ones of some nodes have all the GRES that are still wanted. */
    public boolean gresWouldDo(SparseMask among, long[] within) {
        for (int need = 0; need < needs; need++) {
            long sum = 0;
            for (int i = 0; i < among.size(); i++) {
                sum += offers.gres(need, among.word(i), untaken(among.word(i), among.bits(i) & within[among.word(i)]));
            }
            if (sum < gresLeft[need]) {
                return false;
            }
        }
        return true;
    }

    /** How many usable and untaken nodes are among some, and {@code within} a mask. */
    public int nodesIn(SparseMask among, long[] within) {
        int found = 0;
        for (int i = 0; i < among.size(); i++) {
            found += Long.bitCount(untaken(among.word(i), among.bits(i) & within[among.word(i)]));
        }
        return found;
    }

    /** What those nodes offer. */
    public long cpusIn(SparseMask among, long[] within) {
        long cpus = 0;
        for (int i = 0; i < among.size(); i++) {
            cpus += offers.cpus(among.word(i), untaken(among.word(i), among.bits(i) & within[among.word(i)]));
        }
        return cpus;
    }

    /** Whether this many more nodes and CPUs would be enough, GRES aside. */
    public boolean wouldCover(int moreNodes, long moreCpus) {
        return moreNodes >= minLeft && moreCpus >= cpusLeft;
    }

    public long cpusLeft() {
        return cpusLeft;
    }

    public int leastNodesLeft() {
        return minLeft;
    }

    public int wantedNodesLeft() {
        return wantedLeft;
    }

    /** How many of the demand's GRES needs are totals over its nodes. */
    public int jobGresCount() {
        return needs;
    }

    public long gresLeft(int need) {
        return gresLeft[need];
    }

    public NodeMask nodes() {
        return nodes;
    }

    public int count() {
        return count;
    }

    /** The most that a chosen node gives towards one of the demand's totals of GRES. */
    public long gresShare(int need, int node) {
        return gresShares[need][node];
    }

    /** The CPUs set aside on a chosen node. */
    public int share(int node) {
        return Bits.has(limited, node) ? limitedShares[node] : offers.cpus(node);
    }
}
