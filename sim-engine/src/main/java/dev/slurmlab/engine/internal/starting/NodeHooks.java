package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.NodeFilter;
import dev.slurmlab.api.plugin.NodeOffer;
import dev.slurmlab.api.plugin.NodeScore;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.loading.Hooks;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts a site's node filters and node score between the engine and the selector. */
public final class NodeHooks {
    /** Will-run on some candidates. */
    @FunctionalInterface
    public interface WillRun {
        long on(NodeMask candidates, Estimate answer);
    }

    private final List<NodeFilter> filters;
    private final Optional<NodeScore> score;
    private final Cluster cluster;
    private final Clock clock;
    private final NodeTable nodeTable;

    /** Why the latest {@link #narrow} refused the first node that it did, as squeue shows it; or null. */
    private @Nullable String refusal;

    public NodeHooks(Hooks hooks, PluginContext context, Clock clock, NodeTable nodeTable) {
        filters = hooks.filters().stream().map(plugin -> plugin.create(context)).toList();
        score = hooks.score().map(plugin -> plugin.create(context));
        cluster = context.site().cluster();
        this.clock = clock;
        this.nodeTable = nodeTable;
    }

    public boolean filters() {
        return !filters.isEmpty();
    }

    boolean scores() {
        return score.isPresent();
    }

    public @Nullable String refusal() {
        return refusal;
    }

    /** Takes out of {@code nodes} those that are refused now, or else those that would be refused even when empty. */
    void narrow(Entry entry, NodeMask nodes, boolean whenEmpty) {
        refusal = null;
        for (int node = nodes.next(0); node >= 0 && filters(); node = nodes.next(node + 1)) {
            String why = refusal(entry, offer(node));
            if (why != null && whenEmpty && nodeTable.load.jobs(node) > 0) {
                why = refusal(
                        entry,
                        new Offer(
                                node,
                                cluster.node(node),
                                emptyAt(node),
                                List.of(),
                                cluster.node(node).cpus()));
            }
            if (why != null) {
                nodes.remove(node);
                refusal = refusal == null ? PendingReasons.NODE_FILTER + ", " + why : refusal;
            }
        }
    }

    private @Nullable String refusal(Entry entry, NodeOffer offer) {
        for (NodeFilter filter : filters) {
            String why = filter.refusal(entry, offer);
            if (why != null) {
                return why;
            }
        }
        return null;
    }

    private NodeOffer offer(int node) {
        return new Offer(node, cluster.node(node), clock.now(), nodeTable.jobsOn(node), nodeTable.load.freeCpus(node));
    }

    private long emptyAt(int node) {
        return Math.max(clock.now() + 1, offer(node).lastEnd());
    }

    /** The sooner of a start on the nodes that are accepted now, and one that also waits for refused nodes to empty. */
    public long willRun(Entry entry, NodeMask candidates, Estimate answer, WillRun selector) {
        NodeMask later = candidates.copy();
        narrow(entry, later, true);
        NodeMask accepted = later.copy();
        narrow(entry, accepted, false);
        long time = entry.demand().hasRequiredNodes(accepted) ? selector.on(accepted, answer) : Times.NEVER;
        if (time <= clock.now() || later.equals(accepted) || !entry.demand().hasRequiredNodes(later)) {
            return time;
        }
        Estimate other = new Estimate(candidates.size());
        long otherTime = selector.on(later, other);
        for (int node : other.nodes().toArray()) {
            otherTime = accepted.contains(node) ? otherTime : Math.max(otherTime, emptyAt(node));
        }
        if (otherTime < time) {
            answer.nodes().copyFrom(other.nodes());
            answer.charge(other.cpus(), other.memory());
        }
        return Math.min(time, otherTime);
    }

    /** Places on as few of the best-scored candidates as give the entry all the nodes that it would get on any. */
    @Nullable
    Allocation bestFirst(Entry entry, NodeMask candidates, Function<NodeMask, @Nullable Allocation> place) {
        Allocation best = place.apply(candidates);
        if (best == null) {
            return null;
        }
        int[] nodes = candidates.toArray();
        double[] scores = Arrays.stream(nodes)
                .mapToDouble(node -> score.orElseThrow().score(entry, offer(node)))
                .toArray();
        double[] levels = Arrays.stream(scores).sorted().distinct().toArray();
        int wanted = Math.min(best.size(), entry.demand().wantedNodes());
        int enough = 0;
        int tooFew = levels.length;
        while (tooFew - enough > 1) {
            int middle = (enough + tooFew) >>> 1;
            NodeMask some = new NodeMask(candidates.size());
            for (int i = 0; i < nodes.length; i++) {
                some.set(
                        nodes[i],
                        scores[i] >= levels[middle]
                                || entry.demand().requiredNodes().contains(nodes[i]));
            }
            Allocation allocation = some.count() < wanted ? null : place.apply(some);
            if (allocation != null && allocation.size() >= wanted) {
                best = allocation;
                enough = middle;
            } else {
                tooFew = middle;
            }
        }
        return best;
    }

    private record Offer(int index, Node node, long start, List<Job> jobs, int freeCpus) implements NodeOffer {}
}
