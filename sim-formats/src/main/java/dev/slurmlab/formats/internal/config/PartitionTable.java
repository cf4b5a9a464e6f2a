package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.formats.text.ReadOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The partitions that PartitionName lines define. */
public final class PartitionTable {
    private static final List<String> NOT_INHERITED =
            List.of("ExclusiveUser", "DisableRootJobs", "SelectTypeParameters");

    private final Map<String, Partition> partitions = new LinkedHashMap<>();
    private final Map<String, InputException> broken = new HashMap<>();
    private final Attributes defaults = new Attributes(List.of());
    private final NodeDefinitions nodes;
    private final ReadOptions options;
    private String defaultName = "";

    PartitionTable(NodeDefinitions nodes, ReadOptions options) {
        this.nodes = nodes;
        this.options = options;
    }

    void define(ConfLine line) {
        String name = line.head().value();
        List<Setting> own = PartitionRecords.present(line.rest()).all();
        if (name.equalsIgnoreCase("DEFAULT")) {
            own.forEach(defaults::put);
            ConfigLimits.check(
                    defaults.all().size(), ConfigLimits.ATTRIBUTES_PER_LINE, "settings on a line", line.location());
            NOT_INHERITED.forEach(key -> defaults.take(key)
                    .ifPresent(lost -> options.warnings()
                            .warn(
                                    lost.location(),
                                    lost + " is ignored: as in Slurm, partitions do not inherit it from DEFAULT")));
            return;
        }
        requireName(line.head());
        Attributes merged = new Attributes(defaults.all());
        own.forEach(merged::put);
        merged.all().stream().filter(setting -> !setting.key().equals("Nodes")).forEach(nodes::countList);
        Partition partition = PartitionRecords.toPartition(name, members(name, merged), merged, options.warnings());
        if (partitions.put(name, partition) != null) {
            options.warnings().warn(line.location(), "partition " + name + " is defined again; the later line counts");
        }
        ConfigLimits.check(partitions.size(), ConfigLimits.PARTITIONS, "partitions", line.location());
        if (partition.isDefault()) {
            becomeDefault(name, line.location());
        }
    }

    public static void requireName(Setting name) {
        if (!name.value().matches("[^\\s,\\p{Cc}]+") || name.value().equalsIgnoreCase("DEFAULT")) {
            throw name.invalid("does not name a partition", "write one name, without blanks, commas or control codes");
        }
    }

    private List<String> members(String name, Attributes line) {
        Optional<Setting> list = line.get("Nodes");
        List<String> names = list.map(nodes::resolve).orElse(List.of());
        List<String> missing = nodes.missing(names);
        if (missing.isEmpty()) {
            return names;
        }
        InputException refusal = new InputException(
                list.orElseThrow().location(),
                "partition " + name + " names undefined nodes or node sets: " + Hosts.brief(missing),
                "define them with NodeName or NodeSet, or take them out of Nodes");
        if (options.strict()) {
            throw refusal;
        }
        broken.put(name, refusal);
        return nodes.known(names, Attributes.named(list.orElseThrow(), "partition " + name));
    }

    private void becomeDefault(String name, Location where) {
        if (!defaultName.isEmpty() && !defaultName.equals(name)) {
            options.warnings()
                    .warn(
                            where,
                            "the default partition changes from " + defaultName + " to " + name
                                    + "; as in Slurm, the last Default=YES counts");
            partitions.computeIfPresent(
                    defaultName, (key, old) -> old.toBuilder().isDefault(false).build());
        }
        defaultName = name;
    }

    List<Partition> all() {
        // Slurm refuses any partition with undefined nodes. One that jobs must ask for need not stop a run of the
        // others.
        InputException refusal = broken.get(
                partitions.size() == 1 ? partitions.keySet().iterator().next() : defaultName);
        if (refusal != null) {
            throw refusal;
        }
        return List.copyOf(partitions.values());
    }
}
