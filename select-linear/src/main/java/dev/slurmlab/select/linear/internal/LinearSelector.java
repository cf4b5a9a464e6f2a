package dev.slurmlab.select.linear.internal;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.select.common.internal.Batches;
import dev.slurmlab.select.common.internal.Bits;
import dev.slurmlab.select.common.internal.Claim;
import dev.slurmlab.select.common.internal.Consumables;
import dev.slurmlab.select.common.internal.Free;
import dev.slurmlab.select.common.internal.GresNeed;
import dev.slurmlab.select.common.internal.LeafFit;
import dev.slurmlab.select.common.internal.LedgerSelector;
import dev.slurmlab.select.common.internal.RunFit;
import dev.slurmlab.select.common.internal.TopologyFit;
import java.util.List;

/** Chooses whole nodes. */
final class LinearSelector extends LedgerSelector<LinearRule> {
    private final boolean tracksMemory;
    private final boolean oneTaskPerCore;
    private final boolean followsTree;
    private final RunFit runs;
    private final List<TopologyFit> topologies;
    private final Batches batches;

    LinearSelector(SelectContext context, boolean tracksMemory) {
        super(context);
        this.tracksMemory = tracksMemory;
        oneTaskPerCore = context.site().settings().options(Consumables.KEY).has("CR_ONE_TASK_PER_CORE");
        followsTree = context.site().release().has(Release.Behaviour.LINEAR_FOLLOWS_TOPOLOGY);
        runs = new RunFit(space, RunFit.Style.LINEAR);
        topologies = space.byPartition((topology, partition) -> {
            if (topology instanceof Topology.Blocks) {
                context.warnings().warn(Location.NONE, "select/linear chooses nodes as if there were no blocks");
            }
            return followsTree ? new LeafFit(space, space.treeOf(partition), true) : TopologyFit.NONE;
        });
        batches = new EveryJob(space);
    }

    @Override
    public boolean allocatesWholeNodes() {
        return true;
    }

    @Override
    protected boolean followsTree() {
        return followsTree;
    }

    @Override
    protected LinearRule ruleFor(Demand demand) {
        return new LinearRule(demand, space, tracksMemory, oneTaskPerCore);
    }

    @Override
    protected Batches batches() {
        return batches;
    }

    @Override
    protected boolean choose(LinearRule rule, long[] candidates) {
        if (!offers.gather(rule, candidates)) {
            return false;
        }
        if (space.isOversubscribing() && joinRunningJob(rule)) {
            return true;
        }
        if (!choice.begin(rule)) {
            return false;
        }
        TopologyFit topology = topologies.get(rule.demand.partitionIndex());
        if (topology.guides(rule) && !rule.demand.contiguous()) {
            return topology.fill(rule);
        }
        if (!rule.demand.contiguous() && needsLargeNodes(rule)) {
            takeLargestFirst();
            return choice.isAcceptable();
        }
        return runs.fill(rule);
    }

    /** A job that has to share takes the very nodes of a running job of its size, so that few nodes are shared. */
    private boolean joinRunningJob(LinearRule rule) {
        if (space.view.isFuture() || rule.requiredNodes.length > 0 || rule.demand.contiguous()) {
            return false;
        }
        Job eldest = null;
        for (int rank = 0; rank < space.releaseOrder.size(); rank++) {
            Job job = space.releaseOrder.job(rank);
            if ((eldest == null || job.id() < eldest.id()) && suits(job.allocation(), rule)) {
                eldest = job;
            }
        }
        if (eldest == null || !choice.begin(rule)) {
            return false;
        }
        for (int position = 0; position < eldest.allocation().size(); position++) {
            choice.take(eldest.allocation().node(position));
        }
        return choice.isAcceptable();
    }

    private boolean suits(Allocation running, LinearRule rule) {
        boolean suits = running.size() == rule.wantedNodes && running.totalCpus() >= rule.demand.cpus();
        for (int position = 0; suits && position < running.size(); position++) {
            suits = offers.isUsable(running.node(position));
        }
        return suits;
    }

    /** Whether offers differ, and the wanted number of the smallest would not do. */
    private boolean needsLargeNodes(LinearRule rule) {
        if (space.machine.kindCount() == 1) {
            return false;
        }
        int smallest = offers.smallestAbove(0);
        return (long) smallest * rule.wantedNodes < rule.demand.cpus() && offers.smallestAbove(smallest) > 0;
    }

    private void takeLargestFirst() {
        long[] usable = offers.usable();
        for (int size = offers.largestBelow(Integer.MAX_VALUE); size > 0; size = offers.largestBelow(size)) {
            for (int word = usable.length - 1; word >= 0; word--) {
                for (long bits = choice.untaken(word, -1L); bits != 0; bits ^= Long.highestOneBit(bits)) {
                    if (!choice.wantsMore()) {
                        return;
                    }
                    int node = Bits.highest(word, bits);
                    if (offers.cpus(node) == size) {
                        choice.take(node);
                    }
                }
            }
        }
    }

    @Override
    protected Allocation allocate(LinearRule rule) {
        Allocation.Builder allocation = Allocation.on(choice.nodes());
        int[] cores = new int[choice.count()];
        int position = 0;
        for (int index = choice.nodes().next(0);
                index >= 0;
                index = choice.nodes().next(index + 1)) {
            Node node = space.cluster.node(index);
            cores[position] = space.machine.cores(index);
            allocation.cpus(position, node.usableCpus());
            if (tracksMemory) {
                allocation.memory(position, rule.memoryOn(node));
            }
            if (rule.gres.length > 0) {
                takeGres(rule, index, allocation, position);
            }
            position++;
        }
        return allocation.detail(new Claim(rule, cores)).build();
    }

    private void takeGres(LinearRule rule, int node, Allocation.Builder allocation, int position) {
        Free free = space.view.read(node, rule);
        for (GresNeed need : rule.gres) {
            need.take(space.machine.kindOf(node), need.leastPerNode(), free);
        }
        free.grantTaken(allocation, position);
    }

    @Override
    protected void charge(LinearRule rule, Estimate answer) {
        long cpus = 0;
        long memory = 0;
        for (int kind = 0; kind < space.machine.kindCount(); kind++) {
            long nodes = space.machine.nodesOf(kind).countIn(choice.nodes().words());
            cpus += nodes * space.machine.kind(kind).usableCpus();
            memory += nodes * rule.memoryOn(space.machine.kind(kind));
        }
        answer.charge(cpus, memory);
    }
}
