package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.PluginContext;

/** Best fit over runs of consecutive nodes: the method that Slurm's {@code eval_nodes} uses when no other applies. */
public final class RunFit {
    /** The selectors differ in details. */
    public enum Style {
        LINEAR,
        /** Looks for one node that covers the rest, and passes over nodes too small to be the last. */
        CONS_RES,
        /** Also ends runs where the weight changes, and uses light runs first. */
        CONS_TRES
    }

    private static final int FEW_RUNS = 8;

    private final Weights weights;
    private final PluginContext context;
    private final Offers offers;
    private final Choice choice;
    private final Style style;

    // The runs not yet used, in ascending order. Their counts leave out required nodes, which are taken already.
    private final int[] first;
    private final int[] end;
    private final int[] nodes;
    private final long[] cpus;
    private final LargestRuns largest;
    private int runs;
    private boolean weighs;
    private boolean hasRequired;

    public RunFit(Workspace space, Style style) {
        Machine machine = space.machine;
        weights = space.weights;
        context = space.context;
        offers = space.offers;
        choice = space.choice;
        this.style = style;
        first = new int[machine.size()];
        end = new int[machine.size()];
        nodes = new int[machine.size()];
        cpus = new long[machine.size()];
        largest = new LargestRuns(machine.size());
    }

    /** Adds nodes to a choice that has begun, and tells whether they are enough. */
    public boolean fill(OfferRule rule) {
        boolean contiguous = rule.demand.contiguous();
        weighs = style == Style.CONS_TRES && !contiguous && weights.tierCount() > 1;
        hasRequired = rule.requiredNodes.length > 0;
        findRuns();
        if (contiguous) {
            return fillFromOneRun(rule);
        }
        if (!weighs && !hasRequired && runs > FEW_RUNS && !context.exhaustive()) {
            takeLargestWhileNoneSuffices();
        }
        while (runs > 0 && choice.wantsMore()) {
            int run = bestRun();
            takeFrom(run, style != Style.LINEAR);
            if (choice.wantsMore()) {
                remove(run);
            }
        }
        return choice.isAcceptable();
    }

    /** Until some run has all the CPUs that are left, the best is simply the largest. */
    private void takeLargestWhileNoneSuffices() {
        long most = 0;
        for (int run = 0; run < runs; run++) {
            most = Math.max(most, cpus[run]);
        }
        if (2 * most >= choice.cpusLeft()) {
            return;
        }
        largest.fill(cpus, runs);
        for (int left = runs; left > 0 && choice.wantsMore() && cpus[largest.first()] < choice.cpusLeft(); left--) {
            takeFrom(largest.first(), style != Style.LINEAR);
            nodes[largest.first()] = 0;
            largest.removeFirst();
        }
        int kept = 0;
        for (int run = 0; run < runs; run++) {
            first[kept] = first[run];
            end[kept] = end[run];
            nodes[kept] = nodes[run];
            cpus[kept] = cpus[run];
            kept += nodes[run] == 0 ? 0 : 1;
        }
        runs = kept;
    }

    private boolean fillFromOneRun(OfferRule rule) {
        int[] required = rule.requiredNodes;
        for (int run = runs - 1; run >= 0; run--) {
            boolean holdsRequired =
                    !hasRequired || (first[run] <= required[0] && required[required.length - 1] < end[run]);
            if (!holdsRequired || !suffices(run)) {
                remove(run);
            }
        }
        if (runs == 0) {
            return false;
        }
        takeFrom(bestRun(), false);
        return choice.isAcceptable();
    }

    private void findRuns() {
        runs = 0;
        long[] usable = offers.usable();
        if (!weighs && !hasRequired && !context.exhaustive()) {
            findPlainRuns(usable);
            return;
        }
        for (int word = 0; word < usable.length; word++) {
            long tierStarts = weighs ? weights.tierStarts(word) : 0;
            long rest = usable[word];
            while (rest != 0) {
                // Takes the lowest unbroken row of ones, which a tier's start also ends. Adding the lowest bit carries
                // through that row and clears it, so the row is what the sum lacks.
                long lowest = rest & -rest;
                long joined = (rest & ~tierStarts) | lowest;
                long stretch = joined & ~(joined + lowest);
                rest &= ~stretch;
                addStretch(word, stretch);
            }
        }
    }

    /** Where nothing but a gap ends a run, the edges of the bitmap are the runs. */
    private void findPlainRuns(long[] usable) {
        int begun = 0;
        int ended = 0;
        long carry = 0;
        for (int word = 0; word < usable.length; word++) {
            // The nodes that follow a usable one. A run begins at a usable node that does not, and ends at an unusable
            // one that does.
            long shifted = usable[word] << 1 | carry;
            carry = usable[word] >>> 63;
            for (long bits = usable[word] & ~shifted; bits != 0; bits &= bits - 1) {
                first[begun++] = Bits.lowest(word, bits);
            }
            for (long bits = shifted & ~usable[word]; bits != 0; bits &= bits - 1) {
                end[ended++] = Bits.lowest(word, bits);
            }
        }
        if (ended < begun) {
            end[ended] = usable.length << 6;
        }
        runs = begun;
        for (int run = 0; run < begun; run++) {
            nodes[run] = end[run] - first[run];
        }
        offers.sumRuns(first, end, begun, cpus);
    }

