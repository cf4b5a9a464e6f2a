package dev.slurmlab.formats.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Switch;
import dev.slurmlab.api.site.Topology;
import java.util.List;
import java.util.function.BiFunction;

/** The {@code Topology=name:unit} of a NodeName line, which puts its nodes in a block or on a leaf switch. */
final class NodePlaces {
    private NodePlaces() {}

    static void move(List<String> nodes, Setting places, List<Topology> topologies) {
        for (String place : places.asList()) {
            List<String> path = Splitter.on(':').splitToList(place);
            int at = Iterables.indexOf(
                    topologies, each -> (each.name().isEmpty() ? "default" : each.name()).equals(path.get(0)));
            String unit = Iterables.getLast(path);
            BiFunction<String, List<String>, List<String>> moved =
                    (name, members) -> Overrides.adjusted(members, name.equals(unit) ? "+" : "-", nodes);
            Topology old = at < 0 || path.size() < 2 ? Topology.NONE : topologies.get(at);
            if (old instanceof Topology.Blocks blocks
                    && blocks.blocks().stream().anyMatch(each -> each.name().equals(unit))) {
                topologies.set(
                        at,
                        new Topology.Blocks(
                                old.name(),
                                Lists.transform(
                                        blocks.blocks(),
                                        each -> new Topology.Block(
                                                each.name(), moved.apply(each.name(), each.nodes()))),
                                blocks.sizes()));
            } else if (old instanceof Topology.Tree tree
                    && tree.switches().stream()
                            .anyMatch(each ->
                                    each.name().equals(unit) && each.switches().isEmpty())) {
                topologies.set(
                        at,
                        new Topology.Tree(
                                old.name(),
                                Lists.transform(
                                        tree.switches(),
                                        each -> new Switch(
                                                each.name(),
                                                moved.apply(each.name(), each.nodes()),
                                                each.switches()))));
            } else {
                throw places.invalid(
                        "names no block or leaf switch that is defined",
                        "write TOPOLOGY:UNIT, and define both in topology.yaml");
            }
        }
    }
}
