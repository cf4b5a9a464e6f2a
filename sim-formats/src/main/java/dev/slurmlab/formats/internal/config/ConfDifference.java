package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.formats.settings.Catalogue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What slurm.conf and the files beside it must come to say, for one site to become another. */
record ConfDifference(Site present, Site wanted) {
    /** The global keys of slurm.conf that differ, with their new values; empty for one that goes. */
    Map<String, String> globals() {
        Map<String, String> changed = new LinkedHashMap<>();
        Stream.concat(wanted.settings().all().stream(), present.settings().all().stream())
                .map(Setting::key)
                .filter(key -> Catalogue.find(Catalogue.SIM_CONF, key).isEmpty()
                        && !items(present, key).equals(items(wanted, key)))
                .forEach(key -> changed.put(key, wanted.settings().text(key, "")));
        return changed;
    }

    static Set<String> items(Site site, String key) {
        return site.settings()
                .get(key)
                .map(setting ->
                        Catalogue.hasOptions(key) ? new LinkedHashSet<>(setting.asList()) : Set.of(setting.value()))
                .orElse(Set.of());
    }

    List<String> addedNodes() {
        return missing(wanted.cluster(), present.cluster());
    }

    List<String> removedNodes() {
        return missing(present.cluster(), wanted.cluster());
    }

    private static List<String> missing(Cluster from, Cluster in) {
        return from.nodes().stream()
                .map(Node::name)
                .filter(name -> in.indexOf(name) < 0)
                .toList();
    }

    /** The nodes of both sites that differ, by the attributes that they need. */
    Map<Map<String, String>, List<String>> changedNodes() {
        Map<Map<String, String>, List<String>> changed = new LinkedHashMap<>();
        Map<List<Node>, Map<String, String>> known = new HashMap<>();
        for (Node node : wanted.cluster().nodes()) {
            int index = present.cluster().indexOf(node.name());
            Map<String, String> attributes = index < 0
                    ? Map.of()
                    : known.computeIfAbsent(
                            List.of(model(present.cluster().node(index)), model(node)),
                            pair -> attributes(withWeight(pair.get(0)), withWeight(pair.get(1))));
            if (!attributes.isEmpty()) {
                changed.computeIfAbsent(attributes, absent -> new ArrayList<>()).add(node.name());
            }
        }
        return changed;
    }

    static Node model(Node node) {
        return node.toBuilder().name("").group(0).build();
    }

    private static List<Setting> withWeight(Node node) {
        return Settings.of(NodeRecords.toSettings(node))
                .with("Weight", Long.toString(node.weight()))
                .all();
    }

    /** The attributes that a partition needs, its nodes among them. */
    Map<String, String> attributes(Partition partition) {
        Partition old = present.cluster()
                .partition(partition.name())
                .orElseGet(() -> Partition.builder("").build());
        Map<String, String> changed = new LinkedHashMap<>();
        if (!Set.copyOf(old.nodes()).equals(Set.copyOf(partition.nodes()))) {
            changed.put("Nodes", HostList.compress(partition.nodes()));
        }
        changed.putAll(attributes(all(old), all(partition)));
        return changed;
    }

    private static List<Setting> all(Partition partition) {
        return Stream.concat(PartitionRecords.fields(partition).stream(), partition.options().all().stream())
                .toList();
    }

    private static Map<String, String> attributes(List<Setting> before, List<Setting> after) {
        Settings old = Settings.of(before);
        Settings next = Settings.of(after);
        Map<String, String> changed = new LinkedHashMap<>();
        Stream.concat(after.stream(), before.stream())
                .map(Setting::key)
                .filter(key -> !old.text(key, "").equals(next.text(key, "")))
                .forEach(key -> changed.put(key, next.text(key, "")));
        return changed;
    }

    List<String> removedPartitions() {
        return present.cluster().partitions().stream()
                .map(Partition::name)
                .filter(name -> wanted.cluster().partition(name).isEmpty())
                .toList();
    }

    /** Every difference, as an instruction. */
    List<String> inWords() {
        List<String> words = new ArrayList<>();
        globals()
                .forEach((key, value) ->
                        words.add(value.isEmpty() ? "remove " + key : "set " + ConfLine.word(key, value)));
        addedNodes().stream()
                .collect(Collectors.groupingBy(
                        name -> model(wanted.cluster().node(wanted.cluster().indexOf(name))),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((model, names) -> words.add("add " + nodeLine(model, names)));
        if (!removedNodes().isEmpty()) {
            words.add("remove the nodes " + HostList.compress(removedNodes()));
        }
        changedNodes()
                .forEach((attributes, names) ->
                        words.add("set NodeName=" + HostList.compress(names) + " " + words(attributes)));
        wanted.cluster().partitions().stream()
                .filter(partition -> !attributes(partition).isEmpty())
                .forEach(partition ->
                        words.add("set PartitionName=" + partition.name() + " " + words(attributes(partition))));
        removedPartitions().forEach(name -> words.add("remove the partition " + name));
        if (!sorted(present).equals(sorted(wanted))) {
            words.add("bring the topology into line with the nodes");
        }
        return words;
    }

    static String nodeLine(Node model, List<String> names) {
        return "NodeName=" + HostList.compress(names) + " " + ConfLine.words(NodeRecords.toSettings(model));
    }

    static String words(Map<String, String> attributes) {
        return attributes.entrySet().stream()
                .map(one -> ConfLine.word(one.getKey(), one.getValue()))
                .collect(Collectors.joining(" "));
    }

    private static List<Topology> sorted(Site site) {
        return site.cluster().topologies().stream()
                .map(topology ->
                        topology.withMembers(names -> names.stream().sorted().toList()))
                .toList();
    }
}
