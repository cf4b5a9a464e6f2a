package dev.slurmlab.priority.internal;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Billing;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/** The factors that stay the same while a job waits. */
final class StaticFactors {
    /** What Slurm divides by for a job with no time limit. */
    private static final double UNLIMITED_MINUTES = 0xFFFF_FFFFL;

    private static final String LICENSE = "license/";

    private final PriorityConfig config;
    private final Cluster cluster;
    private final double clusterCpus;
    private final double[] associationFactors;
    private final double partitionScale;
    private final double qosScale;

    /** By partition, what the request for each weighted TRES is divided by. */
    private final double[][] tresScales;

    StaticFactors(PriorityConfig config, Site site) {
        this.config = config;
        cluster = site.cluster();
        clusterCpus = cluster.nodes().stream().mapToDouble(Node::cpus).sum();
        long[] priorities = inheritedPriorities(site.accounts());
        double associationScale = scale(PriorityFlag.NO_NORMAL_ASSOC, Arrays.stream(priorities));
        associationFactors = Arrays.stream(priorities)
                .mapToDouble(priority -> Ratio.of((double) priority, associationScale))
                .toArray();
        partitionScale = scale(
                PriorityFlag.NO_NORMAL_PART, cluster.partitions().stream().mapToLong(Partition::priorityJobFactor));
        qosScale =
                scale(PriorityFlag.NO_NORMAL_QOS, site.accounts().qos().stream().mapToLong(Qos::priority));
        tresScales = cluster.partitions().stream()
                .map(partition -> tresScales(site, partition))
                .toArray(double[][]::new);
    }

    /** Whether these factors still hold, which they do until a partition is updated. */
    @SuppressWarnings("ReferenceEquality") // It is asked for every job, and a cluster is large.
    boolean describe(Site site) {
        return site.cluster() == cluster;
    }

    /** Whether some partition has any of the weighted TRES at this position. */
    boolean hasTres(int position) {
        return Arrays.stream(tresScales).anyMatch(scales -> scales[position] > 0);
    }

    double association(Job job) {
        return job.association() < 0 ? 0 : associationFactors[job.association()];
    }

    double partition(QueueEntry entry) {
        return Ratio.of(entry.partition().priorityJobFactor(), partitionScale);
    }

    double qos(Job job) {
        return Ratio.of((double) job.qos().priority(), qosScale);
    }

    double tres(QueueEntry entry, int position) {
        long requested =
                entry.requestedTres().get(config.tresWeights.get(position).name());
        return Ratio.of((double) requested, tresScales[entry.partitionIndex()][position]);
    }

    /** The CPUs of the whole nodes that an entry would get. */
    long wholeNodeCpus(QueueEntry entry) {
        long perNode = cluster.node(Math.max(0, entry.possibleNodes().next(0))).cpus();
        return perNode * Math.max(entry.demand().minNodes(), (entry.demand().cpus() - 1) / perNode + 1);
    }

    double jobSize(QueueEntry entry, double cpus) {
        double nodes = (double) entry.requestedTres().get(Tres.NODE);
        double allNodes = cluster.size();
        double factor;
        if (config.has(PriorityFlag.SMALL_RELATIVE_TO_TIME)) {
            double minutes = Math.min(UNLIMITED_MINUTES, (double) entry.timeLimit() / 60);
            double size = Ratio.of(Math.max(cpus, nodes * clusterCpus / allNodes), minutes) / clusterCpus;
            factor = config.favorSmall ? 1 - size : size;
        } else if (config.favorSmall) {
            factor = ((allNodes - nodes) / allNodes + (clusterCpus - cpus) / clusterCpus) / 2;
        } else {
            factor = (nodes / allNodes + cpus / clusterCpus) / 2;
        }
        return Math.max(0, Math.min(1, factor));
    }

    private double scale(PriorityFlag optOut, LongStream values) {
        return config.normalizes(optOut) ? (double) values.max().orElse(0) : 1;
    }

    private static long[] inheritedPriorities(Accounts accounts) {
        int[] parents = accounts.parents();
        long[] priorities = new long[parents.length];
        for (int i = 0; i < parents.length; i++) {
            long inherited = parents[i] < 0 ? 0 : priorities[parents[i]];
            priorities[i] = accounts.associations().get(i).priority().orElse(inherited);
        }
        return priorities;
    }

    private double[] tresScales(Site site, Partition partition) {
        if (config.tresWeights.isEmpty()) {
            return new double[0];
        }
        Tres total = cluster.total(cluster.mask(partition.nodes()));
        for (Map.Entry<String, Long> license : site.licenses().entrySet()) {
            total = total.with(LICENSE + license.getKey().toLowerCase(Locale.ROOT), license.getValue());
        }
        Tres offered = total.with(Tres.BILLING, (long) new Billing(partition, site.settings()).of(total));
        return config.tresWeights.stream()
                .mapToDouble(tres -> scale(PriorityFlag.NO_NORMAL_TRES, LongStream.of(offered.get(tres.name()))))
                .toArray();
    }
}
