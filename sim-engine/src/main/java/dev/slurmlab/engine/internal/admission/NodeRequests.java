package dev.slurmlab.engine.internal.admission;

import com.google.common.collect.Lists;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Constraint;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.terms.Misfit;
import dev.slurmlab.engine.internal.terms.NodeRequest;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link NodeRequest} of a request in a partition, and remembers the recent ones. */
public final class NodeRequests {
    private static final int REMEMBERED = 8192;

    /** What a node must have to be of any use. */
    private record Filter(
            PartitionPolicy policy,
            String constraint,
            String excluded,
            int cpus,
            long memory,
            long tmpDisk,
            int sockets,
            int cores,
            int threads) {
        // A list is quicker to hash than a record, until the optimising compiler has run.
        List<Object> key() {
            return List.of(policy, constraint, excluded, cpus, memory, tmpDisk, sockets, cores, threads);
        }
    }

    /** Nodes that differ only in name. */
    private record Kind(Node sample, NodeMask nodes) {}

    private record Answered(
            JobRequest request,
            String expression,
            PartitionPolicy policy,
            int leastNodes,
            int mostNodes,
            NodeRequest answer) {}

    private @Nullable Answered latest;

    private final Cluster cluster;
    private final NodeSelector selector;
    private final Placer placer;
    private final boolean ofHistory;
    private final boolean tracksMemory;

    private final Set<String> gresNames = new HashSet<>();
    private final Collection<Kind> kinds;
    private final Map<String, Constraint> constraints = recent();

    private final Function<String, Constraint> parser;
    private final Map<List<Object>, NodeMask> masks = recent();
    private final Map<List<Object>, NodeRequest> requests = recent();

    public NodeRequests(Site site, NodeSelector selector, Placer placer, boolean ofHistory) {
        this.ofHistory = ofHistory;
        this.selector = selector;
        this.placer = placer;
        cluster = site.cluster();
        Map<String, NodeMask> features = Constraint.features(cluster);
        parser = text -> Constraint.parse(text, features, site.cluster().size());
        String parameters = site.settings().text("SelectTypeParameters", "");
        tracksMemory = parameters.isEmpty()
                ? !selector.allocatesWholeNodes()
                : parameters.toLowerCase(Locale.ROOT).contains("memory");
        site.settings().get("GresTypes").ifPresent(types -> gresNames.addAll(types.asList()));
        Map<Node, Kind> byHardware = new LinkedHashMap<>();
        for (int index = 0; index < cluster.size(); index++) {
            Node node = cluster.node(index);
            Node hardware = node.toBuilder().name("").group(0).build();
            byHardware
                    .computeIfAbsent(hardware, key -> new Kind(node, new NodeMask(cluster.size())))
                    .nodes
                    .add(index);
        }
        kinds = byHardware.values();
        for (Kind kind : kinds) {

            kind.sample.gres().forEach(gres -> gresNames.add(gres.name()));
            kind.sample.unconsumedGres().forEach(gres -> gresNames.add(gres.name()));
        }
    }

