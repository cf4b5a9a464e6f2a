package dev.slurmlab.formats.internal.config;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.formats.settings.Catalogue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adds, removes and changes nodes in the lines of slurm.conf, gres.conf and topology.conf that list them. */
final class NodePatcher {
    private static final Map<String, String> OTHER_NAMES = Map.of("CPUs", "CPUs|Procs", "Features", "Features|Feature");

    /** A word of a line whose value is a host list. */
    private record Listing(ConfLine line, String key, Set<String> names, boolean defines) {
        /** Addresses are listed in step with the names, and are not known for other nodes. */
        boolean hasAddresses() {
            return defines
                    && Stream.of("NodeAddr", "NodeHostname", "Port", "BcastAddr")
                            .anyMatch(line.attributes()::has);
        }
    }

    private final ConfEditor editor;
    private final ConfDifference difference;
    private final List<Listing> listings = new ArrayList<>();

    NodePatcher(ConfEditor editor, ConfDifference difference, List<ConfLine> main, List<ConfLine> companions) {
        this.editor = editor;
        this.difference = difference;
        main.forEach(line -> list(line, line.is(Catalogue.NODE)));
        companions.forEach(line -> list(line, false));
    }

    private void list(ConfLine line, boolean defines) {
        line.all().stream()
                .filter(setting -> setting.key().matches("(?i)NodeName|Nodes|DownNodes")
                        && !setting.value().isEmpty())
                .forEach(list -> listings.add(
                        new Listing(line, list.key(), new LinkedHashSet<>(HostList.expand(list.value())), defines)));
    }

    /** Makes one kind of change, so that the files are read again before the next. Returns false if none was due. */
    boolean step() {
        if (!difference.addedNodes().isEmpty()) {
            add();
        } else if (!difference.removedNodes().isEmpty()) {
            Set<String> gone = Set.copyOf(difference.removedNodes());
            listings.stream()
                    .filter(one -> !Collections.disjoint(one.names, gone))
                    .forEach(one -> relist(one, Sets.difference(one.names, gone)));
        } else if (!difference.changedNodes().isEmpty()) {
            difference.changedNodes().forEach(this::change);
        } else {
            return false;
        }
        return true;
    }

    /** A new node joins the lists of one that is like it, in the same switch or block. Partitions are seen to later. */
    private void add() {
        Cluster wanted = difference.wanted().cluster();
        List<Set<String>> neighbourhoods = new ArrayList<>();
        wanted.topologies()
                .forEach(topology -> topology.withMembers(names -> {
                    neighbourhoods.add(Set.copyOf(names));
                    return names;
                }));
        Function<Node, List<Object>> kind = node -> List.of(
                ConfDifference.model(node),
                neighbourhoods.stream()
                        .map(names -> names.contains(node.name()))
                        .toList());
        Map<List<Object>, Node> models = new HashMap<>();
        Map<List<Object>, List<Node>> added = new LinkedHashMap<>();
        for (Node node : wanted.nodes()) {
            if (difference.present().cluster().indexOf(node.name()) < 0) {
                added.computeIfAbsent(List.of(kind.apply(node), node.group()), absent -> new ArrayList<>())
                        .add(node);
            } else {
                models.putIfAbsent(kind.apply(node), node);
                models.putIfAbsent(List.of(kind.apply(node), node.group()), node);
            }
        }
        added.forEach((key, nodes) ->
                add(nodes, Optional.ofNullable(models.getOrDefault(key, models.get(kind.apply(nodes.get(0)))))));
    }

    private void add(List<Node> nodes, Optional<Node> like) {
        List<String> names = Lists.transform(nodes, Node::name);
        boolean defined = false;
        for (Listing one : listings) {
            if (like.filter(model -> one.names.contains(model.name())).isPresent()
                    && !one.hasAddresses()
                    && !one.line.is(Catalogue.PARTITION)
                    && !one.line.is("DownNodes")) {
                one.names.addAll(names);
                relist(one, one.names);
                defined |= one.defines;
            }
        }
        if (!defined) {
            Streams.findLast(listings.stream().filter(Listing::defines))
                    .ifPresent(last ->
                            editor.insertAfter(last.line.location(), ConfDifference.nodeLine(nodes.get(0), names)));
        }
    }

    private void change(Map<String, String> attributes, List<String> names) {
        Map<String, String> words = new LinkedHashMap<>();
        attributes.forEach((key, value) -> words.put(OTHER_NAMES.getOrDefault(key, key), value));
        for (Listing one : listings) {
            List<String> own =
                    one.defines ? names.stream().filter(one.names::contains).toList() : List.of();
            if (!own.isEmpty() && own.size() == one.names.size()) {
                words.forEach((key, value) -> editor.set(one.line.location(), key, value));
            } else if (!own.isEmpty() && !one.hasAddresses()) {
                Map<String, String> copy = new LinkedHashMap<>(words);
                copy.put(Catalogue.NODE, HostList.compress(own));
                editor.insertCopy(one.line.location(), copy);
                own.forEach(one.names::remove);
                relist(one, one.names);
            }
        }
    }

    private void relist(Listing one, Set<String> names) {
        if (names.isEmpty() && !one.line.is(Catalogue.PARTITION)) {
            editor.remove(one.line.location());
        } else if (!one.hasAddresses()) {
            editor.change(
                    one.line.location(),
                    one.key,
                    old -> names.isEmpty() ? "\"\"" : HostList.compress(List.copyOf(names)));
        }
    }
}
