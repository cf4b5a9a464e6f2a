package dev.slurmlab.formats.internal.config;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Switch;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the switches of a tree from the lines of topology.conf. */
final class TreeLines {
    private static final int MAX_LEVELS = 32;

    private final Map<String, Switch> switches = new LinkedHashMap<>();
    private final Map<String, Location> places = new HashMap<>();
    private final Map<String, Integer> levels = new HashMap<>();

    private TreeLines() {}

    static List<Switch> read(List<ConfLine> lines, NodeDefinitions nodes, Hosts hosts, Warnings warnings) {
        TreeLines conf = new TreeLines();
        Set<String> missing = new LinkedHashSet<>();
        for (ConfLine line : lines) {
            Switch read = conf.define(line, hosts);
            missing.addAll(nodes.missing(read.nodes()));
            ConfigLimits.check(missing.size(), ConfigLimits.NODES, "nodes", line.location());
            List<String> present = read.nodes().stream()
                    .flatMap(name -> nodes.find(name).stream())
                    .map(Node::name)
                    .toList();
            conf.switches.put(read.name(), new Switch(read.name(), present, read.switches()));
        }
        conf.switches.keySet().forEach(name -> conf.level(name, 0));
        if (!missing.isEmpty()) {
            warnings.warn(
                    Location.of(lines.get(0).location().source()),
                    missing.size() + " nodes on switches are not defined, and are left out: " + Hosts.brief(missing));
        }
        return List.copyOf(conf.switches.values());
    }

    private Switch define(ConfLine line, Hosts hosts) {
        Settings attributes = line.attributes();
        if (!line.is("SwitchName") || line.head().value().isEmpty()) {
            throw line.head()
                    .invalid("does not define a switch", "under topology/tree, start each line with SwitchName");
        }
        // scontrol shows a Level, and the nodes under every switch.
        if (attributes.has("Nodes") == attributes.has("Switches") && !attributes.has("Level")) {
            throw line.head()
                    .invalid(
                            "needs exactly one of Nodes and Switches",
                            "give a leaf Nodes, and any other switch Switches");
        }
        String name = line.head().value();
        if (places.put(name, line.location()) != null) {
            throw line.head().invalid("is defined twice", "remove one definition");
        }
        List<String> children = attributes.get("Switches").map(hosts::expand).orElse(List.of());
        ConfigLimits.check(children.size(), ConfigLimits.PARTITIONS, "switches under a switch", line.location());
        List<String> nodes =
                children.isEmpty() ? attributes.get("Nodes").map(hosts::expand).orElse(List.of()) : List.of();
        return new Switch(name, nodes, children);
    }

    /** Checks that what lies under a switch exists and does not lead back to it. */
    private int level(String name, int depth) {
        Integer known = levels.get(name);
        if (known != null) {
            return known;
        }
        Location where = requireNonNull(places.get(name));
        int level = 0;
        for (String child : requireNonNull(switches.get(name)).switches()) {
            if (!switches.containsKey(child)) {
                throw new InputException(where, "switch " + child + " is not defined", "add a SwitchName line for it");
            }
            level = Math.max(level, 1 + (depth < MAX_LEVELS ? level(child, depth + 1) : MAX_LEVELS));
            if (level > MAX_LEVELS) {
                throw new InputException(
                        where,
                        "switch " + name + " is in a loop, or in a tree of over " + MAX_LEVELS + " levels",
                        "list only lower switches in Switches");
            }
        }
        levels.put(name, level);
        return level;
    }
}
