package dev.slurmlab.inspect.client;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.NodeView;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node as {@code scontrol show node} prints it. */
final class NodeText {
    private NodeText() {}

    static String features(NodeView view) {
        return ValueText.orNull(String.join(",", view.node().features()));
    }

    static String gres(NodeView view) {
        Node node = view.node();
        return ValueText.orNull(ValueText.gres(
                Stream.concat(node.gres().stream(), node.unconsumedGres().stream())
                        .toList(),
                ""));
    }

    /** {@code partitions} are the positions of those that it is in. */
    static Paragraph describe(NodeView view, List<Integer> partitions, Moment moment, Screen screen) {
        Node node = view.node();
        boolean newer = moment.hasNewerLayouts();
        Paragraph text =
                new Paragraph().put("NodeName", node.name()).put("CoresPerSocket", node.coresPerSocket() + " ");
        text.line("CPUAlloc", view.status().allocatedCpus())
                .put("CPUEfctv", node.usableCpus())
                .put("CPUTot", node.cpus())
                .put("CPULoad", ValueText.NOT_APPLICABLE);
        text.line("AvailableFeatures", features(view))
                .line("ActiveFeatures", features(view))
                .line("Gres", gres(view));
        text.line("NodeAddr", node.name()).put("NodeHostName", node.name()).put("Version", moment.release());
        text.line("RealMemory", node.memory())
                .put("AllocMem", view.status().allocatedMemory())
                .put("FreeMem", ValueText.NOT_APPLICABLE)
                .put("Sockets", node.sockets())
                .put("Boards", 1);
        text.line("State", view.fullState(newer))
                .put("ThreadsPerCore", node.threadsPerCore())
                .put("TmpDisk", node.tmpDisk())
                .put("Weight", node.weight())
                .put("Owner", ValueText.NOT_APPLICABLE)
                .put("MCS_label", ValueText.NOT_APPLICABLE);
        String names = partitions.stream()
                .map(position -> moment.cluster().partitions().get(position).name())
                .collect(Collectors.joining(","));
        text.lineIf(!names.isEmpty(), "Partitions", names + " ");
        text.line("BootTime", "None").put("SlurmdStartTime", "None");
        text.line("LastBusyTime", screen.time(view.lastBusy()))
                .putIf(newer, "ResumeAfterTime", "None")
                .putIf(newer, "SuspendTime", moment.settings().text("SuspendTime", "INFINITE"));
        text.line("CfgTRES", ValueText.tres(moment.tracked(configured(node, partitions, moment))));
        text.line("AllocTRES", ValueText.tres(moment.tracked(view.held())));
        text.lineIf(!newer, "CapWatts", "n/a").line("CurrentWatts", 0).put("AveWatts", 0);
        if (!newer) {
            text.line("ExtSensorsJoules", "n/s").put("ExtSensorsWatts", 0).put("ExtSensorsTemp", "n/s");
        }
        String reason = view.status().reason();
        return text.lineIf(
                !reason.isEmpty(),
                "Reason",
                reason + " [root@" + screen.time(view.status().since()) + "]");
    }

    /** A node's billing is the highest that any of its partitions would charge for all of it. */
    private static Tres configured(Node node, List<Integer> partitions, Moment moment) {
        Cluster cluster = moment.cluster();
        Tres whole = cluster.total(cluster.mask(List.of(node.name())));
        return partitions.stream()
                .map(position -> moment.billed(position, whole))
                .max(Comparator.comparingLong(tres -> tres.get(Tres.BILLING)))
                .orElse(whole)
                .merge(Tres.NONE.with(Tres.NODE, -1));
    }
}
