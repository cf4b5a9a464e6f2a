package dev.slurmlab.formats.internal.config;

import com.google.common.base.Joiner;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a site's topologies of topology.yaml, or else of TopologyPlugin and topology.conf; and writes them back. */
final class TopologyFiles {
    static final String CONF = "topology.conf";
    static final String YAML = "topology.yaml";
    static final String TREE = "topology/tree";
    static final String BLOCK = "topology/block";

    /** One topology as the lines of topology.conf would give it. */
    record Source(String name, String plugin, List<ConfLine> lines) {}

    private final List<Supplier<List<ConfLine>>> lines = new ArrayList<>();
    private @Nullable TextFile yaml;

    /** The lines are read only under a plugin that wants them; a file that Slurm ignores may hold anything. */
    void addLines(Supplier<List<ConfLine>> more) {
        lines.add(more);
    }

    void addYaml(TextFile file) {
        yaml = file;
    }

    /** The plugin that topology.conf is read for, or empty. */
    private static String plugin(Settings settings) {
        String plugin = Spelling.fold(settings.text("TopologyPlugin", ""));
        return plugin.equals(TREE) || plugin.equals(BLOCK) ? plugin : "";
    }

    /** The default one first. */
    List<Topology> read(Settings settings, NodeDefinitions nodes, Hosts hosts, Warnings warnings) {
        List<Source> sources = yaml != null ? TopologyYaml.read(yaml, warnings) : ofConf(settings, warnings);
        List<Topology> topologies = new ArrayList<>();
        for (Source source : sources) {
            topologies.add(
                    switch (source.plugin) {
                        case TREE ->
                            new Topology.Tree(source.name, TreeLines.read(source.lines, nodes, hosts, warnings));
                        case BLOCK -> BlockLines.read(source.name, source.lines, nodes, hosts);
                        default -> new Topology.Flat(source.name);
                    });
        }
        nodes.places().forEach((places, names) -> NodePlaces.move(names, places, topologies));
        return topologies;
    }

    private List<Source> ofConf(Settings settings, Warnings warnings) {
        String plugin = plugin(settings);
        List<ConfLine> all = plugin.isEmpty()
                ? List.of()
                : lines.stream().flatMap(some -> some.get().stream()).toList();
        if (!plugin.isEmpty() && all.isEmpty()) {
            warnings.warn(
                    settings.get("TopologyPlugin").orElseThrow().location(),
                    plugin + " has no " + (plugin.equals(TREE) ? "switches" : "blocks")
                            + ", for want of a topology.conf; nodes are chosen as if there were no topology");
        }
        return all.isEmpty() ? List.of() : List.of(new Source("", plugin, all));
    }

    /** The topologies of a site that is already read, after a change to its settings. */
    static List<Topology> after(Site site, Settings changed) {
        List<Topology> old = site.cluster().topologies();
        if (!old.isEmpty() && !old.get(0).name().isEmpty()) {
            if (!changed.text("TopologyPlugin", "").equals(site.settings().text("TopologyPlugin", ""))) {
                throw new InputException(
                        Overrides.WHERE,
                        "TopologyPlugin does nothing where there is a topology.yaml",
                        "define the other topology there, and set PartitionName.NAME.Topology");
            }
            return old;
        }
        String plugin = plugin(changed);
        if (!plugin.isEmpty() && !plugin.equals(plugin(site.settings()))) {
            throw new InputException(
                    Overrides.WHERE,
                    plugin + " cannot be turned on here, because topology.conf was not read for it",
                    "load the configuration with --set TopologyPlugin=" + plugin + ", and turn it off instead");
        }
        return plugin.isEmpty() ? List.of() : old;
    }

    /** The file that holds these topologies, by name; none if there are none. */
    static Map<String, String> write(List<Topology> topologies) {
        if (topologies.isEmpty() || !topologies.get(0).name().isEmpty()) {
            return topologies.isEmpty() ? Map.of() : Map.of(YAML, TopologyYaml.write(topologies));
        }
        List<List<Setting>> lines = new ArrayList<>();
        if (topologies.get(0) instanceof Topology.Tree tree) {
            tree.switches()
                    .forEach(each -> lines.add(List.of(
                            Attributes.of("SwitchName", each.name()),
                            each.switches().isEmpty()
                                    ? Attributes.of("Nodes", HostList.compress(each.nodes()))
                                    : Attributes.of("Switches", HostList.compress(each.switches())))));
        } else if (topologies.get(0) instanceof Topology.Blocks blocks) {
            blocks.blocks()
                    .forEach(each -> lines.add(List.of(
                            Attributes.of("BlockName", each.name()),
                            Attributes.of("Nodes", HostList.compress(each.nodes())))));
            lines.add(List.of(Attributes.of("BlockSizes", Joiner.on(',').join(blocks.sizes()))));
        }
        return Map.of(
                CONF, lines.stream().map(line -> ConfLine.words(line) + "\n").collect(Collectors.joining()));
    }
}
