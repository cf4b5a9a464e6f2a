package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Device;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The hardware, arranged for work on bitmap words. Nodes with equal hardware are of one <i>kind</i>. */
public final class Machine {
    private final int size;
    private final Node[] kinds;
    private final Map<String, GresSupply> supplies = new HashMap<>();

    private final SparseMask[] nodesByKind;
    private final SparseMask allNodes;

    final int words;
    final int mostCpusPerCore;
    final int[] kindOf;
    final int[] cores;
    final long[] memory;
    final int mostGresEntries;

    /** By kind, where its parts matter; and whether any do. */
    private final @Nullable FreeParts[] parts;

    public final boolean hasParts;

    final NodeMask everyNode;

    final KindRange[] kindRanges;

    /** For each word, those of {@link #kindRanges} that include it: one for each kind of node in it. */
    final KindRange[][] kindRangesByWord;

    Machine(Site site) {
        Cluster cluster = site.cluster();
        NodeMask cappedBySocket = new NodeMask(cluster.size());
        cluster.partitions().stream()
                .filter(partition -> cpusPerSocket(partition) < Integer.MAX_VALUE)
                .forEach(partition -> cappedBySocket.or(cluster.mask(partition.nodes())));
        size = cluster.size();
        everyNode = NodeMask.all(size);
        words = everyNode.words().length;
        kindOf = new int[size];
        cores = new int[size];
        memory = new long[size];
        Map<List<Object>, Integer> numbers = new HashMap<>();
        List<Node> examples = new ArrayList<>();
        int entries = 0;
        for (int index = 0; index < size; index++) {
            Node node = cluster.node(index);
            kindOf[index] =
                    numbers.computeIfAbsent(hardware(node, cappedBySocket.contains(index)), unseen -> examples.size());
            if (kindOf[index] == examples.size()) {
                examples.add(node);
            }
            cores[index] = node.cores() - node.specializedCores();
            memory[index] = node.usableMemory();
            entries = Math.max(entries, node.gres().size());
        }
        kinds = examples.toArray(new Node[0]);
        mostGresEntries = entries;
        parts = examples.stream()
                .map(node -> Parts.matterOn(node) || cappedBySocket.contains(cluster.indexOf(node.name()))
                        ? new FreeParts(new Parts(node), site)
                        : null)
                .toArray(FreeParts[]::new);
        hasParts = Arrays.stream(parts).anyMatch(Objects::nonNull);
        mostCpusPerCore = examples.stream()
                .mapToInt(node -> (node.cpus() + node.cores() - 1) / node.cores())
                .max()
                .orElse(1);
        allNodes = new SparseMask(everyNode);
        nodesByKind = IntStream.range(0, kinds.length).mapToObj(this::collect).toArray(SparseMask[]::new);

        kindRanges = KindRange.of(nodesByKind, words);
        kindRangesByWord = new KindRange[words][0];
        for (KindRange range : kindRanges) {
            for (int word = range.firstWord; word < range.endWord; word++) {
                kindRangesByWord[word] = Arrays.copyOf(kindRangesByWord[word], kindRangesByWord[word].length + 1);
                kindRangesByWord[word][kindRangesByWord[word].length - 1] = range;
            }
        }
    }

    /** The partition's MaxCPUsPerSocket. */
    public static int cpusPerSocket(Partition partition) {
        return partition.options().count("MaxCPUsPerSocket", Integer.MAX_VALUE);
    }

    /** Shows the parts of an idle node of a kind, if it has any. The answer is good until the next call. */
    @Nullable
    FreeParts idleParts(int kind) {
        FreeParts own = parts[kind];
        return own == null ? null : own.setIdle();
    }

    /** Whether any node has GRES that are near only one of its sockets. */
    public boolean bindsGres() {
        return hasParts
                && Arrays.stream(kinds)
                        .flatMap(node -> node.devices().stream())
                        .anyMatch(device -> device.socket() != Device.ANY_SOCKET);
    }

    private static List<Object> hardware(Node node, boolean cappedBySocket) {
        return List.of(
                node.cpus(),
                node.sockets(),
                node.cores(),
                node.specializedCores(),
                node.usableMemory(),
                node.gres(),
                node.unconsumedGres(),
                node.devices(),
                node.restrictedCoresPerGpu(),
                cappedBySocket);
    }

    private SparseMask collect(int kind) {
        return new SparseMask(NodeMask.of(
                size,
                IntStream.range(0, size).filter(node -> kindOf[node] == kind).toArray()));
    }

    public SparseMask nodesOf(int kind) {
        return nodesByKind[kind];
    }

    public SparseMask allNodes() {
        return allNodes;
    }

    /** The number of nodes. */
    public int size() {
        return size;
    }

    public int kindCount() {
        return kinds.length;
    }

    public int kindOf(int node) {
        return kindOf[node];
    }

    /** A node that stands for all of its kind. */
    public Node kind(int kind) {
        return kinds[kind];
    }

    /** The cores that jobs may use on a node. */
    public int cores(int node) {
        return cores[node];
    }

    GresSupply supplyOf(Gres request) {
        return supplies.computeIfAbsent(
                request.name() + ":" + request.type(), unseen -> new GresSupply(request, kinds));
    }
}
