package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Reads the blocks of a topology from the lines of topology.conf. */
final class BlockLines {
    private static final int MOST_DOUBLINGS = 15;
    private static final int DEFAULT_SIZES = 5;

    private final Map<String, Topology.Block> blocks = new LinkedHashMap<>();
    private final Map<String, String> blockOfNode = new HashMap<>();
    private final List<Setting> sizeLists = new ArrayList<>();

    private BlockLines() {}

    static Topology read(String name, List<ConfLine> lines, NodeDefinitions nodes, Hosts hosts) {
        BlockLines conf = new BlockLines();
        for (ConfLine line : lines) {
            Settings.of(line.all()).get("BlockSizes").ifPresent(conf.sizeLists::add);
            if (line.is("BlockName")) {
                conf.define(line, nodes, hosts);
            } else if (!line.is("BlockSizes")) {
                throw line.head()
                        .invalid(
                                "does not define a block",
                                "under topology/block, start each line with BlockName or BlockSizes");
            }
        }
        int first = conf.blocks.values().stream()
                .mapToInt(block -> block.nodes().size())
                .filter(size -> size > 0)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        lines.get(0).location(),
                        "no block has any node",
                        "add a line such as BlockName=b1 Nodes=n[01-18]"));
        return new Topology.Blocks(name, List.copyOf(conf.blocks.values()), conf.sizes(first));
    }

    private void define(ConfLine line, NodeDefinitions nodes, Hosts hosts) {
        String name = line.head().value();
        if (name.isEmpty() || blocks.containsKey(name)) {
            throw line.head()
                    .invalid(name.isEmpty() ? "has no name" : "is defined twice", "give each block a name of its own");
        }
        for (Setting attribute : line.rest()) {
            if (!attribute.key().matches("(?i)Nodes|BlockSizes")) {
                throw attribute.invalid("is not an attribute of a block", "write BlockName=NAME Nodes=LIST");
            }
        }
        ConfigLimits.check(blocks.size() + 1, ConfigLimits.PARTITIONS, "blocks", line.location());
        List<String> members = line.attributes()
                .get("Nodes")
                .map(list -> nodes.known(hosts.expand(list), list))
                .orElse(List.of());
        for (String node : members) {
            String other = blockOfNode.put(node, name);
            if (other != null && !other.equals(name)) {
                throw line.head()
                        .invalid("has node " + node + ", which is also in " + other, "list each node in one block");
            }
        }
        blocks.put(name, new Topology.Block(name, members.stream().distinct().toList()));
    }

    private List<Integer> sizes(int firstBlock) {
        if (sizeLists.isEmpty()) {
            return IntStream.range(0, DEFAULT_SIZES)
                    .mapToObj(doublings -> firstBlock << doublings)
                    .toList();
        }
        SortedSet<Integer> sizes = new TreeSet<>();
        for (Setting list : sizeLists) {
            for (String item : list.value().split(",", -1)) {
                int size = (int) Attributes.valued(list, item.strip()).asLong(1, Integer.MAX_VALUE);
                int base = sizes.isEmpty() ? size : sizes.first();
                if (size % base != 0 || Integer.bitCount(size / base) != 1 || size / base > 1 << MOST_DOUBLINGS) {
                    throw list.invalid(
                            "has a size that is not the first one times a power of two",
                            "write sizes such as " + base + "," + 2L * base + "," + 8L * base);
                }
                sizes.add(size);
            }
        }
        return List.copyOf(sizes);
    }
}
