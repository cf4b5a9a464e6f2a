package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** An allocation's {@link Allocation#detail}: its cores, which the charged CPUs do not always tell. */
public final class Claim {
    private static final long[][] NO_PARTS = {};

    final int[] cores;
    final int partition;
    final Sharing sharing;
    final boolean wholeBlocks;
    private @Nullable SparseMask nodes;

    /** The positions where another job has given back shares of its GPU. Older releases then take that GPU to be unused. */
    private @Nullable BitSet sharesForgotten;

    /** By position, what it holds of the {@link Parts} of nodes that have them. */
    private long[][] parts = NO_PARTS;

    /** Takes over {@code cores}, which has a count for each position of the allocation. */
    public Claim(OfferRule rule, int[] cores) {
        this(cores, rule.demand, rule.sharing);
    }

    private Claim(int[] cores, Demand demand, Sharing sharing) {
        this.cores = cores;
        partition = demand.partitionIndex();
        wholeBlocks = demand.wholeBlocks();
        this.sharing = sharing;
    }

    void forgetShares(int position) {
        sharesForgotten = sharesForgotten == null ? new BitSet() : sharesForgotten;
        sharesForgotten.set(position);
    }

    boolean sharesForgotten(int position) {
        return sharesForgotten != null && sharesForgotten.get(position);
    }

    /** The job's claim. One is made up for an allocation that the engine took from a record, as at a warm start. */
    static Claim of(Job job, Cluster cluster, boolean wholeNodes) {
        Allocation allocation = job.allocation();
        if (allocation.detail() instanceof Claim claim) {
            return claim;
        }
        int[] cores = new int[allocation.size()];
        for (int position = 0; position < cores.length; position++) {
            Node node = cluster.node(allocation.node(position));
            int cpus = wholeNodes ? node.usableCpus() : allocation.cpus(position);
            cores[position] = (cpus + node.cpusPerCore() - 1) / node.cpusPerCore();
        }
        Demand demand = job.entry().demand();
        return new Claim(cores, demand, Sharing.of(demand, cluster));
    }

    /** Whether a job of this rule with so many cores on one node could have this claim too. */
    public boolean isAlike(OfferRule rule, int nodeCores) {
        return cores[0] == nodeCores
                && partition == rule.demand.partitionIndex()
                && sharing == rule.sharing
                && wholeBlocks == rule.demand.wholeBlocks();
    }

    /** The nodes of its allocation. */
    SparseMask nodes(Allocation allocation) {
        if (nodes == null) {
            nodes = new SparseMask(allocation);
        }
        return nodes;
    }

    boolean lacksParts(int position) {
        return parts.length == 0 || parts[position].length == 0;
    }

    long[] parts(int position) {
        return parts[position];
    }

    public void setParts(int position, long[] held) {
        if (parts.length == 0) {
            parts = new long[cores.length][0];
        }
        parts[position] = held;
    }
}
