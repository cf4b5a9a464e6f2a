package dev.slurmlab.select.constres.internal;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.select.common.internal.Batches;
import dev.slurmlab.select.common.internal.LeafFit;
import dev.slurmlab.select.common.internal.LedgerSelector;
import dev.slurmlab.select.common.internal.RunFit;
import dev.slurmlab.select.common.internal.SparseMask;
import dev.slurmlab.select.common.internal.SwitchTree;
import dev.slurmlab.select.common.internal.TopologyFit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses cores on shared nodes, as select/cons_tres or select/cons_res. */
final class ConsSelector extends LedgerSelector<ConsRule> {
    private final ConsOptions options;
    private final boolean oneNodeFirstFit;
    private final boolean checksBinding;
    private final RunFit runs;
    private final OrderedFit ordered;
    private final List<TopologyFit> topologies;
    private final NodeMask open;
    private final Distributor distributor;
    private final Batches batches;
    private final Map<CoreLayout.ThreadUse, CoreLayout[]> layouts = new HashMap<>();

    /** The rule under which the latest choice was made: the demand's own, or a stricter one. */
    private @Nullable ConsRule chosenBy;

    ConsSelector(SelectContext context, ConsOptions options) {
        super(context);
        this.options = options;
        oneNodeFirstFit = options.tres && options.release.has(Release.Behaviour.ONE_NODE_FIRST_FIT);
        checksBinding = options.release.has(Release.Behaviour.FAR_GRES_VOID_A_PLACEMENT);
        runs = new RunFit(space, options.tres ? RunFit.Style.CONS_TRES : RunFit.Style.CONS_RES);
        ordered = new OrderedFit(space, options.tres);
        topologies = space.byPartition(this::fitFor);
        open = new NodeMask(space.machine.size());
        distributor = new Distributor(space, options.tres);
        batches = new WideningBatches(space, options);
    }

    private TopologyFit fitFor(Topology topology, int partition) {
        if (topology instanceof Topology.Blocks blocks) {
            return new BlockFit(
                    space,
                    blocks,
                    space.cluster
                            .blocks(space.cluster.partitions().get(partition))
                            .orElseThrow(),
                    options.release);
        }
        if (topology instanceof Topology.Tree) {
            SwitchTree tree = space.treeOf(partition);
            return options.tres ? new TreeFit(space, tree, options.release) : new LeafFit(space, tree, false);
        }
        return TopologyFit.NONE;
    }

    @Override
    public boolean weighsNodes() {
        return options.tres;
    }

    @Override
    public boolean supportsGpuOptions() {
        return options.tres;
    }

    @Override
    protected ConsRule ruleFor(Demand demand) {
        return new ConsRule(demand, space, options, this::layoutsFor, SocketChoice.Binding.ANYWHERE);
    }

    private CoreLayout[] layoutsFor(CoreLayout.ThreadUse use) {
        return layouts.computeIfAbsent(
                use,
                unseen -> IntStream.range(0, space.machine.kindCount())
                        .mapToObj(kind -> new CoreLayout(space.machine.kind(kind), use))
                        .toArray(CoreLayout[]::new));
    }

    @Override
    protected boolean looksAtPresent() {
        // Which shards are forgotten depends on jobs that have come and gone.
        return options.busyNodesFirst || forgetsShares;
    }

    @Override
    protected Batches batches() {
        return batches;
    }

    @Override
    protected Allocation allocate(ConsRule rule) {
        return distributor.allocate(requireNonNull(chosenBy));
    }

    @Override
    protected void charge(ConsRule rule, Estimate answer) {
        distributor.charge(requireNonNull(chosenBy), answer);
    }

