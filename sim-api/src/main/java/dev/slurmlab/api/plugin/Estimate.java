package dev.slurmlab.api.plugin;

import dev.slurmlab.api.NodeMask;

/** Where will-run writes its answer. The caller owns it and uses it again, so that a test allocates nothing. */
public final class Estimate {
    private final NodeMask nodes;
    private long cpus;
    private long memory;

    /** For a cluster of {@code size} nodes. */
    public Estimate(int size) {
        nodes = new NodeMask(size);
    }

    /** The chosen nodes; a selector writes into this mask. */
    public NodeMask nodes() {
        return nodes;
    }

    /** Notes the CPUs and MB that would be charged over all nodes. */
    public void charge(long totalCpus, long totalMemory) {
        cpus = totalCpus;
        memory = totalMemory;
    }

    /** Takes nodes and amounts from an allocation. */
    public void set(Allocation allocation) {
        nodes.copyFrom(allocation.nodes());
        charge(allocation.totalCpus(), allocation.totalMemory());
    }

    public long cpus() {
        return cpus;
    }

    public long memory() {
        return memory;
    }
}
