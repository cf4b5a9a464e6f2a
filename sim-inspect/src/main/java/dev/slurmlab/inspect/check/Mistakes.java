package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Settings that Slurm accepts, but that are unlikely to do what was meant. */
final class Mistakes {
    private static final List<String> WEIGHTS = List.of("Age", "Assoc", "Fairshare", "JobSize", "Partition", "QOS");
    private static final long DEFAULT_WINDOW_MINUTES = 1440;

    private final Site site;
    private final Settings settings;
    private final List<Partition> partitions;
    private final List<String> plugins;
    private final List<Remark> found = new ArrayList<>();

    private Mistakes(Site site, List<String> plugins) {
        this.site = site;
        this.plugins = plugins;
        settings = site.settings();
        partitions = site.cluster().partitions();
    }

    /** {@code longestLimit} is the longest time limit in the workload, in seconds, or 0. */
    static List<Remark> in(Site site, List<String> plugins, long longestLimit) {
        Mistakes mistakes = new Mistakes(site, plugins);
        mistakes.backfill(longestLimit);
        mistakes.priority();
        mistakes.preemption();
        mistakes.machine();
        mistakes.memory();
        mistakes.partitions.forEach(mistakes::access);
        return mistakes.found;
    }

    private void add(boolean applies, String key, String message) {
        if (applies) {
            found.add(Remark.at(settings.get(key).map(Setting::location).orElse(Location.NONE), message));
        }
    }

    private void backfill(long longestLimit) {
        String key = "SchedulerParameters";
        Settings options = settings.options(key);
        if (!plugins.contains("sched/backfill")) {
            boolean tuned = options.all().stream()
                    .anyMatch(option ->
                            option.key().startsWith("bf_") && !option.key().equals("bf_busy_nodes"));
            add(tuned && plugins.contains("sched/builtin"), key, "the bf_ options do nothing under sched/builtin");
            return;
        }
        long window = 60 * number(options, "bf_window", DEFAULT_WINDOW_MINUTES);
        long longest = partitions.stream()
                .mapToLong(Partition::maxTime)
                .filter(time -> time < Durations.UNLIMITED)
                .max()
                .orElse(0);
        boolean unlimited = partitions.stream().anyMatch(partition -> partition.maxTime() >= Durations.UNLIMITED);
        String what = unlimited && longestLimit > longest ? "time limit in the workload" : "MaxTime";
        longest = unlimited ? Math.max(longest, longestLimit) : longest;
        add(
                window < longest,
                key,
                "bf_window (" + window / 60 + " minutes) is shorter than the longest " + what + " (" + longest / 60
                        + " minutes), so large jobs can starve: backfill holds no nodes for a job that would start later");
        long tested = number(options, "bf_max_job_test", Long.MAX_VALUE);
        for (String cap : List.of("bf_max_job_user", "bf_max_job_assoc", "bf_max_job_part", "bf_max_job_user_part")) {
            add(number(options, cap, 0) > tested, key, cap + " is above bf_max_job_test, so it never applies");
        }
    }

    /** Slurm puts its default in place of an option that it cannot read. */
    private static long number(Settings options, String key, long unset) {
        String text = options.text(key, "");
        return text.matches("\\d{1,10}") ? Long.parseLong(text) : unset;
    }

    private void priority() {
        boolean weighted = WEIGHTS.stream().anyMatch(this::isWeighted) || settings.has("PriorityWeightTRES");
        add(
                weighted && plugins.contains("priority/basic"),
                "PriorityType",
                "the PriorityWeight settings do nothing under priority/basic");
        if (!plugins.contains("priority/multifactor")) {
            return;
        }
        add(
                !weighted && settings.has("PriorityType"),
                "PriorityType",
                "priority/multifactor has all its weights at zero, so jobs run in order of submission");
        add(
                isWeighted("Fairshare") && !site.hasAccounting(),
                "PriorityWeightFairshare",
                "PriorityWeightFairshare does nothing without accounting");
        add(
                weighted
                        && !isWeighted("QOS")
                        && differ(site.accounts().qos().stream().mapToLong(Qos::priority)),
                "PriorityWeightQOS",
                "the QOS differ in Priority, but PriorityWeightQOS is 0");
        boolean factorsAlone =
                partitions.stream().anyMatch(partition -> partition.priorityJobFactor() != partition.priorityTier());
        add(
                weighted
                        && !isWeighted("Partition")
                        && factorsAlone
                        && differ(partitions.stream().mapToLong(Partition::priorityJobFactor)),
                "PriorityWeightPartition",
                "the partitions differ in PriorityJobFactor, but PriorityWeightPartition is 0");
        add(
                settings.duration("PriorityDecayHalfLife", 1) == 0
                        && settings.text("PriorityUsageResetPeriod", "NONE").equalsIgnoreCase("NONE"),
                "PriorityDecayHalfLife",
                "PriorityDecayHalfLife is 0 and there is no PriorityUsageResetPeriod, so usage is never forgotten");
    }

