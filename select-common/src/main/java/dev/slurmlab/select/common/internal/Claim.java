package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;

/** An allocation's {@link Allocation#detail}: its cores, which the charged CPUs do not always tell. */
public final class Claim {
    final int[] cores;
    final int partition;
    final Sharing sharing;

    /** Takes over {@code cores}, which has a count for each position of the allocation. */
    public Claim(OfferRule rule, int[] cores) {
        this(cores, rule.partition, rule.sharing);
    }

    private Claim(int[] cores, int partition, Sharing sharing) {
        this.cores = cores;
        this.partition = partition;
        this.sharing = sharing;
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
        return new Claim(cores, demand.partitionIndex(), Sharing.of(demand, cluster));
    }
}
