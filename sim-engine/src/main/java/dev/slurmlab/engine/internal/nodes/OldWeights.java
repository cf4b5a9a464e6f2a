package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import java.util.List;
import java.util.stream.Stream;

/**
 * What will-run sees in older releases: the weights that the last job to be tried left on the nodes. A node limit made
 * some heavier, and a request for GPUs put those that have them first. What will-run itself leaves lasts for its cycle.
 */
public final class OldWeights {
    private final boolean matter;

    private final Cluster cluster;
    private final NodeWeights weights;
    private final NodeMask heavier;
    private final NodeMask first;

    /** Those that come first in the cycle at hand. */
    private final NodeMask firstInCycle;

    // As the scheduler last saw them, or heard of them.
    private final NodeMask heavierSeen;
    private final NodeMask firstSeen;

    private final NodeMask reached;
    private long shifts;

    /** False until some job has had a node limit or GPUs. Most sites then pay nothing for this. */
    private boolean inUse;

    public OldWeights(Site site, NodeWeights weights, boolean selectorWeighs) {
        this.weights = weights;
        cluster = site.cluster();
        matter = selectorWeighs && site.release().has(Release.Behaviour.WILL_RUN_SEES_OLD_WEIGHTS);
        heavier = weights.none.copy();
        first = weights.none.copy();
        firstInCycle = weights.none.copy();
        heavierSeen = weights.none.copy();
        firstSeen = weights.none.copy();
        reached = weights.none.copy();
    }

    /** Slurm's {@code select_nodes} has looked at an entry's nodes among {@code allowed}. */
    public void tried(Entry entry, NodeMask allowed) {
        if (!inUse(entry)) {
            return;
        }
        reached.copyFrom(entry.nodeRequest.possible);
        reached.and(allowed);
        replace(heavier, weights.uncounted(entry, reached));
        replace(first, gpuNodes(entry.nodeRequest));
        replace(firstInCycle, first);
        shifts++;
    }

    /** Whether this entry, or any before it, leaves weights behind. */
    public boolean inUse(Entry entry) {
        inUse = inUse
                || (matter
                        && (!entry.rules.nodeCounters.isEmpty()
                                || !gpuNodes(entry.nodeRequest).equals(weights.none)));
        return inUse;
    }

    private void replace(NodeMask nodes, NodeMask others) {
        long[] words = nodes.words();
        for (int word = 0; word < words.length; word++) {
            words[word] ^= (words[word] ^ others.words()[word]) & reached.words()[word];
        }
    }

    public void cycleBegins() {
        if (inUse) {
            firstInCycle.copyFrom(first);
            noteSeen();
        }
    }

    private void noteSeen() {
        heavierSeen.copyFrom(heavier);
        firstSeen.copyFrom(first);
    }

    /** Weighs the nodes for will-run, until {@link #forget}. */
    public void weigh(Entry entry) {
        if (!inUse(entry)) {
            return;
        }
        NodeMask own = gpuNodes(entry.nodeRequest);
        if (!firstInCycle.containsAll(own)) {
            firstInCycle.or(own);
            shifts++;
        }
        // A job with GPUs ranks the nodes by those anew.
        NodeMask possible = entry.nodeRequest.possible;
        boolean ranked =
                own.equals(weights.none) && firstInCycle.intersects(possible) && !firstInCycle.containsAll(possible);
        if (ranked || heavier.intersects(possible)) {
            weights.weigh(heavier, ranked ? firstInCycle : weights.none);
        }
    }

    public void forget() {
        weights.forget();
    }

    /** Rises whenever will-run may weigh differently within a cycle. */
    public long shifts() {
        return shifts;
    }

    /** Whether a cycle would begin with other weights than the scheduler expects. */
    public boolean haveChanged() {
        if (!inUse || (heavier.equals(heavierSeen) && first.equals(firstSeen))) {
            return false;
        }
        noteSeen();
        return true;
    }

    private NodeMask gpuNodes(NodeRequest request) {
        if (request.gpuNodes == null) {
            Demand demand = request.demand;
            List<Gres> wanted = Stream.of(
                            demand.gresPerNode(), demand.gresPerJob(), demand.gresPerTask(), demand.gresPerSocket())
                    .flatMap(List::stream)
                    .filter(gres -> gres.name().equalsIgnoreCase("gpu"))
                    .toList();
            NodeMask nodes = wanted.isEmpty() ? weights.none : request.possible.copy();
            for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
                nodes.set(
                        node,
                        cluster.node(node).gres().stream()
                                .anyMatch(gres -> wanted.stream().anyMatch(gres::serves)));
            }
            request.gpuNodes = nodes;
        }
        return request.gpuNodes;
    }
}
