package dev.slurmlab.engine.internal.terms;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Billing;
import dev.slurmlab.api.site.BlockMap;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A partition with its settings read: its nodes, its defaults, and who may use it. */
public final class PartitionPolicy {
    /** A setting given per CPU or per node, in MB; at most one is not 0. */
    public record Memory(long perCpu, long perNode) {}

    public final int index;
    public final Partition partition;
    public final NodeMask nodes;
    public final int size;
    public final boolean needsReservation;
    public final Tres total;
    public final Billing billing;
    public final Memory defaultMemory;
    public final Memory maxMemory;
    public final long defaultMemoryPerGpu;
    public final int defaultCpusPerGpu;
    /** In seconds, or {@link Durations#UNLIMITED}. */
    public final long overTimeLimit;

    public final @Nullable Qos qos;

    /** The blocks of its topology, if it has any. */
    public final @Nullable BlockMap blocks;

    public final boolean exclusiveTopo;

    /** Whether that also gives its jobs whole nodes. */
    public final boolean exclusiveByTopo;

    public final boolean mincpusOnlyFilters;
    public final boolean memoryWidensTasks;
    public final int firstNodeCpus;
    /** What Slurm takes {@code --mem=0} to mean under MaxMemPerCPU. */
    public final long firstNodeMemory;

    public final boolean bindsGresByDefault;

    private final Site site;
    private final boolean hasAccounting;
    private final boolean coversSubaccounts;
    private final Map<Identity, Optional<Misfit>> access = new HashMap<>();

    public PartitionPolicy(int index, Partition partition, Site site) {
        this.index = index;
        this.partition = partition;
        this.site = site;
        hasAccounting = site.hasAccounting();
        coversSubaccounts = site.release().has(Release.Behaviour.ACCOUNT_LISTS_COVER_SUBACCOUNTS);
        nodes = site.cluster().mask(partition.nodes());
        size = nodes.count();
        blocks = site.cluster().blocks(partition).orElse(null);
        exclusiveTopo = partition.options().bool("ExclusiveTopo", false);
        memoryWidensTasks = site.release().has(Release.Behaviour.MEMORY_WIDENS_TASKS);
        firstNodeCpus = nodes.isEmpty() ? 0 : site.cluster().node(nodes.next(0)).cpus();
        firstNodeMemory =
                nodes.isEmpty() ? 0 : site.cluster().node(nodes.next(0)).usableMemory();
        mincpusOnlyFilters = site.release().has(Release.Behaviour.MINCPUS_ONLY_FILTERS);
        exclusiveByTopo = exclusiveTopo && site.release().has(Release.Behaviour.EXCLUSIVE_TOPO_TAKES_WHOLE_NODES);
        bindsGresByDefault = site.settings().options("SelectTypeParameters").has("ENFORCE_BINDING_GRES");
        needsReservation = partition.options().bool("ReqResv", false);
        total = site.cluster().total(nodes);
        billing = new Billing(partition, site.settings());
        defaultMemory = memory("DefMem");
        maxMemory = memory("MaxMem");
        defaultMemoryPerGpu = source("DefMemPerGPU").count("DefMemPerGPU", 0);
        defaultCpusPerGpu = source("DefCpuPerGPU").count("DefCpuPerGPU", 0);
        long minutes = source("OverTimeLimit").count("OverTimeLimit", 0);
        overTimeLimit = minutes == Integer.MAX_VALUE ? Durations.UNLIMITED : 60 * minutes;
        qos = site.accounts().qos(partition.qos()).orElse(null);
    }

    /** The partition's own settings if they have the key, or else the global ones. */
    Settings source(String key) {
        return partition.options().has(key) ? partition.options() : site.settings();
    }

    private Memory memory(String prefix) {
        for (Settings settings : List.of(partition.options(), site.settings())) {
            long perNode = settings.count(prefix + "PerNode", 0) % Integer.MAX_VALUE;
            long perCpu = settings.count(prefix + "PerCPU", 0) % Integer.MAX_VALUE;
            if (perNode > 0 || perCpu > 0) {
                return new Memory(perNode > 0 ? 0 : perCpu, perNode);
            }
        }
        return new Memory(0, 0);
    }

