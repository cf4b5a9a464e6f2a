package dev.slurmlab.analysis.variant;

import com.google.common.base.Strings;
import com.google.common.base.Verify;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Adds and removes nodes, keeping partitions and topologies in step. */
final class Hardware {
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d{0,9})");

    private Hardware() {}

    /** Adds copies of a node, numbered on from its name, to its partitions and its switch or block. */
    static Cluster add(Cluster cluster, String model, int count) {
        Node original = cluster.node(cluster.mask(List.of(model)).next(0));
        List<Node> nodes = new ArrayList<>(cluster.nodes());
        if (original.state() == Node.State.FUTURE && count > 0) {
            // The model of a kind that is yet to come is the first of them.
            nodes.set(
                    cluster.indexOf(model),
                    original.toBuilder().state(Node.State.UP).reason("").build());
            return add(rebuild(cluster, nodes, members -> members), model, count - 1);
        }
        List<String> names = freeNames(cluster, model, count);
        names.forEach(name -> nodes.add(original.toBuilder().name(name).build()));
        return rebuild(
                cluster,
                nodes,
                members -> members.contains(model)
                        ? Stream.concat(members.stream(), names.stream())
                                .sorted(HostList.NATURAL_ORDER)
                                .toList()
                        : members);
    }

    static Cluster remove(Cluster cluster, String hostList) {
        NodeMask gone = cluster.mask(HostList.expand(hostList));
        if (gone.count() == cluster.size()) {
            throw new InputException("no node would be left", "remove fewer");
        }
        Predicate<String> stays = name -> cluster.indexOf(name) < 0 || !gone.contains(cluster.indexOf(name));
        return rebuild(
                cluster,
                cluster.nodes().stream().filter(node -> stays.test(node.name())).toList(),
                members -> members.stream().filter(stays).toList());
    }

    private static List<String> freeNames(Cluster cluster, String model, int count) {
        Matcher parts = NUMBERED.matcher(model);
        Verify.verify(parts.matches());
        String digits = parts.group(2);
        return LongStream.iterate(digits.isEmpty() ? 1 : Long.parseLong(digits), number -> number + 1)
                .mapToObj(number -> parts.group(1) + Strings.padStart(Long.toString(number), digits.length(), '0'))
                .filter(name -> cluster.indexOf(name) < 0)
                .limit(count)
                .toList();
    }

    private static Cluster rebuild(Cluster cluster, List<Node> nodes, UnaryOperator<List<String>> members) {
        List<Partition> partitions = cluster.partitions().stream()
                .map(partition -> partition.toBuilder()
                        .nodes(members.apply(partition.nodes()))
                        .build())
                .toList();
        return Cluster.of(
                nodes,
                partitions,
                cluster.topologies().stream()
                        .map(each -> each.withMembers(members))
                        .toList());
    }
}
