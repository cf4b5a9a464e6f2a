package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.settings.Slips;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The nodes that NodeName and DownNodes lines define, and the sets that NodeSet lines make of them. */
final class NodeDefinitions {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, List<String>> sets = new HashMap<>();
    private final Map<Settings, Node> models = new HashMap<>();
    private final Map<Setting, List<String>> places = new LinkedHashMap<>();
    private final Set<String> reported = new HashSet<>();
    private final Attributes defaults = new Attributes(List.of());
    private final Hosts hosts;
    private final Warnings warnings;
    private List<String> allNames = List.of();
    private int nextGroup;

    NodeDefinitions(Hosts hosts, Warnings warnings) {
        this.hosts = hosts;
        this.warnings = warnings;
    }

    void define(ConfLine line) {
        List<Setting> own = NodeRecords.present(line.rest()).all();
        own.forEach(this::reportIfNotModelled);
        if (line.head().value().equalsIgnoreCase("DEFAULT")) {
            own.forEach(defaults::put);
            return;
        }
        Attributes merged = new Attributes(defaults.all());
        own.forEach(merged::put);
        int group = (int) merged.toSettings().number("Group", nextGroup, 0, Integer.MAX_VALUE / 2);
        nextGroup = group + 1;
        Node.Builder model = models.computeIfAbsent(merged.toSettings(), this::toModel).toBuilder()
                .group(group);
        List<String> names = newNames(line.head(), hosts);
        merged.get("Topology")
                .ifPresent(place ->
                        places.computeIfAbsent(place, key -> new ArrayList<>()).addAll(names));
        for (String name : names) {
            if (nodes.put(name, model.name(name).build()) != null) {
                throw new InputException(
                        line.location(), "node " + name + " is defined twice", "remove one definition");
            }
            ConfigLimits.check(nodes.size(), ConfigLimits.NODES, "nodes", line.location());
        }
    }

    /** Each {@code Topology} attribute, with the nodes that have it. */
    Map<Setting, List<String>> places() {
        return places;
    }

    private Node toModel(Settings attributes) {
        Stream.of("Features", "Gres", "CpuSpecList")
                .flatMap(key -> attributes.get(key).stream())
                .forEach(this::countList);
        return NodeRecords.toNode(attributes, warnings);
    }

    /** A DEFAULT line can repeat a long list on every later line, so lists draw on the budget of names too. */
    void countList(Setting list) {
        hosts.count(list.value().length() / 2, list.location());
    }

    static List<String> newNames(Setting list, Hosts hosts) {
        List<String> names = hosts.expand(list);
        if (names.isEmpty()
                || names.stream().anyMatch(name -> name.equalsIgnoreCase("ALL") || name.equalsIgnoreCase("DEFAULT"))) {
            throw list.invalid("does not name nodes", "write names such as n[01-04]; ALL and DEFAULT are reserved");
        }
        return names;
    }

    private void reportIfNotModelled(Setting attribute) {
        Optional<Catalogue.Entry> entry = Catalogue.find(Catalogue.NODE, attribute.key());
        Support support = entry.map(Catalogue.Entry::support).orElse(Support.UNKNOWN);
        if ((support == Support.UNKNOWN || support == Support.NOT_MODELLED) && reported.add(attribute.key())) {
            ConfigLimits.check(reported.size(), ConfigLimits.KEYS, "different keys", attribute.location());
            if (entry.isEmpty()) {
                Slips.refuse(
                        Catalogue.NODE, attribute, Spelling.advice(attribute.key(), Catalogue.names(Catalogue.NODE)));
            }
            String note = entry.map(known -> "is not modelled: " + known.note())
                    .orElseGet(() -> "is unknown and ignored; "
                            + Spelling.advice(attribute.key(), Catalogue.names(Catalogue.NODE)));
            warnings.warn(attribute.location(), "the node attribute " + attribute.key() + " " + note);
        }
    }

    void markDown(ConfLine line) {
        Node.State state =
                line.attributes().get("State").map(NodeRecords::state).orElse(Node.State.DOWN);
        String reason = line.attributes().text("Reason", "");
        for (String name : known(hosts.expand(line.head()), line.head())) {
            update(name, node -> node.toBuilder().state(state).reason(reason).build());
        }
    }

    void defineSet(ConfLine line) {
        Set<String> members = new LinkedHashSet<>();
        for (Setting attribute : line.rest()) {
            switch (Spelling.fold(attribute.key())) {
                case "nodes" -> members.addAll(known(resolve(attribute), attribute));
                case "feature" -> members.addAll(withFeature(attribute));
                default -> throw attribute.invalid("is not an attribute of a NodeSet", "use Nodes or Feature");
            }
        }
        sets.put(line.head().value(), List.copyOf(members));
    }

    private List<String> withFeature(Setting feature) {
        hosts.count(nodes.size() / 16, feature.location());
        List<String> names = nodes.values().stream()
                .filter(node -> node.features().contains(feature.value()))
                .map(Node::name)
                .toList();
        hosts.count(names.size(), feature.location());
        return names;
    }

    /** The names that a list of nodes, node sets and ALL stands for, whether or not they are defined. */
    List<String> resolve(Setting list) {
        if (list.value().equalsIgnoreCase("ALL")) {
            hosts.count(nodes.size() / 16, list.location());
            if (allNames.size() != nodes.size()) {
                allNames = List.copyOf(
                        nodes.keySet().stream().sorted(HostList.NATURAL_ORDER).toList());
            }
            return allNames;
        }
        Set<String> names = new LinkedHashSet<>();
        for (String name : hosts.expand(list)) {
            List<String> set = name.equalsIgnoreCase("ALL") ? resolve(Attributes.valued(list, name)) : sets.get(name);
            if (set == null) {
                // The node's own string is shared, so that many large partitions stay small.
                names.add(find(name).map(Node::name).orElse(name));
            } else {
                hosts.count(set.size(), list.location());
                names.addAll(set);
            }
        }
        return List.copyOf(names);
    }

    /** Leaves out, with a warning, the names that no node has. */
    List<String> known(List<String> names, Setting list) {
        List<String> missing = missing(names);
        if (missing.isEmpty()) {
            return names;
        }
        warnings.warn(
                list.location(), list.key() + " names undefined nodes, which are left out: " + Hosts.brief(missing));
        return names.stream().filter(nodes::containsKey).toList();
    }

    List<String> missing(List<String> names) {
        return names.equals(allNames)
                ? List.of()
                : names.stream().filter(name -> !nodes.containsKey(name)).toList();
    }

    Optional<Node> find(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    void update(String name, UnaryOperator<Node> change) {
        nodes.computeIfPresent(name, (key, node) -> change.apply(node));
    }

    List<Node> all() {
        return List.copyOf(nodes.values());
    }
}
