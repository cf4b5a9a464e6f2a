package dev.slurmlab.inspect.client;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.inspect.moment.NodeView;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * One row of sinfo: nodes that are alike in all that the row shows. There are none if a filter left a partition empty.
 *
 * @param position that of the partition in slurm.conf
 */
record NodeGroup(Partition partition, int position, List<NodeView> nodes) {
    static final Comparator<NodeGroup> BY_FIRST_NODE =
            Comparator.comparing(group -> group.common(node -> node.node().name()), HostList.NATURAL_ORDER);

    String hostList() {
        return HostList.compress(nodes.stream()
                .map(node -> node.node().name())
                .sorted(HostList.NATURAL_ORDER)
                .toList());
    }

    /** What the nodes have in common. */
    String common(Function<NodeView, String> text) {
        return nodes.isEmpty() ? "n/a" : text.apply(nodes.get(0));
    }

    long least(ToLongFunction<NodeView> value) {
        return nodes.stream().mapToLong(value).min().orElse(0);
    }

    /** The least value, with {@code +} if some node has more. */
    String range(ToLongFunction<Node> value) {
        long least = least(view -> value.applyAsLong(view.node()));
        return least + (count(view -> value.applyAsLong(view.node()) > least) > 0 ? "+" : "");
    }

    int size() {
        return nodes.size();
    }

    long sum(ToLongFunction<NodeView> value) {
        return nodes.stream().mapToLong(value).sum();
    }

    long count(Predicate<NodeView> test) {
        return nodes.stream().filter(test).count();
    }
}
