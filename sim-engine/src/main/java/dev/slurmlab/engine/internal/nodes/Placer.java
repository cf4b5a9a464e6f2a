package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Constraint;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the selector for nodes, dealing with what it need not know: weights, bracketed and counted features. */
public final class Placer {
    /** One kind of question, which writes its nodes into {@code chosen} and says whether it found any. */
    @FunctionalInterface
    private interface GroupPicker {
        boolean pick(Fitter fitter, NodeMask candidates, NodeMask chosen);
    }

    /** Whether the site has preemption, under which Slurm offers the selector busy nodes too. */
    public final boolean preempts;

    private final NodeSelector selector;
    private final NodeWeights weights;
    /** Ever larger sets of nodes, lightest first: by weight, and by line of slurm.conf within a weight. */
    private final List<NodeMask> byWeight;

    private final List<NodeMask> byLine;
    private final boolean linesAlwaysJoin;
    private final NodeMask attempt;

    public Placer(Cluster cluster, NodeSelector selector, NodeWeights weights, boolean preempts) {
        this.weights = weights;
        this.preempts = preempts;
        this.selector = selector;
        Comparator<Node> weight = Comparator.comparingLong(Node::weight);
        byWeight = selector.weighsNodes() ? List.of() : growingSets(cluster, weight);
        byLine = selector.weighsNodes() ? List.of() : growingSets(cluster, weight.thenComparingInt(Node::group));
        linesAlwaysJoin = preempts
                || cluster.topologies().stream()
                        .anyMatch(each -> each instanceof Topology.Tree tree
                                && tree.switches().size() > 1);
        attempt = new NodeMask(cluster.size());
    }

    private static List<NodeMask> growingSets(Cluster cluster, Comparator<Node> order) {
        List<NodeMask> growing = cluster.groups(order);
        for (int i = 1; i < growing.size(); i++) {
            growing.get(i).or(growing.get(i - 1));
        }
        return growing;
    }

    public boolean canEverRun(NodeRequest nodeRequest, NodeMask candidates) {
        for (NodeMask nodes : alternatives(nodeRequest, candidates)) {
            int least = nodeRequest.demand.minNodes();
            boolean groupsExist = nodeRequest.constraint.groups().stream()
                    .allMatch(group -> group.nodes().countShared(nodes) >= group.count());
            if (groupsExist
                    && nodes.count() >= least
                    && nodeRequest.demand.hasRequiredNodes(nodes)
                    && nodeRequest.relaxed.canEverRun(nodes)) {
                return true;
            }
        }
        return false;
    }

    /** Places an entry now, heeding its limits on nodes. */
    public @Nullable Allocation steer(Entry entry, Fitter fitter, NodeMask candidates) {
        NodeMask heavier = weights.uncounted(entry, candidates);
        if (!heavier.equals(weights.none)) {
            weights.weigh(heavier, weights.none);
        }
        Allocation allocation = place(entry.nodeRequest, fitter, candidates, List.of());
        weights.forget();
        return allocation;
    }

    /** Places a node request now, on the first alternative that has room. */
    @Nullable
    public Allocation place(NodeRequest nodeRequest, Fitter fitter, NodeMask candidates, List<Victim> victims) {
        if (nodeRequest.isPlain) {
            return lightestFirst(nodeRequest.demand, fitter, candidates, victims);
        }
        for (NodeMask nodes : alternatives(nodeRequest, candidates)) {
            Fitter whole = withGroups(nodeRequest, fitter, nodes, (part, some, chosen) -> {
                Allocation allocation = part.place(some, victims);
                if (allocation != null) {
                    chosen.or(allocation.nodes());
                }
                return allocation != null;
            });
            Allocation allocation = whole == null ? null : lightestFirst(nodeRequest.demand, whole, nodes, victims);
            if (allocation != null) {
                return allocation;
            }
        }
        return null;
    }

    /** Will-run, which takes the earliest alternative, and does not wait for lighter nodes. */
    public long willRun(
            NodeRequest nodeRequest,
            Fitter fitter,
            NodeMask candidates,
            List<Victim> victims,
            long trialTime,
            long giveUpAfter,
            Estimate answer) {
        if (nodeRequest.isPlain) {
            return fitter.willRun(candidates, victims, trialTime, giveUpAfter, answer);
        }
        long earliest = Times.NEVER;
        Estimate trial = new Estimate(candidates.size());
        for (NodeMask nodes : alternatives(nodeRequest, candidates)) {
            Fitter whole = withGroups(nodeRequest, fitter, nodes, (part, some, chosen) -> {
                boolean found = part.willRun(some, victims, trialTime, Times.NEVER, trial) < Times.NEVER;
                chosen.or(trial.nodes());
                return found;
            });
            long time = whole == null ? Times.NEVER : whole.willRun(nodes, victims, trialTime, giveUpAfter, trial);
            if (time < earliest) {
                earliest = time;
                answer.nodes().copyFrom(trial.nodes());
                answer.charge(trial.cpus(), trial.memory());
            }
        }
        return earliest;
    }

