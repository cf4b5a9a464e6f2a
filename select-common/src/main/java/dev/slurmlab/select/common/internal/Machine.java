package dev.slurmlab.select.common.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The hardware, arranged for work on bitmap words. Nodes with equal hardware are of one <i>kind</i>. */
public final class Machine {
    private final int size;
    private final Node[] kinds;
    private final Map<String, GresSupply> supplies = new HashMap<>();
    private final long[] weights;
    private final SparseMask[] weightClasses;

    private final SparseMask[] nodesByKind;
    private final SparseMask allNodes;

    final int words;
    final int mostCpusPerCore;
    final int[] kindOf;
    final int[] cores;
    final long[] memory;
    final int mostGresEntries;
    final NodeMask everyNode;

    /** The nodes whose weight differs from that of the node before. */
    final NodeMask weightChanges;

    final KindRange[] kindRanges;

    /** For each word, those of {@link #kindRanges} that include it: one for each kind of node in it. */
    final KindRange[][] kindRangesByWord;

    Machine(Cluster cluster) {
        size = cluster.size();
        everyNode = NodeMask.all(size);
        words = everyNode.words().length;
        kindOf = new int[size];
        cores = new int[size];
        memory = new long[size];
        weights = new long[size];
        weightChanges = new NodeMask(size);
        Map<List<Object>, Integer> numbers = new HashMap<>();
        List<Node> examples = new ArrayList<>();
        Map<Long, NodeMask> byWeight = new TreeMap<>();
        int entries = 0;
        for (int index = 0; index < size; index++) {
            Node node = cluster.node(index);
            kindOf[index] = numbers.computeIfAbsent(hardware(node), unseen -> examples.size());
            if (kindOf[index] == examples.size()) {
                examples.add(node);
            }
            cores[index] = node.cores() - node.specializedCores();
            memory[index] = node.usableMemory();
            weights[index] = node.weight();
            weightChanges.set(index, index > 0 && weights[index] != weights[index - 1]);
            byWeight.computeIfAbsent(node.weight(), unseen -> new NodeMask(size))
                    .add(index);
            entries = Math.max(entries, node.gres().size());
        }
        kinds = examples.toArray(new Node[0]);
        mostGresEntries = entries;
        mostCpusPerCore = examples.stream()
                .mapToInt(node -> (node.cpus() + node.cores() - 1) / node.cores())
                .max()
                .orElse(1);
        allNodes = new SparseMask(everyNode);
        nodesByKind = IntStream.range(0, kinds.length).mapToObj(this::collect).toArray(SparseMask[]::new);
        weightClasses = byWeight.values().stream().map(SparseMask::new).toArray(SparseMask[]::new);

        kindRanges = KindRange.of(nodesByKind, words);
        kindRangesByWord = new KindRange[words][0];
        for (KindRange range : kindRanges) {
            for (int word = range.firstWord; word < range.endWord; word++) {
                kindRangesByWord[word] = Arrays.copyOf(kindRangesByWord[word], kindRangesByWord[word].length + 1);
                kindRangesByWord[word][kindRangesByWord[word].length - 1] = range;
            }
        }
    }

    private static List<Object> hardware(Node node) {
        return List.of(
                node.cpus(),
                node.sockets(),
                node.cores(),
                node.specializedCores(),
                node.usableMemory(),
                node.gres(),
                node.unconsumedGres());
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

    long weight(int node) {
        return weights[node];
    }

    public int weightClassCount() {
        return weightClasses.length;
    }

    /** The nodes of one weight, counting from the lightest. */
    public SparseMask weightClass(int rank) {
        return weightClasses[rank];
    }

    GresSupply supplyOf(Gres request) {
        return supplies.computeIfAbsent(
                request.name() + ":" + request.type(), unseen -> new GresSupply(request, kinds));
    }
}
