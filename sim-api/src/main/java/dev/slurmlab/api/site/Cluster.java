package dev.slurmlab.api.site;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machine. A node is known everywhere by its index here, which follows Slurm's natural order of names. */
public final class Cluster {
    private final List<Node> nodes;
    private final List<Partition> partitions;
    private final List<Topology> topologies;
    private final Map<String, BlockMap> blockMaps = new HashMap<>();
    private final Map<String, Integer> indices = new HashMap<>();
    private volatile @Nullable HostRanges ranges;

    /** Sorts the nodes. {@code switches} is empty unless topology/tree is in force. */
    public Cluster(List<Node> nodes, List<Partition> partitions, List<Switch> switches) {
        this(switches.isEmpty() ? List.of() : List.of(new Topology.Tree("", switches)), nodes.stream(), partitions);
    }

    private Cluster(List<Topology> topologies, Stream<Node> nodes, List<Partition> partitions) {
        this.nodes = nodes.sorted(Comparator.comparing(Node::name, HostList.NATURAL_ORDER))
                .toList();
        this.partitions = List.copyOf(partitions);
        this.topologies = List.copyOf(topologies);
        for (Node node : this.nodes) {
            if (indices.put(node.name(), indices.size()) != null) {
                throw new InputException("node " + node.name() + " is defined twice", "remove one definition");
            }
        }
        for (Topology topology : topologies) {
            if (topology instanceof Topology.Blocks blocks) {
                blockMaps.put(topology.name(), new BlockMap(blocks, this));
            }
        }
    }

    /** A machine with any topologies, the default one first. */
    public static Cluster of(List<Node> nodes, List<Partition> partitions, List<Topology> topologies) {
        return new Cluster(topologies, nodes.stream(), partitions);
    }

    public Cluster withPartitions(List<Partition> others) {
        return of(nodes, others, topologies);
    }

    public List<Node> nodes() {
        return nodes;
    }

    public Node node(int index) {
        return nodes.get(index);
    }

    /** The number of nodes. */
    public int size() {
        return nodes.size();
    }

    /** The index of a node, or -1 if there is none of that name. */
    public int indexOf(String name) {
        return indices.getOrDefault(name, -1);
    }

    public List<Partition> partitions() {
        return partitions;
    }

    public Optional<Partition> partition(String name) {
        return partitions.stream()
                .filter(partition -> partition.name().equals(name))
                .findFirst();
    }

    /** The switches of the default topology, if that is a tree. */
    public List<Switch> switches() {
        return !topologies.isEmpty() && topologies.get(0) instanceof Topology.Tree tree ? tree.switches() : List.of();
    }

    /** The default one first; empty if the site has none. */
    public List<Topology> topologies() {
        return topologies;
    }

    /** The one that the partition names, or else the default. Throws {@link InputException} if it names none. */
    public Topology topology(Partition partition) {
        return partition
                .options()
                .get("Topology")
                .map(named -> topologies.stream()
                        .filter(topology -> topology.name().equals(named.value()))
                        .findFirst()
                        .orElseThrow(() -> named.invalid(
                                "is not a topology of this cluster", "name one that topology.yaml defines")))
                .orElse(topologies.isEmpty() ? Topology.NONE : topologies.get(0));
    }

    /** The blocks of a partition's topology, if it has any. */
    public Optional<BlockMap> blocks(Partition partition) {
        return blockMaps.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(blockMaps.get(topology(partition).name()));
    }

    /** A new mask of the named nodes. Throws {@link InputException} if one does not exist. */
    public NodeMask mask(Collection<String> names) {
        NodeMask mask = new NodeMask(size());
        for (String name : names) {
            int index = indexOf(name);
            if (index < 0) {
                throw new InputException("there is no node " + name, "name nodes that slurm.conf defines");
            }
            mask.add(index);
        }
        return mask;
    }

    /** Writes nodes as a host list. */
    public String hostList(NodeMask mask) {
        HostRanges writer = ranges;
        if (writer == null) {
            // Most commands never need it. Two threads may each make one, which does no harm.
            writer = new HostRanges(nodes.stream().map(Node::name).toList());
            ranges = writer;
        }
        return writer.write(mask);
    }

    /** The CPUs, memory, node count and GRES, typed and untyped, of some nodes. */
    public Tres total(NodeMask mask) {
        Map<String, Long> sums = new TreeMap<>(Map.of(Tres.CPU, 0L, Tres.MEM, 0L, Tres.NODE, (long) mask.count()));
        for (int index : mask.toArray()) {
            Node node = nodes.get(index);
            sums.merge(Tres.CPU, (long) node.usableCpus(), Long::sum);
            sums.merge(Tres.MEM, node.memory(), Long::sum);
            for (Gres gres : node.gres()) {
                sums.merge("gres/" + gres.name(), gres.count(), Long::sum);
                if (!gres.type().isEmpty()) {
                    sums.merge("gres/" + gres.name() + ":" + gres.type(), gres.count(), Long::sum);
                }
            }
        }
        Tres total = Tres.NONE;
        for (Map.Entry<String, Long> sum : sums.entrySet()) {
            total = total.with(sum.getKey().toLowerCase(Locale.ROOT), sum.getValue());
        }
        return total;
    }

    /** The nodes in sets that an order ties, from its least to its greatest. The masks are the caller's own. */
    public List<NodeMask> groups(Comparator<Node> order) {
        Map<Node, NodeMask> groups = new TreeMap<>(order);
        for (int node = 0; node < size(); node++) {
            groups.computeIfAbsent(node(node), unseen -> new NodeMask(size())).add(node);
        }
        return List.copyOf(groups.values());
    }

    /** The resources of the whole machine, without the nodes that are yet to come. */
    public Tres total() {
        return installed(NodeMask.all(size()));
    }

    /** As {@link #total(NodeMask)}, without the nodes whose state is FUTURE. */
    public Tres installed(NodeMask mask) {
        NodeMask present = mask.copy();
        for (int index : mask.toArray()) {
            present.set(index, nodes.get(index).state() != Node.State.FUTURE);
        }
        return total(present);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cluster cluster
                && nodes.equals(cluster.nodes)
                && partitions.equals(cluster.partitions)
                && topologies.equals(cluster.topologies);
    }

    @Override
    public int hashCode() {
        return Objects.hash(nodes, partitions, topologies);
    }

    @Override
    public String toString() {
        return "Cluster" + List.of(nodes, partitions, topologies);
    }
}