    private boolean isWeighted(String factor) {
        return !settings.text("PriorityWeight" + factor, "0").equals("0");
    }

    private static boolean differ(LongStream values) {
        return values.distinct().count() > 1;
    }

    private void preemption() {
        String type = settings.text("PreemptType", "preempt/none");
        List<Qos> qos = site.accounts().qos();
        boolean within = settings.options("PreemptMode").has("WITHIN")
                || qos.stream().anyMatch(one -> one.preemptMode().contains("within"));
        boolean lists = qos.stream().anyMatch(one -> !one.preempt().isEmpty());
        add(
                type.equals("preempt/qos") && !lists && !within,
                "PreemptType",
                "under preempt/qos no QOS has a Preempt list, so nothing is preempted");
        add(
                !type.equals("preempt/qos") && lists,
                "PreemptType",
                "a QOS has a Preempt list, which counts only under preempt/qos");
        add(
                type.equals("preempt/partition_prio")
                        && !differ(partitions.stream().mapToLong(Partition::priorityTier)),
                "PreemptType",
                "under preempt/partition_prio all partitions have the same PriorityTier, so nothing is preempted");
    }

    private void machine() {
        Cluster cluster = site.cluster();
        add(
                partitions.stream().noneMatch(Partition::isDefault),
                "",
                "no partition has Default=YES, so a job that names none is refused");
        NodeMask unused = NodeMask.all(cluster.size());
        for (Partition partition : partitions) {
            unused.andNot(cluster.mask(partition.nodes()));
            add(partition.nodes().isEmpty(), "", "partition " + partition.name() + " has no nodes");
        }
        add(
                !unused.isEmpty(),
                "",
                "some nodes are in no partition, and never run a job: " + Excerpts.brief(cluster.hostList(unused)));
        Settings types = settings.options("GresTypes");
        cluster.nodes().stream()
                .flatMap(node -> node.gres().stream())
                .map(Gres::name)
                .distinct()
                .forEach(name -> add(
                        !types.has(name),
                        "GresTypes",
                        "nodes have the GRES " + name + ", but GresTypes does not list it"));
    }

    private void memory() {
        if (!Spelling.fold(settings.text("SelectTypeParameters", "")).contains("memory")) {
            return;
        }
        List<String> bare = site.cluster().nodes().stream()
                .filter(node -> node.memory() <= 1)
                .map(Node::name)
                .toList();
        add(
                !bare.isEmpty(),
                "SelectTypeParameters",
                "memory is tracked, but some nodes have no RealMemory, and so 1 MB: "
                        + Excerpts.brief(HostList.compress(bare)));
        boolean shared = !plugins.contains("select/linear") && !hasMemoryDefault(settings);
        List<String> without = partitions.stream()
                .filter(partition -> partition.overSubscribe() != Partition.OverSubscribe.EXCLUSIVE
                        && !hasMemoryDefault(partition.options()))
                .map(Partition::name)
                .toList();
        add(
                shared && !without.isEmpty(),
                "SelectTypeParameters",
                "memory is tracked without DefMemPerCPU or DefMemPerNode in "
                        + Excerpts.brief(String.join(", ", without))
                        + ", so a job that asks for none takes all of a node's");
    }

    private static boolean hasMemoryDefault(Settings options) {
        return Stream.of("DefMemPerCPU", "DefMemPerNode", "MaxMemPerCPU", "MaxMemPerNode")
                .anyMatch(options::has);
    }

    private void access(Partition partition) {
        Settings options = partition.options();
        for (String kind : List.of("Accounts", "Qos")) {
            options.get("Deny" + kind)
                    .filter(deny -> options.has("Allow" + kind))
                    .ifPresent(deny -> found.add(Remark.at(
                            deny.location(),
                            "Deny" + kind + " of partition " + partition.name() + " is ignored beside Allow" + kind)));
        }
        if (site.accounts().associations().isEmpty() || !options.has("AllowAccounts")) {
            return;
        }
        Setting allowed = options.get("AllowAccounts").orElseThrow();
        Set<String> unknown =
                allowed.asList().stream().map(Spelling::fold).collect(Collectors.toCollection(LinkedHashSet::new));
        site.accounts().associations().forEach(association -> unknown.remove(association.account()));
        if (!unknown.isEmpty()) {
            found.add(Remark.at(
                    allowed.location(),
                    "partition " + partition.name() + " allows accounts that do not exist: "
                            + Excerpts.brief(String.join(", ", unknown))));
        }
    }
}
