package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.nodes.NodeLoad;
import java.util.List;

/** Makes sure that what a selector proposes is possible. */
public final class AllocationCheck {
    private final int[] cpus;
    private final NodeLoad load;
    private final String selectorName;
    private final boolean gang;

    public AllocationCheck(Cluster cluster, NodeLoad load, String selectorName, boolean gang) {
        cpus = cluster.nodes().stream().mapToInt(Node::cpus).toArray();
        this.load = load;
        this.selectorName = selectorName;
        this.gang = gang;
    }

    void verify(Entry entry, Allocation allocation, NodeMask candidates, List<Victim> victims) {
        Demand demand = entry.demand();
        require(
                allocation.nodes().size() == candidates.size() && candidates.containsAll(allocation.nodes()),
                entry,
                "nodes that were not on offer");
        require(
                allocation.size() >= demand.minNodes() && allocation.size() <= demand.maxNodes(),
                entry,
                "the wrong number of nodes");
        require(entry.demand().hasRequiredNodes(allocation.nodes()), entry, "nodes that leave out a required one");
        require(demand.overcommit() || allocation.totalCpus() >= demand.tasks(), entry, "fewer CPUs than tasks");
        NodeLoad free = load.without(victims);

        boolean sharesCpus = gang || demand.jobsPerResource() > 1;
        for (int i = 0; i < allocation.size(); i++) {
            int node = allocation.node(i);
            int others = sharesCpus ? 0 : free.usedCpus(node);
            require(
                    allocation.cpus(i) > 0 && others + allocation.cpus(i) <= cpus[node],
                    entry,
                    "CPUs that are not free");
            require(
                    allocation.memory(i) == 0
                            || (allocation.memory(i) > 0 && allocation.memory(i) <= free.freeMemory(node)),
                    entry,
                    "memory that is not free");
            for (int kind = 0; allocation.hasGres() && kind < free.kinds(node); kind++) {
                require(
                        allocation.gres(i, kind) >= 0 && allocation.gres(i, kind) <= free.freeGres(node, kind),
                        entry,
                        "GRES that are not free");
            }
        }
    }

    private void require(boolean holds, Entry entry, String what) {
        if (!holds) {
            throw new PluginException(selectorName, "proposed an impossible allocation for " + entry.job + ": " + what);
        }
    }
}
