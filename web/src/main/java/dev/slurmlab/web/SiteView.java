package dev.slurmlab.web;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.output.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A site as tables, and the settings that are offered as controls, each with its present value. */
record SiteView(Site site) {
    Json json() {
        Cluster cluster = site.cluster();
        return Json.object()
                .put("zone", site.zone().getId())
                .put(
                        "nodes",
                        kinds().stream()
                                .map(kind -> List.of(
                                        HostList.compress(Lists.transform(kind, Node::name)),
                                        kind.size(),
                                        kind.get(0).cpus(),
                                        Tres.formatMegabytes(kind.get(0).memory()),
                                        Joiner.on(',').join(kind.get(0).gres()),
                                        String.join(",", kind.get(0).features())))
                                .toList())
                .put(
                        "partitions",
                        Lists.transform(
                                cluster.partitions(),
                                one -> List.of(
                                        one.name(),
                                        HostList.compress(one.nodes()),
                                        Durations.format(one.maxTime()),
                                        one.priorityTier(),
                                        one.qos())))
                .put(
                        "qos",
                        Lists.transform(
                                site.accounts().qos(),
                                one -> List.of(one.name(), one.priority(), limits(one.limits()))))
                .put(
                        "accounts",
                        Lists.transform(
                                site.accounts().associations(),
                                one -> List.of(
                                        one.account(),
                                        one.user(),
                                        one.shares() == Association.PARENT_SHARES ? "parent" : one.shares(),
                                        limits(one.limits()))))
                .put("controls", controls());
    }

    private Collection<List<Node>> kinds() {
        return site.cluster().nodes().stream()
                .collect(Collectors.groupingBy(Energy::kindOf, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private static String limits(Limits limits) {
        return Stream.concat(limits.counts().entrySet().stream(), limits.amounts().entrySet().stream())
                .map(limit -> limit.getKey().slurmName() + "=" + limit.getValue())
                .collect(Collectors.joining(" "));
    }

    private List<Json> controls() {
        List<Json> all = new ArrayList<>();
        Settings settings = site.settings();
        ImmutableMap.of(
                        "PriorityWeightAge",
                        "Points for having waited",
                        "PriorityWeightFairshare",
                        "Points for having used less than one's share",
                        "PriorityWeightJobSize",
                        "Points for being large",
                        "PriorityWeightQOS",
                        "Points for the QOS",
                        "PriorityDecayHalfLife",
                        "How soon past use is forgotten")
                .forEach((key, help) -> all.add(control("Priority", key, settings.text(key, ""), help)));
        ImmutableMap.of(
                        "bf_window",
                        "Minutes that backfill plans ahead",
                        "bf_max_job_test",
                        "Jobs that a cycle looks at",
                        "bf_max_job_user",
                        "Jobs of one user that a cycle looks at")
                .forEach((key, help) -> all.add(control(
                        "Backfill",
                        "SchedulerParameters." + key,
                        settings.options("SchedulerParameters").text(key, ""),
                        help)));
        all.add(control("Machine and load", "Load", "1", "How fast jobs arrive, against today"));
        kinds().forEach(kind -> all.add(
                control("Machine and load", "AddNodes." + kind.get(0).name(), "0", "More nodes like this one")));
        all.add(control("Machine and load", "RemoveNodes", "", "Nodes to take away, such as n[1-4]"));
        for (Partition one : site.cluster().partitions()) {
            all.add(control(
                    "Partitions",
                    "PartitionName." + one.name() + ".MaxTime",
                    Durations.format(one.maxTime()),
                    "The longest time limit"));
            all.add(control(
                    "Partitions",
                    "PartitionName." + one.name() + ".PriorityTier",
                    Integer.toString(one.priorityTier()),
                    "A higher tier is scheduled first"));
        }
        for (Qos one : site.accounts().qos()) {
            all.add(control(
                    "QOS", "QOS." + one.name() + ".Priority", Long.toString(one.priority()), "Its rank among the QOS"));
            all.add(control(
                    "QOS",
                    "QOS." + one.name() + ".MaxTRESPerUser",
                    one.limits().tres(Limit.MAX_TRES_PER_USER).toString(),
                    "What one user may hold, such as cpu=64"));
        }
        site.accounts().associations().stream()
                .filter(one -> !one.isUser() && !one.account().equals(Association.ROOT))
                .forEach(one -> all.add(control(
                        "Accounts",
                        "Account." + one.account() + ".GrpTRES",
                        one.limits().tres(Limit.GRP_TRES).toString(),
                        "What the account may hold, such as cpu=256")));
        return all;
    }

    private static Json control(String group, String key, String value, String help) {
        return Json.object()
                .put("group", group)
                .put("key", key)
                .put("value", value)
                .put("help", help);
    }
}
