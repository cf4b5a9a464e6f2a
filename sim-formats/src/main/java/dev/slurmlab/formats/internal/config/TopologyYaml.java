package dev.slurmlab.formats.internal.config;

import com.google.common.collect.Lists;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Turns topology.yaml into the lines that topology.conf would have for each of its topologies, and writes it. */
final class TopologyYaml {
    private static final String LAYOUT = "write it as Slurm's manual of topology.yaml shows, indented by blanks";

    private final String file;
    private final Warnings warnings;

    private TopologyYaml(String file, Warnings warnings) {
        this.file = file;
        this.warnings = warnings;
    }

    /** The default one first. */
    static List<TopologyFiles.Source> read(TextFile file, Warnings warnings) {
        TopologyYaml yaml = new TopologyYaml(file.name(), warnings);
        try {
            return yaml.topologies(new Compose(LoadSettings.builder().build())
                    .composeString(file.text())
                    .orElse(null));
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(0);
            throw new InputException(new Location(file.name(), line), "this is not YAML: " + e.getProblem(), LAYOUT);
        } catch (YamlEngineException | StackOverflowError e) {
            throw new InputException(file.location(), "this is not YAML, or is too large or too deeply nested", LAYOUT);
        }
    }

    private List<TopologyFiles.Source> topologies(@Nullable Node root) {
        List<TopologyFiles.Source> all = new ArrayList<>();
        Set<String> names = new HashSet<>();
        boolean hasDefault = false;
        for (Node item : items(root)) {
            Map<String, Node> keys =
                    keys(item, "topology", "cluster_default", "flat", "tree", "block", "ring", "torus3d");
            Setting name = required(item, keys, "topology", "topology");
            if (!names.add(name.value())) {
                throw name.invalid("is defined twice", "give each topology a name of its own");
            }
            ConfigLimits.check(names.size(), ConfigLimits.ATTRIBUTES_PER_LINE, "topologies", name.location());
            boolean isDefault = !hasDefault
                    && text(keys, "cluster_default", "cluster_default")
                            .map(Setting::asBoolean)
                            .orElse(false);
            hasDefault |= isDefault;
            all.add(isDefault ? 0 : all.size(), topology(name, keys));
        }
        return all;
    }

    private TopologyFiles.Source topology(Setting name, Map<String, Node> keys) {
        boolean flat = text(keys, "flat", "flat").map(Setting::asBoolean).orElse(false);
        List<String> kinds = Stream.of("tree", "block", "ring", "torus3d")
                .filter(keys::containsKey)
                .toList();
        if (kinds.size() + (flat ? 1 : 0) != 1) {
            throw name.invalid("needs exactly one of flat, tree and block", LAYOUT);
        }
        List<ConfLine> lines = new ArrayList<>();
        if (keys.containsKey("tree")) {
            for (Node item : items(keys(keys.get("tree"), "switches").get("switches"))) {
                Map<String, Node> each = keys(item, "switch", "children", "nodes");
                lines.add(new ConfLine(
                        required(item, each, "switch", "SwitchName"),
                        Stream.concat(
                                        text(each, "children", "Switches").stream(),
                                        text(each, "nodes", "Nodes").stream())
                                .toList()));
            }
        } else if (keys.containsKey("block")) {
            Map<String, Node> block = keys(keys.get("block"), "block_sizes", "blocks");
            for (Node item : items(block.get("blocks"))) {
                Map<String, Node> each = keys(item, "block", "nodes");
                lines.add(new ConfLine(
                        required(item, each, "block", "BlockName"),
                        text(each, "nodes", "Nodes").stream().toList()));
            }
            text(block, "block_sizes", "BlockSizes").ifPresent(sizes -> lines.add(new ConfLine(sizes, List.of())));
        } else {
            kinds.forEach(kind -> warnings.warn(
                    name.location(),
                    "a " + kind + " is not modelled: under " + name.value()
                            + ", nodes are chosen as if there were no topology"));
            return new TopologyFiles.Source(name.value(), "", lines);
        }
        if (lines.isEmpty()) {
            throw name.invalid("has no switches or blocks", "list them, or write flat: true");
        }
        return new TopologyFiles.Source(name.value(), "topology/" + kinds.get(0), lines);
    }

    private List<Node> items(@Nullable Node node) {
        if (node != null && !(node instanceof SequenceNode)) {
            throw new InputException(at(node), "a list is expected here", "begin each item with a dash");
        }
        return node instanceof SequenceNode list ? list.getValue() : List.of();
    }

    private Map<String, Node> keys(Node node, String... known) {
        if (!(node instanceof MappingNode mapping)) {
            throw new InputException(at(node), "keys such as " + known[0] + " are expected here", LAYOUT);
        }
        Map<String, Node> keys = new HashMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            String key = scalar(pair.getKeyNode());
            if (!List.of(known).contains(key)) {
                throw new InputException(
                        at(pair.getKeyNode()),
                        "unknown key " + Excerpts.quote(key),
                        Spelling.advice(key, List.of(known)));
            }
            if (keys.put(key, pair.getValueNode()) != null) {
                throw new InputException(at(pair.getKeyNode()), key + " is given twice", "begin each item with a dash");
            }
        }
        return keys;
    }

    private Setting required(Node item, Map<String, Node> keys, String key, String as) {
        return text(keys, key, as)
                .orElseThrow(() ->
                        new InputException(at(item), "this item has no " + key, "add its name, as " + key + ": NAME"));
    }

    /** A value, or a list of them joined by commas, under the key that topology.conf has for it. */
    private Optional<Setting> text(Map<String, Node> keys, String key, String as) {
        return Optional.ofNullable(keys.get(key))
                .map(node -> new Setting(
                        as,
                        node instanceof SequenceNode list
                                ? list.getValue().stream().map(this::scalar).collect(Collectors.joining(","))
                                : scalar(node),
                        at(node)))
                .filter(setting -> !setting.value().matches("|null|~"));
    }

    private String scalar(Node node) {
        if (node instanceof ScalarNode scalar) {
            ConfLine.requireText(scalar.getValue(), at(node));
            return scalar.getValue();
        }
        throw new InputException(at(node), "a single value is expected here", LAYOUT);
    }

    private Location at(Node node) {
        return new Location(
                file, node.getStartMark().map(mark -> mark.getLine() + 1).orElse(0));
    }

    /** JSON is YAML too. Without a default, the first topology is that. */
    static String write(List<Topology> topologies) {
        return topologies.stream()
                .map(topology ->
                        "- " + Json.compact(shape(topology, Json.object().put("topology", topology.name()))) + "\n")
                .collect(Collectors.joining());
    }

    private static Json shape(Topology topology, Json json) {
        if (topology instanceof Topology.Tree tree && !tree.switches().isEmpty()) {
            return json.put(
                    "tree",
                    Json.object()
                            .put(
                                    "switches",
                                    Lists.transform(
                                            tree.switches(),
                                            each -> Json.object()
                                                    .put("switch", each.name())
                                                    .put("nodes", HostList.compress(each.nodes()))
                                                    .put("children", HostList.compress(each.switches())))));
        }
        if (topology instanceof Topology.Blocks blocks
                && blocks.blocks().stream().anyMatch(each -> !each.nodes().isEmpty())) {
            return json.put(
                    "block",
                    Json.object()
                            .put("block_sizes", blocks.sizes())
                            .put(
                                    "blocks",
                                    Lists.transform(
                                            blocks.blocks(),
                                            each -> Json.object()
                                                    .put("block", each.name())
                                                    .put("nodes", HostList.compress(each.nodes())))));
        }
        return json.put("flat", true);
    }
}
