package dev.slurmlab.analysis.generate;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Constraint;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The nodes that suit one kind of job.
 *
 * @param cpusPerNode the commonest size among them
 * @param wholeNodes how many have at least that size
 */
record Pool(Partition partition, NodeMask nodes, int cpusPerNode, int wholeNodes) {
    /** What a job needs of each node. Empty text and 0 ask for nothing; an empty partition is the default one. */
    record Need(String partition, String constraint, String gpuType, long gpus, long memory) {}

    static Pool of(Cluster cluster, Need need) {
        Partition partition = partition(cluster, need.partition());
        NodeMask featured = Constraint.parse(need.constraint(), Constraint.features(cluster), cluster.size())
                .nodes();
        List<Node> nodes = partition.nodes().stream()
                .filter(name -> featured.contains(cluster.indexOf(name)))
                .map(name -> cluster.node(cluster.indexOf(name)))
                .filter(node -> suits(node, need))
                .toList();
        if (nodes.isEmpty()) {
            throw new InputException(
                    "no working node of partition " + partition.name() + " has " + describe(need),
                    "ask for less, or name another Partition");
        }
        Map<Integer, Long> sizes =
                nodes.stream().collect(Collectors.groupingBy(Node::usableCpus, TreeMap::new, Collectors.counting()));
        int commonest =
                Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
        return new Pool(partition, cluster.mask(nodes.stream().map(Node::name).toList()), commonest, (int)
                nodes.stream().filter(node -> node.usableCpus() >= commonest).count());
    }

    /** The named partition; for no name, the default one, or else the largest. */
    static Partition partition(Cluster cluster, String name) {
        Optional<Partition> found = name.isEmpty()
                ? cluster.partitions().stream()
                        .max(Comparator.comparing(Partition::isDefault)
                                .thenComparing(partition -> partition.state() == Partition.State.UP)
                                .thenComparing(partition -> partition.nodes().size()))
                : cluster.partition(name);
        return found.orElseThrow(() -> new InputException(
                "there is no partition " + name, "define it in slurm.conf, or name one that is there"));
    }

    static boolean works(Node node) {
        return node.state() == Node.State.UP || node.state() == Node.State.CLOUD;
    }

    private static boolean suits(Node node, Need need) {
        List<Gres> ofType = node.gres().stream()
                .filter(gres -> need.gpuType().isEmpty() || gres.type().equals(need.gpuType()))
                .toList();
        return works(node) && node.usableMemory() >= need.memory() && Gres.gpus(ofType) >= need.gpus();
    }

    private static String describe(Need need) {
        StringJoiner parts = new StringJoiner(" and ").setEmptyValue("any CPU");
        if (!need.constraint().isEmpty()) {
            parts.add("the features " + need.constraint());
        }
        if (need.gpus() > 0) {
            parts.add(new Gres("gpu", need.gpuType(), need.gpus()).toString());
        }
        if (need.memory() > 0) {
            parts.add(need.memory() + " MB");
        }
        return parts.toString();
    }
}
