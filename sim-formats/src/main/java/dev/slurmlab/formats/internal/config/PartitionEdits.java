package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.List;

/** Changes, adds or removes a partition for {@code --set}. */
final class PartitionEdits {
    private PartitionEdits() {}

    static Cluster apply(Cluster cluster, Overrides.Edit edit, Warnings warnings) {
        List<Partition> partitions = new ArrayList<>(cluster.partitions());
        List<String> names = partitions.stream().map(Partition::name).toList();
        if (edit.name().equalsIgnoreCase("DEFAULT") || (edit.name().equals("ALL") && !names.contains("ALL"))) {
            partitions.replaceAll(partition -> changed(partition, edit.changes(), cluster, warnings));
            return cluster.withPartitions(partitions);
        }
        int at = names.indexOf(edit.name());
        if (at < 0 && !edit.defines()) {
            throw new InputException(
                    Overrides.WHERE,
                    "there is no partition " + edit.name(),
                    Spelling.advice(edit.name(), names) + "; to add one, write 'PartitionName=" + edit.name()
                            + " Nodes=...'");
        }
        if (at < 0) {
            PartitionTable.requireName(new Setting(Catalogue.PARTITION, edit.name(), Overrides.WHERE));
            at = partitions.size();
            partitions.add(Partition.builder(edit.name()).build());
        }
        if (Settings.of(edit.changes()).bool("Remove", false)) {
            partitions.remove(at);
        } else {
            Partition partition = changed(partitions.get(at), edit.changes(), cluster, warnings);
            if (partition.isDefault()) {
                partitions.replaceAll(
                        other -> other.toBuilder().isDefault(false).build());
            }
            partitions.set(at, partition);
        }
        return cluster.withPartitions(partitions);
    }

    private static Partition changed(Partition old, List<Setting> changes, Cluster cluster, Warnings warnings) {
        Attributes line = new Attributes(PartitionRecords.toSettings(old));
        List<String> nodes = old.nodes();
        for (Setting change : PartitionRecords.present(changes).all()) {
            String key = Overrides.bareKey(change);
            if (key.equalsIgnoreCase("Nodes")) {
                List<String> named = NodeEdits.existing(cluster, change).stream()
                        .map(Node::name)
                        .toList();
                nodes = Overrides.adjusted(nodes, change.key(), named);
            } else if (!key.equalsIgnoreCase("Remove")) {
                if (Catalogue.find(Catalogue.PARTITION, key).isEmpty()) {
                    Overrides.refuseNearMiss(change, Catalogue.names(Catalogue.PARTITION));
                }
                line.replace(Attributes.spelt(Catalogue.PARTITION, Overrides.resolved(change, line)));
            }
        }
        return PartitionRecords.toPartition(
                old.name(), nodes, line, (where, message) -> warnings.warn(Overrides.WHERE, message));
    }
}
