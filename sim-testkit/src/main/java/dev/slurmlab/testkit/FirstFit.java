package dev.slurmlab.testkit;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Occupancy;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rule of the {@link ReferenceSelector}: required nodes first, then the lowest, each filled in turn. */
final class FirstFit implements SelectContext.PlacementRule {
    private final Cluster cluster;
    private final boolean tracksMemory;

    FirstFit(Cluster cluster, boolean tracksMemory) {
        this.cluster = cluster;
        this.tracksMemory = tracksMemory;
    }

    @Override
    public @Nullable Allocation place(Demand demand, NodeMask candidates, Occupancy free) {
        int[] offers = new int[cluster.size()];
        for (int node : candidates.toArray()) {
            offers[node] = offer(demand, node, free);
        }
        if (demand.requiredNodes().stream().anyMatch(node -> offers[node] == 0)) {
            return null;
        }
        Comparator<Integer> largestFirst = Comparator.comparing(node -> -offers[node]);
        for (Comparator<Integer> order : List.of(Comparator.<Integer>naturalOrder(), largestFirst)) {
            NodeMask chosen = choose(demand, offers, order);
            if (chosen != null) {
                return allocate(demand, chosen, offers, free);
            }
        }
        return null;
    }

    private @Nullable NodeMask choose(Demand demand, int[] offers, Comparator<Integer> order) {
        List<Integer> usable = IntStream.range(0, offers.length)
                .filter(node -> offers[node] > 0)
                .boxed()
                .sorted(Comparator.comparing(
                                (Integer node) -> !demand.requiredNodes().contains(node))
                        .thenComparing(order))
                .toList();
        NodeMask chosen = new NodeMask(offers.length);
        long cpus = 0;
        for (int node : usable) {
            boolean lacking = cpus < demand.cpus() || chosen.count() < demand.wantedNodes();
            if (demand.requiredNodes().contains(node) || (lacking && chosen.count() < demand.maxNodes())) {
                chosen.add(node);
                cpus += offers[node];
            }
        }
        return cpus >= demand.cpus() && chosen.count() >= demand.minNodes() ? chosen : null;
    }

    /** The CPUs that the demand could have on a node. */
    private int offer(Demand demand, int node, Occupancy free) {
        long cpus = free.freeCpus(node);
        if (demand.exclusive() && (free.jobs(node) > 0 || memory(demand, node, cpus) > free.freeMemory(node))) {
            return 0;
        }
        while (cpus > 0 && memory(demand, node, cpus) > free.freeMemory(node)) {
            cpus--;
        }
        return cpus < floor(demand) || gres(demand, node, free) == null ? 0 : (int) cpus;
    }

    private Allocation allocate(Demand demand, NodeMask chosen, int[] offers, Occupancy free) {
        Allocation.Builder allocation = Allocation.on(chosen);
        int[] nodes = chosen.toArray();
        int floor = floor(demand);
        int extra = Math.max(0, demand.cpus() - floor * nodes.length);
        for (int position = 0; position < nodes.length; position++) {
            int node = nodes[position];
            int cpus = demand.exclusive() ? offers[node] : Math.min(offers[node], floor + extra);
            extra = Math.max(0, extra - (cpus - floor));
            allocation.cpus(position, cpus).memory(position, memory(demand, node, cpus));
            long[] gres = requireNonNull(gres(demand, node, free));
            for (int kind = 0; kind < gres.length; kind++) {
                allocation.gres(position, kind, gres[kind]);
            }
        }
        return allocation.build();
    }

    private static int floor(Demand demand) {
        return Math.max(1, demand.minCpusPerNode());
    }

    private long memory(Demand demand, int node, long cpus) {
        if (!tracksMemory) {
            return 0;
        }
        return demand.memoryPerNode() == Demand.ALL_MEMORY
                ? cluster.node(node).usableMemory()
                : demand.memoryPerNode() + demand.memoryPerCpu() * cpus;
    }

    /** How many to take of each kind of GRES on a node, or null if too few are free. */
    private long @Nullable [] gres(Demand demand, int node, Occupancy free) {
        List<Gres> kinds = cluster.node(node).gres();
        long[] taken = new long[kinds.size()];
        for (Gres wanted : demand.gresPerNode()) {
            long lacking = wanted.count();
            for (int kind = 0; kind < taken.length; kind++) {
                if (kinds.get(kind).serves(wanted)) {
                    long count = Math.min(lacking, free.freeGres(node, kind) - taken[kind]);
                    taken[kind] += count;
                    lacking -= count;
                }
            }
            if (lacking > 0) {
                return null;
            }
        }
        return taken;
    }
}