    /** Why the partition is closed to this user, account or QOS, or null. */
    @Nullable
    public Misfit barred(Identity identity) {
        Optional<Misfit> verdict = access.get(identity);
        if (verdict == null) {
            verdict = Optional.ofNullable(checkAccess(identity));
            access.put(identity, verdict);
        }
        return verdict.orElse(null);
    }

    private @Nullable Misfit checkAccess(Identity who) {
        if (partition.options().bool("RootOnly", false) && !who.user().name().equals("root")) {
            return Misfit.refused("Access/permission denied", "");
        }
        // Only users.sim knows groups; a user of whom it says nothing is let in.
        if (!who.user().group().isEmpty()
                && !permits("AllowGroups", "", who.user().groups())) {
            return Misfit.refused("User's group not permitted to use this partition", "");
        }

        if (!permits("AllowAccounts", "DenyAccounts", coversSubaccounts ? who.accounts() : List.of(who.account()))) {
            String sentence = notPermitted("account", "AllowAccounts", who.account());
            return Misfit.waits(coversSubaccounts ? PendingReasons.PARTITION_CONFIG : sentence, Refused.ACCOUNT);
        }
        if (hasAccounting && !permits("AllowQos", "DenyQos", List.of(who.qos().name()))) {
            return Misfit.waits(notPermitted("QOS", "AllowQos", who.qos().name()), Refused.QOS);
        }
        return null;
    }

    private boolean permits(String allowKey, String denyKey, List<String> names) {
        Settings allowed = partition.options().options(allowKey);
        if (!allowed.all().isEmpty() && !allowed.has("ALL")) {
            return names.stream().anyMatch(allowed::has);
        }
        return names.stream().noneMatch(partition.options().options(denyKey)::has);
    }

    private String notPermitted(String what, String allowKey, String name) {
        String allowed = partition.options().text(allowKey, "ALL");
        String rule = allowed.equalsIgnoreCase("ALL") ? "denies " + name : "allows " + allowed + " not " + name;
        return PendingReasons.notPermitted(what, partition.name() + " " + rule);
    }

    /** Why the request goes beyond the partition's bounds, or null. */
    @Nullable
    public Misfit exceeded(JobRequest request, Demand demand, long timeLimit, Qos jobQos) {
        if (demand.cpus() > total.get(Tres.CPU)) {
            return Misfit.waits(PendingReasons.PARTITION_CONFIG, "More processors requested than permitted");
        }
        // sbatch lowers a stated maximum to the number of tasks.
        int most = request.tasks() > 0 ? Math.min(request.maxNodes(), request.tasks()) : request.maxNodes();
        int asked = Math.max(demand.minNodes(), most);
        if (demand.minNodes() > size
                || (asked > partition.maxNodes() && !jobQos.has(Qos.Flag.PARTITION_MAX_NODES))
                || (demand.maxNodes() < partition.minNodes() && !jobQos.has(Qos.Flag.PARTITION_MIN_NODES))) {
            return Misfit.waits(PendingReasons.PARTITION_NODE_LIMIT, Refused.NODE_COUNT);
        }
        if (!jobQos.has(Qos.Flag.PARTITION_TIME_LIMIT) && timeLimit > partition.maxTime()) {
            return request.timeMin() > partition.maxTime()
                    ? Misfit.refused(Refused.TIME_LIMIT, "")
                    : Misfit.waits(PendingReasons.PARTITION_TIME_LIMIT, Refused.TIME_LIMIT);
        }
        long perNode = Math.max(demand.memoryPerNode(), demand.memoryPerCpu() * demand.minCpusPerNode());
        if (maxMemory.perNode > 0 && perNode > maxMemory.perNode) {
            return Misfit.waits(PendingReasons.MEMORY_LIMIT, "Memory required by task is not available");
        }
        return null;
    }

    /** Why the partition starts no jobs, or null. */
    @Nullable
    public String stopped() {
        return switch (partition.state()) {
            case DOWN -> PendingReasons.PARTITION_DOWN;
            case INACTIVE -> PendingReasons.PARTITION_INACTIVE;
            case UP, DRAIN -> null;
        };
    }

    public boolean acceptsJobs() {
        return partition.state() == Partition.State.UP || partition.state() == Partition.State.DOWN;
    }
}
