package dev.slurmlab.inspect.client;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.inspect.moment.Moment;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A partition as {@code scontrol show partition} prints it. */
final class PartitionText {
    private static final String UNLIMITED = "UNLIMITED";

    private PartitionText() {}

    static String count(int limit) {
        return limit == Integer.MAX_VALUE ? UNLIMITED : Integer.toString(limit);
    }

    static String overSubscribe(Partition partition) {
        Partition.OverSubscribe mode = partition.overSubscribe();
        boolean counted = mode != Partition.OverSubscribe.NO && mode != Partition.OverSubscribe.EXCLUSIVE;
        return mode + (counted ? ":" + partition.overSubscribeCount() : "");
    }

    static String preemptMode(Partition partition, Moment moment) {
        return partition
                .options()
                .text("PreemptMode", moment.settings().text("PreemptMode", "OFF"))
                .toUpperCase(Locale.ROOT);
    }

    static Paragraph describe(int position, Moment moment) {
        Cluster cluster = moment.cluster();
        Partition partition = cluster.partitions().get(position);
        Settings options = partition.options();
        boolean newer = moment.hasNewerLayouts();
        NodeMask nodes = cluster.mask(partition.nodes());
        Tres total = cluster.total(nodes);
        Paragraph text = new Paragraph().put("PartitionName", partition.name());
        text.line("AllowGroups", options.text("AllowGroups", "ALL"));
        access(text, options, "Accounts");
        access(text, options, "Qos");
        text.line("AllocNodes", options.text("AllocNodes", "ALL"))
                .put("Default", yes(partition.isDefault()))
                .put("QoS", ValueText.or(partition.qos(), ValueText.NOT_APPLICABLE));
        text.line(
                        "DefaultTime",
                        partition.defaultTime().isEmpty()
                                ? "NONE"
                                : Durations.format(partition.defaultTime().getAsLong()))
                .put("DisableRootJobs", yes(options.bool("DisableRootJobs", false)))
                .putIf(!newer, "ExclusiveUser", yes(partition.exclusiveUser()))
                .putIf(newer, "Exclusive", exclusive(partition))
                .put("GraceTime", options.text("GraceTime", "0"))
                .put("Hidden", yes(options.bool("Hidden", false)));
        text.line("MaxNodes", count(partition.maxNodes()))
                .put("MaxTime", Durations.format(partition.maxTime()))
                .put("MinNodes", partition.minNodes())
                .put("LLN", yes(partition.leastLoadedNodes()))
                .put("MaxCPUsPerNode", count(partition.maxCpusPerNode()))
                .putIf(newer, "MaxCPUsPerSocket", options.text("MaxCPUsPerSocket", UNLIMITED));
        text.line("Nodes", ValueText.orNull(cluster.hostList(nodes)));
        text.line("PriorityJobFactor", partition.priorityJobFactor())
                .put("PriorityTier", partition.priorityTier())
                .put("RootOnly", yes(options.bool("RootOnly", false)))
                .put("ReqResv", yes(options.bool("ReqResv", false)))
                .put("OverSubscribe", overSubscribe(partition));
        text.line("OverTimeLimit", options.text("OverTimeLimit", "NONE"))
                .put("PreemptMode", preemptMode(partition, moment));
        text.line("State", partition.state())
                .put("TotalCPUs", total.get(Tres.CPU))
                .put("TotalNodes", nodes.count())
                .put("SelectTypeParameters", options.text("SelectTypeParameters", "NONE"));
        defaults(text, options);
        text.line("TRES", ValueText.tres(moment.tracked(moment.billed(position, total))));
        return text.lineIf(
                options.has("TRESBillingWeights"), "TRESBillingWeights", options.text("TRESBillingWeights", ""));
    }

    private static void access(Paragraph text, Settings options, String what) {
        boolean denies = options.has("Deny" + what) && !options.has("Allow" + what);
        String key = (denies ? "Deny" : "Allow") + what;
        text.put(key, options.text(key, "ALL"));
    }

    private static void defaults(Paragraph text, Settings options) {
        String perGpu = Stream.of("DefCpuPerGPU", "DefMemPerGPU")
                .filter(options::has)
                .map(key -> key + "=" + options.text(key, ""))
                .collect(Collectors.joining(","));
        String usual = options.has("DefMemPerCPU") ? "DefMemPerCPU" : "DefMemPerNode";
        String most = options.has("MaxMemPerCPU") ? "MaxMemPerCPU" : "MaxMemPerNode";
        text.line("JobDefaults", ValueText.orNull(perGpu));
        text.line(usual, options.text(usual, UNLIMITED)).put(most, options.text(most, UNLIMITED));
    }

    private static String exclusive(Partition partition) {
        if (partition.overSubscribe() == Partition.OverSubscribe.EXCLUSIVE) {
            return "NODE";
        }
        return partition.exclusiveUser() ? "USER" : "NO";
    }

    private static String yes(boolean value) {
        return value ? "YES" : "NO";
    }
}
