package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.BlockMap;
import dev.slurmlab.api.site.Node;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A demand, prepared: how many CPUs a node offers it, and what the offers must add up to. An offer must never shrink
 * when more is free, since the tests by counts rest on that.
 */
public abstract class OfferRule {
    private static final int[] NO_NODES = {};

    public final Demand demand;
    public final GresNeed[] gres;

    /** The needs that are totals over the job's nodes. */
    public final GresNeed[] jobGres;

    public final int minNodes;
    public final int wantedNodes;
    public final int maxNodes;
    public final int[] requiredNodes;

    /** Whether it takes every core of its nodes. */
    public final boolean wholeNodes;

    /** A number that no other rule of the selector has. */
    final long serial;

    final int partition;
    final int layers;
    final Sharing sharing;

    /** The blocks of its topology, if it shares none with other jobs. */
    final @Nullable BlockMap ownBlocks;

    /** Stricter rules for the same demand, which a selector tries while the counts go by this one. */
    protected List<? extends OfferRule> stricter = List.of();

    /** CPUs over all nodes. */
    protected int cpus;

    /** No offer is below this, unless it is 0. */
    protected int floor = 1;

    /** The partition's MaxCPUsPerNode, where the selector heeds it. */
    protected int partitionCpus = Integer.MAX_VALUE;

    /** Whether a node offers nothing while any of its GRES is held, which a suspended job does without cores. */
    public boolean needsEveryGres;

    /** Whether a node offers nothing once any core of it is taken, so that partly used nodes need not be read. */
    boolean needsEveryCore = true;

    /** Whether a node with a free core may well offer nothing, so that it pays to remember which do. */
    boolean oftenOffersNothing;

    @Nullable
    Readiness readiness;

    /** Whether the job fits as soon as the offers are enough in number and in total CPUs. */
    boolean needsOnlySums;

    /** The largest offer of an idle node. */
    int mostOffer;

    /** What every idle node offers that offers anything, or 0 if they differ. */
    int commonOffer;

    final int[] idleOffers;

    /** By kind, no less than any node offers. A stricter rule may get more of a busy node than of an idle one. */
    int[] ceilings;

    final long[] idleJobGres;

    protected OfferRule(Demand demand, Workspace space, boolean wholeNodes) {
        this.demand = demand;
        serial = space.rulesMade++;
        this.wholeNodes = wholeNodes;
        gres = GresNeed.of(demand, space.machine);
        jobGres = gres.length == 0
                ? gres
                : Arrays.stream(gres).filter(need -> need.perJob() > 0).toArray(GresNeed[]::new);
        long most = demand.maxNodes();
        for (GresNeed need : jobGres) {
            most = Math.min(most, need.perJob() / need.leastPerNode());
        }
        minNodes = Math.max(1, demand.minNodes());
        maxNodes = (int) Math.max(minNodes, most);
        wantedNodes = jobGres.length > 0 ? minNodes : Math.max(minNodes, Math.min(demand.wantedNodes(), maxNodes));
        requiredNodes = demand.requiredNodes().isEmpty()
                ? NO_NODES
                : demand.requiredNodes().stream().mapToInt(Integer::intValue).toArray();
        partition = demand.partitionIndex();
        layers = demand.jobsPerResource();
        sharing = Sharing.of(demand, space.cluster);
        cpus = demand.cpus();
        ownBlocks = demand.wholeBlocks()
                ? space.cluster
                        .blocks(space.cluster.partitions().get(partition))
                        .orElse(null)
                : null;
        idleOffers = new int[space.machine.kindCount()];
        ceilings = idleOffers;
        idleJobGres = new long[idleOffers.length * jobGres.length];
    }

    /** The CPUs that a node of this kind offers; 0 if it is of no use. */
    protected abstract int offer(int kind, Free free);

    /** How much of a job-wide need could be used beside {@code offer} CPUs. */
    protected long usable(GresNeed need, int kind, Free free, int offer) {
        return need.available(kind, free);
    }

    /** A node's share, given its offer, the CPUs still wanted and the number of further nodes that must follow. */
    protected int share(int node, int offer, long cpusLeft, int furtherNodes) {
        return offer;
    }

    /** The most CPUs that {@link #share} sets aside for each further node. */
    protected int reserve() {
        return 0;
    }

    /** Whether the node has the least that each GRES need asks of it. */
    protected final boolean hasGres(int kind, Free free) {
        for (GresNeed need : gres) {
            if (need.available(kind, free) < need.leastPerNode()) {
                return false;
            }
        }
        return true;
    }

    final void poolShares() {
        Arrays.stream(gres).forEach(need -> need.pooled = true);
        stricter.forEach(OfferRule::poolShares);
    }

    /** Works out what idle nodes offer, once the subclass is built. */
    final void computeIdleOffers(Machine machine, Free scratch) {
        for (int kind = 0; kind < idleOffers.length; kind++) {
            Node node = machine.kind(kind);
            scratch.setIdle(node);
            scratch.parts = machine.idleParts(kind);
            if (!wholeNodes) {
                scratch.cores = Math.min(scratch.cores, partitionCpus / node.cpusPerCore());
            }
            idleOffers[kind] = offer(kind, scratch);
            mostOffer = Math.max(mostOffer, idleOffers[kind]);
            for (int need = 0; need < jobGres.length; need++) {
                idleJobGres[kind * jobGres.length + need] = usable(jobGres[need], kind, scratch, idleOffers[kind]);
            }
            scratch.parts = null;
            scratch.cores = Math.min(scratch.cores, node.usableCpus() / node.cpusPerCore() - 1);
            needsEveryCore &= scratch.cores <= 0 || offer(kind, scratch) == 0;
        }

        commonOffer = mostOffer;
        for (int offer : idleOffers) {
            commonOffer = offer == 0 || offer == mostOffer ? commonOffer : 0;
        }
        oftenOffersNothing = floor > 1 || maxNodes == 1 || gres.length > 0;
        boolean anyCountCovers = (long) maxNodes * floor >= cpus || maxNodes >= machine.size();
        needsOnlySums = anyCountCovers && jobGres.length == 0 && requiredNodes.length == 0;
        for (OfferRule other : stricter) {
            other.computeIdleOffers(machine, scratch);
            other.ceilings = idleOffers;
            other.mostOffer = mostOffer;
        }
    }
}