    private void addStretch(int word, long stretch) {
        int start = Bits.lowest(word, stretch);
        if (runs == 0 || end[runs - 1] != start || (weighs && weights.of(start) != weights.of(start - 1))) {
            first[runs] = start;
            nodes[runs] = 0;
            cpus[runs++] = 0;
        }
        long untaken = hasRequired ? choice.untaken(word, stretch) : stretch;
        end[runs - 1] = start + Long.bitCount(stretch);
        nodes[runs - 1] += Long.bitCount(untaken);
        cpus[runs - 1] += offers.cpus(word, untaken);
    }

    /** One ascending comparison, as in Slurm: a later and larger run that is short of nodes displaces one that fits. */
    private int bestRun() {
        boolean hasPrecedence = hasRequired || weighs;
        boolean hasGres = choice.jobGresCount() > 0;
        int nodesWanted = choice.leastNodesLeft();
        long cpusWanted = choice.cpusLeft();
        int best = 0;
        long bestCpus = cpus[0];
        boolean bestSuffices = suffices(0);
        for (int run = 1; run < runs; run++) {
            int precedence = hasPrecedence ? comparePrecedence(run, best) : 0;
            if (precedence > 0) {
                continue;
            }
            long own = cpus[run];
            boolean suffices =
                    own >= cpusWanted && nodes[run] >= nodesWanted && (!hasGres || coversGres(first[run], end[run]));
            if (precedence < 0 || (suffices ? !bestSuffices || own < bestCpus : own > bestCpus)) {
                best = run;
                bestCpus = own;
                bestSuffices = suffices;
            }
        }
        return best;
    }

    private int comparePrecedence(int run, int other) {
        int byRequired = Boolean.compare(holdsRequired(other), holdsRequired(run));
        return byRequired != 0 || !weighs ? byRequired : Long.compare(weights.of(first[run]), weights.of(first[other]));
    }

    private boolean holdsRequired(int run) {
        return nodes[run] < end[run] - first[run];
    }

    private boolean suffices(int run) {
        return choice.wouldCover(nodes[run], cpus[run])
                && (choice.jobGresCount() == 0 || coversGres(first[run], end[run]));
    }

    private boolean coversGres(int from, int to) {
        for (int need = 0; need < choice.jobGresCount(); need++) {
            long sum = 0;
            for (int word = from >>> 6; word <= (to - 1) >>> 6; word++) {
                sum += offers.gres(need, word, choice.untaken(word, Bits.range(word, from, to)));
            }
            if (sum < choice.gresLeft(need)) {
                return false;
            }
        }
        return true;
    }

    private void takeFrom(int run, boolean lastMustCover) {
        if (holdsRequired(run)) {
            takeAround(run, choice.nodes().next(first[run]), lastMustCover);
            return;
        }
        int single = tightestNode(run);
        if (single >= 0) {
            choice.take(single);
        } else {
            takeUpwards(first[run], end[run], lastMustCover);
        }
    }

    /** The smallest node of the run that covers all that is left, if one more node is all the job wants; or -1. */
    private int tightestNode(int run) {
        long wanted = choice.cpusLeft();
        if (style == Style.LINEAR || choice.wantedNodesLeft() > 1 || cpus[run] < wanted) {
            return -1;
        }
        int best = -1;
        int bestOffer = Integer.MAX_VALUE;
        for (int word = first[run] >>> 6; word <= (end[run] - 1) >>> 6 && bestOffer > wanted; word++) {
            long bits = offers.distinct(word, Bits.range(word, first[run], end[run]));
            for (; bits != 0; bits &= bits - 1) {
                int node = Bits.lowest(word, bits);
                int offer = offers.cpus(node);
                if (offer >= wanted && offer < bestOffer && coversGres(node, node + 1)) {
                    best = node;
                    bestOffer = offer;
                }
            }
        }
        return best;
    }

    private void takeAround(int run, int required, boolean lastMustCover) {
        takeUpwards(required, end[run], lastMustCover);
        for (int node = required - 1; node >= first[run] && choice.wantsMore(); node--) {
            choice.takeAscending(node >>> 6, 1L << node, lastMustCover);
        }
    }

    private void takeUpwards(int from, int to, boolean lastMustCover) {
        for (int word = from >>> 6; word <= (to - 1) >>> 6 && choice.wantsMore(); word++) {
            choice.takeAscending(word, Bits.range(word, from, to), lastMustCover);
        }
    }

    private void remove(int run) {
        int moved = --runs - run;
        System.arraycopy(first, run + 1, first, run, moved);
        System.arraycopy(end, run + 1, end, run, moved);
        System.arraycopy(nodes, run + 1, nodes, run, moved);
        System.arraycopy(cpus, run + 1, cpus, run, moved);
    }
}