    private static List<NodeMask> alternatives(NodeRequest nodeRequest, NodeMask candidates) {
        if (nodeRequest.constraint.alternatives().isEmpty()) {
            return List.of(candidates);
        }
        return nodeRequest.constraint.alternatives().stream()
                .map(nodes -> shared(nodes, candidates))
                .toList();
    }

    /** Picks the nodes for each counted feature, and returns a fitter that requires them; null if one has too few. */
    private @Nullable Fitter withGroups(
            NodeRequest nodeRequest, Fitter fitter, NodeMask candidates, GroupPicker picker) {
        if (nodeRequest.constraint.groups().isEmpty()) {
            return fitter;
        }
        Demand demand = nodeRequest.demand;
        NodeMask chosen = new NodeMask(candidates.size());
        for (Constraint.Group group : nodeRequest.constraint.groups()) {
            int missing = group.count() - (nodeRequest.constraint.disjoint() ? 0 : chosen.countShared(group.nodes()));
            NodeMask nodes = shared(group.nodes(), candidates);
            nodes.andNot(chosen);
            if (missing > 0 && !picker.pick(selector.prepare(part(demand, missing)), nodes, chosen)) {
                return null;
            }
        }
        demand.requiredNodes().forEach(chosen::add);
        int count = chosen.count();
        if (count > demand.maxNodes()) {
            return null;
        }
        return selector.prepare(demand.toBuilder()
                .requiredNodes(Arrays.stream(chosen.toArray()).boxed().toList())
                .minNodes(Math.max(count, demand.minNodes()))
                .wantedNodes(Math.max(count, demand.wantedNodes()))
                .switches(0)
                .build());
    }

    private static Demand part(Demand whole, int nodes) {
        return whole.toBuilder()
                .minNodes(nodes)
                .wantedNodes(nodes)
                .maxNodes(nodes)
                .openEnded(false)
                .tasks(0)
                .cpus(nodes * whole.minCpusPerNode())
                .gresPerJob(List.of())
                .requiredNodes(List.of())
                .switches(0)
                .build();
    }

    private @Nullable Allocation lightestFirst(
            Demand demand, Fitter fitter, NodeMask candidates, List<Victim> victims) {
        boolean sharesNodes = demand.jobsPerResource() > 1 || !(demand.exclusive() || selector.allocatesWholeNodes());
        List<NodeMask> sets = setsToTry(linesAlwaysJoin || sharesNodes);
        // Preemption is considered only once every set is included.
        int all = sets.size() > 1 && victims.isEmpty() ? candidates.count() : 0;
        int tried = 0;
        for (int i = 0; i < sets.size() - 1 && all > 0; i++) {
            attempt.copyFrom(sets.get(i));
            for (int node : demand.requiredNodes()) {
                attempt.add(node);
            }
            attempt.and(candidates);
            int count = attempt.count();
            if (count > tried && count < all && count >= demand.wantedNodes()) {
                tried = count;
                Allocation allocation = fitter.place(attempt, victims);
                if (allocation != null && allocation.size() >= demand.wantedNodes()) {
                    return allocation;
                }
            }
        }
        return fitter.place(candidates, victims);
    }

    private List<NodeMask> setsToTry(boolean linesJoin) {
        List<NodeMask> tiers = weights.tiers();
        if (tiers == null || selector.weighsNodes()) {
            return linesJoin ? byWeight : byLine;
        }
        List<NodeMask> sets = new ArrayList<>();
        for (NodeMask tier : tiers) {
            for (NodeMask lines : linesJoin ? List.of(tier) : byLine) {
                NodeMask set = shared(lines, tier);
                if (!sets.isEmpty()) {
                    set.or(sets.get(sets.size() - 1));
                }
                sets.add(set);
            }
        }
        return sets;
    }

    private static NodeMask shared(NodeMask first, NodeMask second) {
        NodeMask both = first.copy();
        both.and(second);
        return both;
    }
}
