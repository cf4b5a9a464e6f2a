package dev.slurmlab.formats.replay;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A job that ran proves that its partition could take it. One that now could not is widened, to just what ran. */
final class ProvenPartitions {

    private enum Bound {
        MAX_TIME("MaxTime"),
        MAX_NODES("MaxNodes"),
        MIN_NODES("MinNodes"),
        MAX_MEM("MaxMemPerNode");

        final String key;

        Bound(String key) {
            this.key = key;
        }
    }

    private record Need(long amount, Location where) {}

    private final Site site;
    private final Amendments amendments;
    private final Map<String, Map<Bound, Need>> needs = new LinkedHashMap<>();
    private final Map<String, Long> cpus = new HashMap<>();
    private final Map<String, Set<String>> lostNodes = new LinkedHashMap<>();

    ProvenPartitions(Site site, Amendments amendments) {
        this.site = site;
        this.amendments = amendments;
    }

    void ran(JobRecord job, Partition partition, Location where) {
        long nodes = job.allocated().get(Tres.NODE);
        if (job.timeLimit() > partition.maxTime() && !isExempt(job, Qos.Flag.PARTITION_TIME_LIMIT)) {
            need(partition, Bound.MAX_TIME, job.timeLimit(), where);
        }
        if (nodes > partition.maxNodes() && !isExempt(job, Qos.Flag.PARTITION_MAX_NODES)) {
            need(partition, Bound.MAX_NODES, nodes, where);
        }
        if (Math.max(1, nodes) < partition.minNodes() && !isExempt(job, Qos.Flag.PARTITION_MIN_NODES)) {
            need(partition, Bound.MIN_NODES, Math.max(1, nodes), where);
        }
        long memory = LongMath.divide(job.requested().get(Tres.MEM), Math.max(1, nodes), RoundingMode.CEILING);
        if (memory > 0 && memory > valueOf(partition, Bound.MAX_MEM)) {
            need(partition, Bound.MAX_MEM, memory, where);
        }
        long room = cpus.computeIfAbsent(
                partition.name(),
                name -> site.cluster()
                        .total(site.cluster().mask(partition.nodes()))
                        .get(Tres.CPU));
        if (nodes > partition.nodes().size() || job.allocated().get(Tres.CPU) > room) {
            lostNodes
                    .computeIfAbsent(partition.name(), name -> new TreeSet<>())
                    .addAll(HostList.expandOrEmpty(job.nodeList()));
        }
    }

    private boolean isExempt(JobRecord job, Qos.Flag flag) {
        return site.accounts().qos(job.qos()).filter(qos -> qos.has(flag)).isPresent();
    }

    private void need(Partition partition, Bound bound, long amount, Location where) {
        needs.computeIfAbsent(partition.name(), name -> new EnumMap<>(Bound.class))
                .merge(
                        bound,
                        new Need(amount, where),
                        (one, other) -> other.amount > one.amount == (bound != Bound.MIN_NODES) ? other : one);
    }

    private long valueOf(Partition partition, Bound bound) {
        return switch (bound) {
            case MAX_TIME -> partition.maxTime();
            case MAX_NODES -> partition.maxNodes();
            case MIN_NODES -> partition.minNodes();
            case MAX_MEM -> {
                boolean own = partition.options().has(bound.key)
                        || partition.options().has("MaxMemPerCPU");
                long most = (own ? partition.options() : site.settings()).number(bound.key, 0, 0, Long.MAX_VALUE);
                yield most == 0 ? Long.MAX_VALUE : most;
            }
        };
    }

    private static Partition with(Partition partition, Bound bound, long amount) {
        Partition.Builder changed = partition.toBuilder();
        return (switch (bound) {
                    case MAX_TIME ->
                        changed.maxTime(
                                        amount / 60 < Integer.MAX_VALUE
                                                ? Durations.roundUpToMinute(amount)
                                                : Durations.UNLIMITED)
                                .defaultTime(partition.defaultTime().orElse(partition.maxTime()));
                    case MAX_NODES -> changed.maxNodes(Ints.saturatedCast(amount));
                    case MIN_NODES -> changed.minNodes(Ints.saturatedCast(amount));
                    case MAX_MEM -> changed.options(partition.options().with(bound.key, Long.toString(amount)));
                })
                .build();
    }

    void finish() {
        needs.forEach((name, bounds) -> bounds.forEach((bound, need) -> {
            long old = valueOf(site.cluster().partition(name).orElseThrow(), bound);
            String shown = bound == Bound.MAX_TIME ? Durations.format(need.amount) : Long.toString(need.amount);
            amendments.note(need.where, ProvenLimits.LIFTED, bound.key + " of partition " + name + " to " + shown);
            // A variant that has a value of its own keeps it.
            amendments.partitions.put(name, one -> valueOf(one, bound) == old ? with(one, bound, need.amount) : one);
        }));
        lostNodes.forEach((name, used) -> {
            List<String> old = site.cluster().partition(name).orElseThrow().nodes();
            used.addAll(old);
            List<String> all = site.cluster().nodes().stream()
                    .map(Node::name)
                    .filter(used::contains)
                    .toList();
            if (all.size() > old.size()) {
                amendments.note(
                        Location.NONE,
                        "partitions are now too small for jobs that ran in them; each gets back those jobs' nodes",
                        name);
                amendments.partitions.put(
                        name,
                        one -> one.nodes().equals(old)
                                ? one.toBuilder().nodes(all).build()
                                : one);
            }
        });
    }
}
