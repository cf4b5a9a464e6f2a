package dev.slurmlab.api.site;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * How nodes are joined, which decides how a job's nodes are chosen. The name is that in topology.yaml, and is empty for
 * the one topology of topology.conf.
 */
public sealed interface Topology {
    Topology NONE = new Flat("");

    String name();

    /** The same shape with other nodes in each leaf switch or block. Switches that are left empty go. */
    Topology withMembers(UnaryOperator<List<String>> members);

    /** Every node is as near as any other. */
    record Flat(String name) implements Topology {
        @Override
        public Topology withMembers(UnaryOperator<List<String>> members) {
            return this;
        }
    }

    /** topology/tree: jobs prefer few switches. */
    record Tree(String name, List<Switch> switches) implements Topology {
        public Tree {
            switches = List.copyOf(switches);
        }

        @Override
        public Topology withMembers(UnaryOperator<List<String>> members) {
            return new Tree(
                    name,
                    withoutEmpty(switches.stream()
                            .map(each -> new Switch(each.name(), members.apply(each.nodes()), each.switches()))
                            .toList()));
        }

        private static List<Switch> withoutEmpty(List<Switch> switches) {
            Set<String> empty = switches.stream()
                    .filter(each -> each.nodes().isEmpty() && each.switches().isEmpty())
                    .map(Switch::name)
                    .collect(Collectors.toSet());
            return empty.isEmpty()
                    ? switches
                    : withoutEmpty(switches.stream()
                            .filter(each -> !empty.contains(each.name()))
                            .map(each -> new Switch(
                                    each.name(),
                                    each.nodes(),
                                    each.switches().stream()
                                            .filter(child -> !empty.contains(child))
                                            .toList()))
                            .toList());
        }
    }

    /**
     * topology/block: a job must lie in as few blocks as its size allows.
     *
     * @param blocks the base blocks, in written order
     * @param sizes BlockSizes, ascending: the planning size, and that times powers of two
     */
    record Blocks(String name, List<Block> blocks, List<Integer> sizes) implements Topology {
        public Blocks {
            blocks = List.copyOf(blocks);
            sizes = List.copyOf(sizes);
        }

        @Override
        public Topology withMembers(UnaryOperator<List<String>> members) {
            return new Blocks(
                    name,
                    blocks.stream()
                            .map(block -> new Block(block.name(), members.apply(block.nodes())))
                            .toList(),
                    sizes);
        }
    }

    /** A base block. */
    record Block(String name, List<String> nodes) {
        public Block {
            nodes = List.copyOf(nodes);
        }
    }
}
