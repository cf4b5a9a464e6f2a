package dev.slurmlab.analysis.fit;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Partitions that share nodes, with how many of those were busy in each step of the history. */
final class NodePool {
    private static final int MOST_STEPS = 3000;
    private static final long LEAST_STEP = 10 * 60;

    /** Nodes that jobs or a known outage had for a time. Without names, {@code amount} says how many they would fill. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Taken(TimeSpan span, int[] nodes, double amount) {}

    private record Edge(long time, int sign, Taken taken) {}

    final NodeMask nodes;
    final List<String> partitions;
    final List<Observed> jobs;
    final long step;

    /** The nodes that were busy in the middle of each step, and the most that were at any moment of it. */
    final double[] busy;

    final double[] mostBusy;

    private final Cluster cluster;
    private final TimeSpan span;
    private final Tres total;
    private final boolean named;
    private final boolean tracksMemory;
    private final List<Taken> taken = new ArrayList<>();

    private NodePool(NodeMask nodes, Evidence evidence, List<NodeOutage> outages) {
        this.nodes = nodes;
        cluster = evidence.stated.cluster();
        span = evidence.folds.span();
        total = cluster.total(nodes);
        // Without RealMemory a node has 1 MB, which is no measure of it.
        tracksMemory = total.get(Tres.MEM) > total.get(Tres.NODE)
                && evidence.stated
                        .settings()
                        .text("SelectTypeParameters", "memory")
                        .toLowerCase(Locale.ROOT)
                        .contains("memory");
        partitions = cluster.partitions().stream()
                .filter(one -> cluster.mask(one.nodes()).intersects(nodes))
                .map(Partition::name)
                .toList();
        jobs = evidence.jobs.stream()
                .filter(job -> partitions.contains(job.partition()))
                .toList();
        List<int[]> places = jobs.stream().map(job -> indices(job.nodeNames())).toList();
        named = places.stream().allMatch(place -> place.length > 0);
        for (int i = 0; i < jobs.size(); i++) {
            Observed job = jobs.get(i);
            taken.add(new Taken(new TimeSpan(job.start(), job.end()), places.get(i), filled(job)));
        }
        for (NodeOutage outage : outages) {
            int[] place = indices(HostList.expandOrEmpty(outage.node()));
            taken.add(new Taken(outage.span(), place, place.length));
        }
        step = LEAST_STEP * (span.length() / MOST_STEPS / LEAST_STEP + 1);
        busy = new double[(int) (span.length() / step)];
        mostBusy = new double[busy.length];
        sweep();
    }

    /** @param outages the times in which the files already take nodes away */
    static List<NodePool> of(Evidence evidence, List<NodeOutage> outages) {
        Cluster cluster = evidence.stated.cluster();
        List<NodeMask> pools = new ArrayList<>();
        for (Partition partition : cluster.partitions()) {
            NodeMask joined = cluster.mask(partition.nodes()).copy();
            List<NodeMask> touching = pools.stream().filter(joined::intersects).toList();
            touching.forEach(joined::or);
            pools.removeAll(touching);
            pools.add(joined);
        }
        return pools.stream()
                .map(nodes -> new NodePool(nodes, evidence, outages))
                .filter(pool -> !pool.jobs.isEmpty())
                .toList();
    }

    long time(int index) {
        return span.start() + index * step;
    }

    /** The step that a moment lies in; it may be outside the history. */
    int stepAt(long time) {
        return (int) Math.max(-1, Math.min(busy.length, Math.floorDiv(time - span.start(), step)));
    }

    /** The idle nodes on which a job could have started. */
    int needs(Observed job) {
        return (int) Math.max(1, Math.max((double) job.nodes(), Math.ceil(filled(job) - 1e-9)));
    }

    /** Whether the job could have run on nearly any of the nodes. */
    boolean suitsAll(Observed job) {
        return job.plain()
                && cluster.partition(job.partition())
                        .filter(own -> own.nodes().size() >= 0.9 * nodes.count())
                        .isPresent()
                && (job.gpus() == 0 || total.get(Tres.GPU) >= nodes.count());
    }

    /** Those that jobs used least in a span; without names, the last. */
    NodeMask leastUsed(int count, TimeSpan during) {
        long[] seconds = new long[cluster.size()];
        taken.forEach(one -> Arrays.stream(one.nodes).forEach(node -> seconds[node] += one.span.shared(during)));
        return NodeMask.of(
                cluster.size(),
                Arrays.stream(nodes.toArray())
                        .boxed()
                        .sorted(Comparator.<Integer>comparingLong(node -> seconds[node])
                                .thenComparing(Comparator.reverseOrder()))
                        .limit(count)
                        .mapToInt(Integer::intValue)
                        .toArray());
    }

    private double filled(Observed job) {
        long memory = tracksMemory ? job.row().allocated().get(Tres.MEM) : 0;
        return (double) total.get(Tres.NODE)
                * Math.max(share(job.cpus(), Tres.CPU), Math.max(share(job.gpus(), Tres.GPU), share(memory, Tres.MEM)));
    }

    private double share(long amount, String tres) {
        return total.get(tres) == 0 ? 0 : (double) amount / (double) total.get(tres);
    }

    private int[] indices(List<String> names) {
        return names.stream()
                .mapToInt(cluster::indexOf)
                .filter(node -> node >= 0 && nodes.contains(node))
                .toArray();
    }

    private void sweep() {
        List<Edge> edges = new ArrayList<>();
        for (Taken one : taken) {
            if (one.span.length() > 0) {
                edges.add(new Edge(one.span.start(), 1, one));
                edges.add(new Edge(one.span.end(), -1, one));
            }
        }
        edges.sort(Comparator.comparingLong(Edge::time).thenComparingInt(Edge::sign));
        int[] holders = new int[cluster.size()];
        double level = 0;
        for (int i = 0; i + 1 < edges.size(); i++) {
            Edge edge = edges.get(i);
            level += named ? change(holders, edge) : edge.sign * edge.taken.amount;
            long until = edges.get(i + 1).time;
            for (int at = Math.max(0, stepAt(edge.time));
                    until > edge.time && at < busy.length && time(at) < until;
                    at++) {
                mostBusy[at] = Math.max(mostBusy[at], level);
                long middle = time(at) + step / 2;
                busy[at] = edge.time <= middle && middle < until ? level : busy[at];
            }
        }
    }

    private static int change(int[] holders, Edge edge) {
        int change = 0;
        for (int node : edge.taken.nodes) {
            change -= Integer.signum(holders[node]);
            holders[node] += edge.sign;
            change += Integer.signum(holders[node]);
        }
        return change;
    }
}
