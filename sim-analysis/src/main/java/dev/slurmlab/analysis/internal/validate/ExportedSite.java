package dev.slurmlab.analysis.internal.validate;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.SlurmFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Lifts the rules of a site that an export cannot answer to, for it lacks the column that they test. */
final class ExportedSite {
    private ExportedSite() {}

    static Site of(Site given, Columns columns, Warnings warnings) {
        List<String> changes = new ArrayList<>();
        open(given, !columns.has("QOS"), "AllowQos", changes);
        open(given, !columns.has("Account"), "AllowAccounts", changes);
        open(given, !columns.has("User"), "AllowGroups", changes);
        if (!changes.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "partitions are opened to every QOS, account or group of which the export has no column");
        }
        if (!columns.has("Partition") && given.cluster().partitions().stream().noneMatch(Partition::isDefault)) {
            largestOpenPartition(given).ifPresent(name -> {
                changes.add("PartitionName." + name + ".Default=YES");
                warnings.warn(
                        Location.NONE,
                        "the export has no Partition and the site no default, so all jobs go to " + name
                                + "; --set PartitionName.NAME.Default=YES chooses another");
            });
        }
        // A recorded run time already includes the launch.
        if (!given.settings().has("LaunchLatency")) {
            changes.add("LaunchLatency=0");
        }
        return SlurmFiles.override(given, changes, Warnings.IGNORE);
    }

    private static void open(Site site, boolean needed, String key, List<String> changes) {
        for (Partition partition : site.cluster().partitions()) {
            if (needed && !partition.options().text(key, "ALL").equalsIgnoreCase("ALL")) {
                changes.add("PartitionName." + partition.name() + "." + key + "=ALL");
            }
        }
    }

    private static Optional<String> largestOpenPartition(Site site) {
        return site.cluster().partitions().stream()
                .filter(one ->
                        one.state() == Partition.State.UP && !one.options().bool("Hidden", false))
                .max(Comparator.comparingInt(one -> one.nodes().size()))
                .map(Partition::name);
    }
}