    private static <K, V> Map<K, V> recent() {
        return new LinkedHashMap<>(64, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > REMEMBERED;
            }
        };
    }

    /** Refuses GRES that the cluster does not know, or that its selector cannot count. */
    void checkGres(JobRequest request) {
        boolean gpuOptions = request.cpusPerGpu() > 0
                || request.memoryPerGpu() > 0
                || request.tasksPerGpu() > 0
                || !request.gresPerJob().isEmpty()
                || !request.gresPerTask().isEmpty()
                || !request.gresPerSocket().isEmpty();
        if (gpuOptions && !selector.supportsGpuOptions()) {
            throw new Refused("Requested GRES option unsupported by configured SelectType plugin");
        }
        checkNames(request.gresPerNode());
        checkNames(request.gresPerJob());
        checkNames(request.gresPerTask());
        checkNames(request.gresPerSocket());
    }

    private void checkNames(List<Gres> list) {
        for (int i = 0; i < list.size(); i++) {
            if (!gresNames.contains(list.get(i).name())) {
                throw new Refused(Refused.GRES);
            }
        }
    }

    @SuppressWarnings(
            "ReferenceEquality") // The jobs of a burst share their request, and comparing others would cost too much.
    NodeRequest of(JobRequest request, String expression, PartitionPolicy policy, int leastNodes, int mostNodes) {
        Answered last = latest;
        if (last == null
                || last.request != request
                || last.policy != policy
                || last.leastNodes != leastNodes
                || last.mostNodes != mostNodes
                || !last.expression.equals(expression)) {
            last = new Answered(
                    request,
                    expression,
                    policy,
                    leastNodes,
                    mostNodes,
                    lookUp(request, expression, policy, leastNodes, mostNodes));
            latest = last;
        }
        return last.answer;
    }

    private NodeRequest lookUp(
            JobRequest request, String expression, PartitionPolicy policy, int leastNodes, int mostNodes) {
        Constraint constraint = constraint(expression);
        List<Integer> required = requiredNodes(request);
        int least = Math.max(leastNodes, Math.max(required.size(), constraint.leastNodes()));
        Demand demand =
                Demands.of(request, policy, selector.supportsGpuOptions(), ofHistory, required, least, mostNodes);
        long memory = Math.max(demand.memoryPerNode(), tracksMemory ? demand.memoryPerCpu() : 0);
        Filter filter = new Filter(
                policy,
                expression,
                request.excludeList(),
                demand.minFreeCpus(),
                memory,
                request.tmpDisk(),
                request.socketsPerNode(),
                request.coresPerSocket(),
                request.threadsPerCore());
        List<Demand> sizes = request.nodeCounts().isEmpty() ? List.of() : sizes(request, policy, demand);
        List<Object> key = List.of(demand, filter.key(), sizes);
        NodeRequest nodeRequest = requests.get(key);
        if (nodeRequest == null) {
            nodeRequest = make(demand, sizes, filter, constraint);
            requests.put(key, nodeRequest);
        }
        return nodeRequest;
    }

    /** A demand for each number of nodes that the job lists, the preferred one first. */
    private List<Demand> sizes(JobRequest request, PartitionPolicy policy, Demand range) {
        List<Demand> sizes = request.nodeCounts().stream()
                .filter(count -> count >= range.minNodes() && count <= range.maxNodes())
                .map(count -> Demands.of(
                        request.toBuilder().minNodes(count).maxNodes(count).build(),
                        policy,
                        selector.supportsGpuOptions(),
                        ofHistory,
                        range.requiredNodes(),
                        count,
                        count))
                .toList();
        if (sizes.isEmpty()) {
            throw new Refused(Refused.NODE_COUNT);
        }
        return request.has(JobRequest.Flag.USE_MIN_NODES) ? sizes : Lists.reverse(sizes);
    }

    private Fitter fitter(Demand demand, List<Demand> sizes) {
        return sizes.isEmpty()
                ? selector.prepare(demand)
                : new SizeListFitter(sizes.stream()
                        .map(size -> selector.prepare(
                                size.toBuilder().switches(demand.switches()).build()))
                        .toList());
    }

    public Constraint constraint(String expression) {
        try {
            return constraints.computeIfAbsent(expression, parser);
        } catch (InputException e) {
            throw new Refused(Refused.FEATURE, e.problem().equals(Constraint.MALFORMED) ? "" : e.problem());
        }
    }

    private NodeRequest make(Demand demand, List<Demand> sizes, Filter filter, Constraint constraint) {
        NodeMask possible = masks.computeIfAbsent(
                filter.key(), key -> possibleNodes(filter, constraint).readOnly());
        NodeRequest nodeRequest = new NodeRequest(
                demand, possible, constraint, asked -> fitter(asked, sizes), requested(demand, filter.policy));
        if (!placer.canEverRun(nodeRequest, possible)) {
            nodeRequest.impossible = Misfit.refused(Refused.NODE_CONFIG, shortage(filter));
        }
        return nodeRequest;
    }

    private List<Integer> requiredNodes(JobRequest request) {
        if (request.nodeList().isEmpty()) {
            return List.of();
        }
        int[] nodes = named(request.nodeList()).toArray();
        boolean fillsGaps = request.has(JobRequest.Flag.CONTIGUOUS) && nodes.length > 0;
        return (fillsGaps ? IntStream.rangeClosed(nodes[0], nodes[nodes.length - 1]) : Arrays.stream(nodes))
                .boxed()
                .toList();
    }

    private NodeMask named(String hostList) {
        try {
            return cluster.mask(HostList.expand(hostList));
        } catch (InputException e) {
            throw new Refused("Invalid node name specified", e.problem());
        }
    }

    private NodeMask possibleNodes(Filter filter, Constraint constraint) {
        NodeMask possible = new NodeMask(cluster.size());
        for (Kind kind : kinds) {
            Node node = kind.sample;
            if (node.usableCpus() >= filter.cpus
                    && node.usableMemory() >= filter.memory
                    && node.tmpDisk() >= filter.tmpDisk
                    && node.sockets() >= filter.sockets
                    && node.coresPerSocket() >= filter.cores
                    && node.threadsPerCore() >= filter.threads) {
                possible.or(kind.nodes);
            }
        }
        possible.and(filter.policy.nodes);
        possible.and(constraint.nodes());
        possible.andNot(named(filter.excluded));
        return possible;
    }

    /** The line with which sbatch explains that no node of the partition is large enough. */
    private String shortage(Filter filter) {
        List<Node> nodes = kinds.stream()
                .filter(kind -> kind.nodes.intersects(filter.policy.nodes))
                .map(Kind::sample)
                .toList();
        if (nodes.stream().allMatch(node -> node.usableCpus() < filter.cpus)) {
            return "CPU count per node can not be satisfied";
        }
        return nodes.stream().allMatch(node -> node.usableMemory() < filter.memory)
                ? "Memory specification can not be satisfied"
                : "";
    }

    private Tres requested(Demand demand, PartitionPolicy policy) {
        Tres gres = Demands.gres(demand, demand.minNodes());
        long cpus = Math.max(demand.cpus(), gres.get(Tres.GPU) * demand.cpusPerGpu());
        long perNode = demand.memoryPerNode();
        if (perNode == Demand.ALL_MEMORY) {
            perNode = policy.nodes.isEmpty()
                    ? 0
                    : cluster.node(policy.nodes.next(0)).usableMemory();
        }
        long memory =
                perNode * demand.minNodes() + demand.memoryPerCpu() * cpus + demand.memoryPerGpu() * gres.get(Tres.GPU);
        return policy.billing.billed(
                gres.with(Tres.CPU, cpus).with(Tres.MEM, memory).with(Tres.NODE, demand.minNodes()));
    }
}
