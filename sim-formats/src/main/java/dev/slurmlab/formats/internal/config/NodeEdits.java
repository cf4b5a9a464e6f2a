package dev.slurmlab.formats.internal.config;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.settings.Support;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Changes, adds or removes nodes for {@code --set}. */
final class NodeEdits {
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d{0,9})");

    private final Cluster cluster;
    private final Warnings warnings;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final List<Partition> partitions;
    private final List<Topology> topologies;
    private int nextGroup;

    private NodeEdits(Cluster cluster, Warnings warnings) {
        this.cluster = cluster;
        this.warnings = warnings;
        cluster.nodes().forEach(node -> nodes.put(node.name(), node));
        partitions = new ArrayList<>(cluster.partitions());
        topologies = new ArrayList<>(cluster.topologies());
        nextGroup = cluster.nodes().stream().mapToInt(Node::group).max().orElse(-1) + 1;
    }

    static Cluster apply(Cluster cluster, Overrides.Edit edit, Warnings warnings) {
        NodeEdits edits = new NodeEdits(cluster, warnings);
        Setting list = new Setting(Catalogue.NODE, edit.name(), Overrides.WHERE);
        Attributes changes = NodeRecords.present(edit.changes());
        Optional<Setting> count = changes.take("Count");
        boolean remove = changes.take("Remove").map(Setting::asBoolean).orElse(false);
        Optional<Setting> joined = changes.take("Partitions");
        List<String> names =
                edit.defines() ? edits.define(list, changes.take("Like")) : namesOf(existing(cluster, list));
        try {
            edits.change(names, changes.all());
        } catch (InputException e) {
            // The setting at fault may be one that the node had, which has no place of its own.
            throw e.at(Overrides.WHERE);
        }
        joined.ifPresent(setting -> edits.moveTo(setting, names));
        count.ifPresent(setting -> edits.resize(names, (int) setting.asLong(0, ConfigLimits.NODES)));
        if (remove) {
            edits.remove(names);
        }
        ConfigLimits.check(edits.nodes.size(), ConfigLimits.NODES, "nodes", Overrides.WHERE);
        if (edits.nodes.isEmpty()) {
            throw new InputException(Overrides.WHERE, "no node would be left", "keep at least one");
        }
        return Cluster.of(List.copyOf(edits.nodes.values()), edits.partitions, edits.topologies);
    }

    /** The nodes of a host list, or all for ALL and DEFAULT. */
    static List<Node> existing(Cluster cluster, Setting list) {
        if (list.value().equalsIgnoreCase("ALL") || list.value().equalsIgnoreCase("DEFAULT")) {
            return cluster.nodes();
        }
        List<String> names = list.parse(HostList::expand);
        List<String> missing =
                names.stream().filter(name -> cluster.indexOf(name) < 0).toList();
        if (!missing.isEmpty()) {
            throw new InputException(
                    list.location(),
                    "there is no node " + Hosts.brief(missing),
                    "name some of " + Hosts.brief(namesOf(cluster.nodes()))
                            + "; to add nodes, write 'NodeName=NAMES Like=NODE'");
        }
        return names.stream()
                .distinct()
                .map(name -> cluster.node(cluster.indexOf(name)))
                .toList();
    }

    private static List<String> namesOf(List<Node> nodes) {
        return nodes.stream().map(Node::name).toList();
    }

    private List<String> define(Setting list, Optional<Setting> like) {
        List<String> names =
                NodeDefinitions.newNames(list, new Hosts()).stream().distinct().toList();
        List<String> added =
                names.stream().filter(name -> !nodes.containsKey(name)).toList();
        Optional<Node> model =
                like.flatMap(setting -> existing(cluster, setting).stream().findFirst());
        if (model.isPresent()) {
            copy(model.get().toBuilder().group(nextGroup++).build(), added);
        } else {
            int group = nextGroup++;
            added.forEach(
                    name -> nodes.put(name, Node.builder(name).group(group).build()));
            join(partition -> partition.nodes().size() == cluster.size(), added);
            if (!topologies.isEmpty() && !added.isEmpty()) {
                warnings.warn(
                        Overrides.WHERE,
                        Hosts.brief(added) + " are on no switch and in no block; Like=NODE puts them beside that node");
            }
        }
        return names;
    }

    /** Adds healthy copies of a node to its partitions and its switch or block. */
    private void copy(Node model, List<String> names) {
        Node.State state = model.state() == Node.State.CLOUD ? Node.State.CLOUD : Node.State.UP;
        names.forEach(name -> nodes.put(
                name, model.toBuilder().name(name).state(state).reason("").build()));
        join(partition -> partition.nodes().contains(model.name()), names);
        topologies.replaceAll(topology -> topology.withMembers(
                members -> members.contains(model.name()) ? Overrides.adjusted(members, "+", names) : members));
    }

    private void join(Predicate<Partition> joins, List<String> names) {
        partitions.replaceAll(partition -> joins.test(partition) ? adjusted(partition, "+", names) : partition);
    }

    private static Partition adjusted(Partition partition, String sign, List<String> names) {
        return partition.toBuilder()
                .nodes(Overrides.adjusted(partition.nodes(), sign, names))
                .build();
    }

    private void moveTo(Setting list, List<String> names) {
        List<String> wanted = list.asList();
        List<String> known = partitions.stream().map(Partition::name).toList();
        for (String name : wanted) {
            if (!known.contains(name)) {
                throw new InputException(
                        list.location(), "there is no partition " + name, Spelling.advice(name, known));
            }
        }
        partitions.replaceAll(partition -> adjusted(partition, wanted.contains(partition.name()) ? "+" : "-", names));
    }

    private void remove(List<String> names) {
        names.forEach(nodes::remove);
        partitions.replaceAll(partition -> adjusted(partition, "-", names));
        topologies.replaceAll(topology -> topology.withMembers(members -> Overrides.adjusted(members, "-", names)));
    }

    /** Drops the last of the nodes, or copies the last under the next free numbers. */
    private void resize(List<String> names, int count) {
        if (count <= names.size() || names.isEmpty()) {
            remove(names.subList(Math.min(count, names.size()), names.size()));
            return;
        }
        String last = names.get(names.size() - 1);
        Matcher parts = NUMBERED.matcher(last);
        String digits = parts.matches() ? parts.group(2) : "";
        String stem = last.substring(0, last.length() - digits.length());
        List<String> added = new ArrayList<>();
        for (long number = digits.isEmpty() ? 2 : Long.parseLong(digits) + 1;
                names.size() + added.size() < count;
                number++) {
            String name = stem + com.google.common.base.Strings.padStart(Long.toString(number), digits.length(), '0');
            if (!nodes.containsKey(name)) {
                added.add(name);
            }
        }
        copy(requireNonNull(nodes.get(last)), added);
    }

    private void change(List<String> names, List<Setting> changes) {
        if (changes.isEmpty()) {
            return;
        }
        changes.forEach(NodeEdits::requireAttribute);
        Set<String> chosen = new HashSet<>(names);
        Set<Integer> splitGroups = nodes.values().stream()
                .filter(node -> !chosen.contains(node.name()))
                .map(Node::group)
                .collect(Collectors.toSet());
        Map<Node, Node> results = new HashMap<>();
        for (String name : names) {
            Node before = requireNonNull(nodes.get(name)).toBuilder().name("").build();
            Node after = results.computeIfAbsent(
                    before,
                    old -> changed(old, changes).toBuilder()
                            .group(splitGroups.contains(old.group()) ? nextGroup++ : old.group())
                            .build());
            nodes.put(name, after.toBuilder().name(name).build());
        }
    }

    private static void requireAttribute(Setting change) {
        String key = Overrides.bareKey(change);
        Optional<Catalogue.Entry> entry = Catalogue.find(Catalogue.NODE, key);
        if (entry.isEmpty()) {
            throw new InputException(
                    change.location(),
                    "unknown node attribute '" + key + "'",
                    Spelling.advice(key, Catalogue.names(Catalogue.NODE)));
        }
        if (key.equals("Topology")) {
            throw change.invalid("cannot be set here", "move the node in topology.yaml, or write this in slurm.conf");
        }
        if (entry.get().support() == Support.NOT_MODELLED) {
            throw new InputException(
                    change.location(), key + " is not modelled: " + entry.get().note(), "leave it out");
        }
    }

    private Node changed(Node old, List<Setting> changes) {
        Attributes line = new Attributes(NodeRecords.toSettings(old));
        Settings given = Settings.of(changes);
        if (Stream.of("Sockets", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore")
                .anyMatch(given::has)) {
            line.remove("CPUs");
            if (given.has("CPUs")) {
                line.remove("Sockets");
            }
        } else {
            given.get("CPUs").ifPresent(cpus -> fitCores(line, old, cpus.asLong(1, ConfigLimits.CPUS_PER_NODE)));
        }
        changes.forEach(change -> line.replace(Overrides.resolved(change, line)));
        return NodeRecords.toNode(line.toSettings(), warnings);
    }

    /** Slurm would undo a CPU count that does not suit the layout, so the layout follows the count. */
    private static void fitCores(Attributes line, Node old, long cpus) {
        long perCoreOfEachSocket = (long) old.sockets() * old.cpusPerCore();
        if (cpus == (long) old.sockets() * old.coresPerSocket() * old.threadsPerCore()) {
            return;
        }
        if (cpus % perCoreOfEachSocket == 0 && old.cpus() > 1) {
            line.put(Attributes.of("CoresPerSocket", cpus / perCoreOfEachSocket));
        } else {
            List.of("Sockets", "CoresPerSocket", "ThreadsPerCore").forEach(line::remove);
        }
    }
}