    /** As Slurm's {@code common_topo_choose_nodes}, it tries once with cores near the job's GRES, and then as it may. */
    @Override
    protected boolean choose(ConsRule rule, long[] candidates) {
        long[] nodes = candidates;
        if (space.view.mayCloseBlocks(rule)) {
            nodes = open.words();
            System.arraycopy(candidates, 0, nodes, 0, nodes.length);
            space.view.dropClosedBlocks(rule, open);
        }
        boolean chosen = (rule.first != null && choose(rule.first, nodes, false))
                || choose(rule.enforced == null ? rule : rule.enforced, nodes, true);
        return chosen
                && (rule.enforced == null
                        || !checksBinding
                        || space.view.isEmpty()
                        || distributor.keepsBinding(requireNonNull(chosenBy)));
    }

    /** With {@code retries}, it drops the smallest offers after a failure and tries again. */
    private boolean choose(ConsRule rule, long[] candidates, boolean retries) {
        chosenBy = rule;
        if (oneNodeFirstFit && rule.maxNodes == 1 && !rule.demand.openEnded() && rule.requiredNodes.length == 0) {
            return takeFirstThatFits(rule, candidates);
        }
        if (!offers.gather(rule, candidates)) {
            return false;
        }
        space.weights.rank(rule);
        TopologyFit topology = topologies.get(rule.demand.partitionIndex());
        if (topology.overridesOthers() && topology.guides(rule)) {
            return choice.begin(rule) && topology.fill(rule);
        }
        while (!attempt(rule, topology)) {
            if (!retries || !dropSmallestOffers(rule)) {
                return false;
            }
        }
        return true;
    }

    /** Slurm's {@code _get_one_res}: a one-node job takes the first node that fits, in order of weight. */
    private boolean takeFirstThatFits(ConsRule rule, long[] candidates) {
        for (SparseMask nodes : space.weights.classes()) {
            int node = offers.gatherFirst(rule, candidates, nodes);
            if (node >= 0 && choice.begin(rule)) {
                choice.take(node);
                return choice.isAcceptable();
            }
        }
        return false;
    }

    /** Applies the first method of taking nodes that matches the job, as Slurm's {@code eval_nodes} does. */
    private boolean attempt(ConsRule rule, TopologyFit topology) {
        if (!choice.begin(rule)) {
            return false;
        }
        // The other methods of Slurm would break the promise of --contiguous.
        if (rule.demand.contiguous()) {
            return runs.fill(rule);
        }
        OrderedFit.Order order = orderFor(rule);
        if (order != null) {
            ordered.fill(rule, order);
            return choice.isAcceptable();
        }
        return topology.guides(rule) ? topology.fill(rule) : runs.fill(rule);
    }

    private OrderedFit.@Nullable Order orderFor(ConsRule rule) {
        if (rule.demand.spread()) {
            return OrderedFit.Order.ASCENDING;
        }
        if (options.busyNodesFirst && space.view.isFuture()) {
            return OrderedFit.Order.BUSY_FIRST;
        }
        if (options.leastLoaded
                || space.cluster.partitions().get(rule.demand.partitionIndex()).leastLoadedNodes()) {
            return OrderedFit.Order.LEAST_LOADED;
        }
        boolean serial = rule.cpus() == 1 && rule.wantedNodes == 1;
        return options.serialAtEnd && serial ? OrderedFit.Order.DESCENDING : null;
    }

    /** Rescues a job whose node maximum went on small offers. Returns false if no node can be spared. */
    private boolean dropSmallestOffers(ConsRule rule) {
        int before = offers.count();
        long smallest = Long.MAX_VALUE;
        for (int node = offers.next(0); node >= 0; node = offers.next(node + 1)) {
            smallest = Math.min(smallest, worth(rule, node));
        }
        for (int node = offers.next(0); node >= 0 && offers.count() > rule.minNodes; node = offers.next(node + 1)) {
            if (worth(rule, node) == smallest && smallest != Long.MAX_VALUE) {
                offers.drop(node);
            }
        }
        return offers.count() < before;
    }

    private long worth(ConsRule rule, int node) {
        if (Arrays.binarySearch(rule.requiredNodes, node) >= 0) {
            return Long.MAX_VALUE;
        }
        long worth = offers.cpus(node);
        for (int need = 0; need < rule.jobGres.length; need++) {
            worth += offers.gres(need, node);
        }
        return worth;
    }
}
