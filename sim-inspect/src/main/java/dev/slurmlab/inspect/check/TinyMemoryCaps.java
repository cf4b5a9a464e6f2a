package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Judges caps on memory without a workload, by what the smallest job gets when it asks for none. */
final class TinyMemoryCaps {
    /** The yardstick where there is no default. A whole node would not do, since many sound caps are below that. */
    private static final long MODEST_MB = 1024;

    /** Slurm meets MaxMemPerCPU by adding CPUs, and a site may well mean a default job to get a few. */
    private static final int FEW_CPUS = 8;

    /** {@code cpus} is over how many CPUs the job might reasonably be spread. */
    private record Need(long megabytes, int cpus, String source) {}

    private final Site site;
    private final Caps caps;
    private final Map<String, Need> needs = new HashMap<>();

    TinyMemoryCaps(Site site, Caps caps) {
        this.site = site;
        this.caps = caps;
        site.cluster().partitions().stream()
                .filter(partition -> !partition.nodes().isEmpty())
                .forEach(partition -> needs.put(partition.name(), need(partition)));
    }

    /** What is wrong with the cap, as the rest of a sentence. A cap of 0 is meant: it lifts the limit or shuts all out. */
    Optional<String> fault(Cap cap) {
        long allowed = caps.isRelative(cap) ? 0 : cap.megabytes().orElse(0L);
        if (allowed == 0) {
            return Optional.empty();
        }
        List<Need> under = partitionsUnder(cap).stream()
                .flatMap(partition -> Optional.ofNullable(needs.get(partition.name())).stream())
                .toList();
        boolean perCpu = cap.key().equals("MaxMemPerCPU");
        return under.stream()
                .min(Comparator.comparingLong(Need::megabytes))
                .filter(least -> under.stream().allMatch(need -> allowed * (perCpu ? need.cpus : 1) < need.megabytes))
                .map(least -> "is below the " + least.megabytes + " MB " + least.source);
    }

    private List<Partition> partitionsUnder(Cap cap) {
        return switch (cap.level()) {
            case CLUSTER ->
                partitions(one ->
                        !one.options().has("MaxMemPerNode") && !one.options().has("MaxMemPerCPU"));
            case PARTITION -> partitions(one -> one.name().equals(cap.owner()));
            case QOS -> {
                List<Partition> attached = partitions(one -> one.qos().equalsIgnoreCase(cap.owner()));
                yield attached.isEmpty() ? site.cluster().partitions() : attached;
            }
            case ASSOCIATION ->
                partitions(one -> caps.holders(cap).stream()
                        .anyMatch(holder -> holder.partition().isEmpty()
                                || holder.partition().equalsIgnoreCase(one.name())));
        };
    }

    private List<Partition> partitions(Predicate<Partition> test) {
        return site.cluster().partitions().stream().filter(test).toList();
    }

    private Need need(Partition partition) {
        Cluster cluster = site.cluster();
        int cpus = partition.nodes().stream()
                .map(name -> cluster.node(cluster.indexOf(name)))
                .mapToInt(Node::usableCpus)
                .reduce(1, Math::max);
        for (Settings settings : List.of(partition.options(), site.settings())) {
            // UNLIMITED, which is read as the largest int, means no default.
            long perNode = settings.count("DefMemPerNode", 0) % Integer.MAX_VALUE;
            long perCpu = settings.count("DefMemPerCPU", 0) % Integer.MAX_VALUE;
            if (perNode > 0) {
                return new Need(perNode, cpus, "that a job gets by default (DefMemPerNode)");
            } else if (perCpu > 0) {
                return new Need(perCpu, Math.min(cpus, FEW_CPUS), "that a job gets by default (DefMemPerCPU)");
            }
        }
        Tres total = cluster.total(cluster.mask(partition.nodes()));
        long share = total.get(Tres.MEM) / Math.max(1, total.get(Tres.CPU));
        return new Need(Math.min(MODEST_MB, share), Math.min(cpus, FEW_CPUS), "of a modest job on one CPU");
    }
}
