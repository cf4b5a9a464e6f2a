package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Occupancy;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import java.util.List;

/** What jobs hold on each node. */
public final class NodeLoad implements Occupancy {
    private final Cluster cluster;
    private final int[] usableCpus;
    private final int[] cpus;
    private final int[] jobs;
    private final long[] memory;
    /** Where each node's kinds begin in {@link #gres}. */
    private final int[] gresAt;

    private final long[] gres;

    public NodeLoad(Cluster cluster) {
        this.cluster = cluster;
        usableCpus = cluster.nodes().stream().mapToInt(Node::usableCpus).toArray();
        cpus = new int[cluster.size()];
        jobs = new int[cluster.size()];
        memory = new long[cluster.size()];
        gresAt = new int[cluster.size() + 1];
        for (int node = 0; node < cluster.size(); node++) {
            gresAt[node + 1] = gresAt[node] + cluster.node(node).gres().size();
        }
        gres = new long[gresAt[cluster.size()]];
    }

    public NodeLoad(NodeLoad other) {
        cluster = other.cluster;
        usableCpus = other.usableCpus;
        gresAt = other.gresAt;
        cpus = other.cpus.clone();
        jobs = other.jobs.clone();
        memory = other.memory.clone();
        gres = other.gres.clone();
    }

    /** Adds an allocation's CPUs, or with {@code sign} -1 takes them away. */
    void addCpus(Allocation allocation, int sign) {
        for (int i = 0; i < allocation.size(); i++) {
            cpus[allocation.node(i)] += sign * allocation.cpus(i);
            jobs[allocation.node(i)] += sign;
        }
    }

    /** Likewise for what a suspended job keeps. */
    void addMemoryAndGres(Allocation allocation, int sign) {
        if (allocation.totalMemory() == 0 && !allocation.hasGres()) {
            return;
        }
        for (int i = 0; i < allocation.size(); i++) {
            int node = allocation.node(i);
            memory[node] += sign * allocation.memory(i);
            for (int kind = 0; kind < kinds(node); kind++) {
                gres[gresAt[node] + kind] += sign * allocation.gres(i, kind);
            }
        }
    }

    /** Supposes a job gone; {@code wholly} unless it is only to be suspended. */
    public void remove(LiveJob job, boolean wholly) {
        if (!job.run().suspendedByAdmin) {
            addCpus(job.countedCpus(), -1);
        }
        if (wholly) {
            addMemoryAndGres(job.allocation(), -1);
        }
    }

    /** As it would be with these jobs preempted; do not change the answer. */
    public NodeLoad without(List<Victim> victims) {
        if (victims.isEmpty()) {
            return this;
        }
        NodeLoad rest = new NodeLoad(this);
        victims.forEach(victim -> rest.remove((LiveJob) victim.job(), victim.mode() != PreemptMode.SUSPEND));
        return rest;
    }

    public int kinds(int node) {
        return gresAt[node + 1] - gresAt[node];
    }

    public int usedCpus(int node) {
        return cpus[node];
    }

    public long usedMemory(int node) {
        return memory[node];
    }

    /** Whether jobs share some of the node's CPUs. */
    public boolean isOverloaded(int node) {
        return jobs[node] > 1 && cpus[node] > usableCpus[node];
    }

    @Override
    public int freeCpus(int node) {
        return Math.max(0, usableCpus[node] - cpus[node]);
    }

    @Override
    public long freeMemory(int node) {
        return Math.max(0, cluster.node(node).usableMemory() - memory[node]);
    }

    @Override
    public long freeGres(int node, int kind) {
        return cluster.node(node).gres().get(kind).count() - gres[gresAt[node] + kind];
    }

    @Override
    public int jobs(int node) {
        return jobs[node];
    }
}
