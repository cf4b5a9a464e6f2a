package dev.slurmlab.select.linear.internal;

import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.select.common.internal.Free;
import dev.slurmlab.select.common.internal.Machine;
import dev.slurmlab.select.common.internal.OfferRule;
import dev.slurmlab.select.common.internal.Workspace;

/** Under select/linear a node offers all its CPUs or nothing. */
final class LinearRule extends OfferRule {
    private final Machine machine;
    private final boolean tracksMemory;
    private final int tasksPerCore;

    LinearRule(Demand demand, Workspace space, boolean tracksMemory, boolean oneTaskPerCore) {
        super(demand, space, true);
        this.machine = space.machine;
        this.tracksMemory = tracksMemory;
        tasksPerCore = demand.tasksPerCore() == 0 && oneTaskPerCore ? 1 : demand.tasksPerCore();
        floor = Math.max(1, maxNodes == 1 ? cpus : demand.minCpusPerNode());
    }

    @Override
    protected int offer(int kind, Free free) {
        Node node = machine.kind(kind);
        int cores = node.cores() - node.specializedCores();
        if (free.cores() < cores || free.memory() < memoryOn(node) || !hasGres(kind, free)) {
            return 0;
        }
        long perCore = node.cpusPerCore();
        if (tasksPerCore > 0) {
            perCore = Math.min(perCore, (long) tasksPerCore * demand.cpusPerTask());
        }
        long offer = perCore == node.cpusPerCore() ? node.usableCpus() : cores * perCore;
        if (demand.tasksPerNode() > 0) {
            offer = Math.min(offer, Math.max(floor, (long) demand.tasksPerNode() * demand.cpusPerTask()));
        }
        return offer < Math.max(floor, demand.minCpusPerNode()) ? 0 : (int) offer;
    }

    /** The MB charged on a node. */
    long memoryOn(Node node) {
        if (!tracksMemory) {
            return 0;
        }
        return demand.memoryPerNode() == Demand.ALL_MEMORY
                ? node.usableMemory()
                : demand.memoryPerNode() + demand.memoryPerCpu() * node.usableCpus();
    }
}
