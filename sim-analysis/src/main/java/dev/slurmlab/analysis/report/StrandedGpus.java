package dev.slurmlab.analysis.report;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds GPUs that a waiting job could have had, but that sat idle on nodes with no CPU or memory left. It looks at
 * evenly spaced moments, and spreads a job over its nodes as {@link NodeUse} does.
 */
final class StrandedGpus {
    private static final int MOMENTS = 400;

    /** A node with less than this share of its memory free takes no further job. */
    private static final double FULL_MEMORY = 0.02;

    private static final List<String> RESOURCES = List.of(Tres.CPU, Tres.MEM, Tres.GPU);

    /** {@code type} is empty for any. */
    private record Want(String partitions, String type) {}

    /** {@code steps} has the change in each of the resources in use, from each moment to the next. */
    private record Host(Node node, Set<String> partitions, List<double[]> steps) {
        boolean serves(Want want) {
            return Splitter.on(',')
                            .splitToStream(want.partitions)
                            .anyMatch(name -> name.isEmpty() || partitions.contains(name))
                    && (want.type.isEmpty()
                            || node.gres().stream().anyMatch(gres -> gres.type().equals(want.type)));
        }
    }

    private final Bins moments;
    private final Map<String, Integer> cpusOfNode = new HashMap<>();
    private final Map<String, Host> hosts = new LinkedHashMap<>();
    private final Set<String> types = new TreeSet<>();
    private final Map<Want, double[]> wantSteps = new LinkedHashMap<>();

    StrandedGpus(TimeSpan span, Optional<Cluster> cluster) {
        moments = Bins.atMost(MOMENTS, span);
        for (Node node : cluster.map(Cluster::nodes).orElse(List.of())) {
            cpusOfNode.put(node.name(), node.usableCpus());
            if (Gres.gpus(node.gres()) > 0) {
                hosts.put(
                        node.name(),
                        new Host(node, new HashSet<>(), List.of(new double[RESOURCES.size()][moments.count() + 1])));
                node.gres().forEach(gres -> types.add(gres.type()));
            }
        }
        for (Partition partition : cluster.map(Cluster::partitions).orElse(List.of())) {
            partition.nodes().stream()
                    .flatMap(name -> Stream.ofNullable(hosts.get(name)))
                    .forEach(host -> host.partitions.add(partition.name()));
        }
    }

    void add(JobRecord job) {
        if (hosts.isEmpty()) {
            return;
        }
        long now = moments.span().end();
        Tres asked = job.requested().has(Tres.GPU) ? job.requested() : job.allocated();
        if (asked.get(Tres.GPU) > 0) {
            String type = types.stream()
                    .filter(one -> job.requested().has(Tres.GPU + ":" + one))
                    .findFirst()
                    .orElse("");
            double[] steps = wantSteps.computeIfAbsent(
                    new Want(job.partition(), type), absent -> new double[moments.count() + 1]);
            step(
                    steps,
                    JobRecords.queued(job, now),
                    (double) asked.get(Tres.GPU) * job.jobId().count());
        }
        List<String> names = HostList.expandOrEmpty(job.wholeNodeList());
        double size = names.stream()
                .mapToDouble(name -> cpusOfNode.getOrDefault(name, 1))
                .sum();
        for (String name : names) {
            Host host = hosts.get(name);
            for (int i = 0; host != null && i < RESOURCES.size(); i++) {
                for (TimeSpan span : JobRecords.running(job, now)) {
                    step(
                            host.steps.get(i),
                            span,
                            job.allocated().get(RESOURCES.get(i)) * (host.node.usableCpus() / size));
                }
            }
        }
    }

    /** NaN if no node is known to have a GPU. */
    double seconds(TimeSpan window) {
        Map<Want, double[]> unmet = new LinkedHashMap<>();
        wantSteps.forEach((want, steps) -> unmet.put(want, levels(steps)));
        double seconds = hosts.isEmpty() ? Double.NaN : 0;
        for (Host host : hosts.values()) {
            double[] idle = idleOnFullNode(host);
            for (double[] wanted : Maps.filterKeys(unmet, host::serves).values()) {
                for (int moment = 0; moment < moments.count(); moment++) {
                    double gpus = Math.min(idle[moment], wanted[moment]);
                    idle[moment] -= gpus;
                    wanted[moment] -= gpus;
                    seconds += gpus * window.shared(new TimeSpan(moments.start(moment), moments.start(moment + 1)));
                }
            }
        }
        return seconds;
    }

    private static double[] idleOnFullNode(Host host) {
        double[] cpus = levels(host.steps.get(0));
        double[] memory = levels(host.steps.get(1));
        double[] gpus = levels(host.steps.get(2));
        Node node = host.node;
        Arrays.setAll(
                gpus,
                moment -> cpus[moment] > node.usableCpus() - 0.5
                                || memory[moment] > (1 - FULL_MEMORY) * node.usableMemory()
                        ? Math.max(0, Gres.gpus(node.gres()) - gpus[moment])
                        : 0);
        return gpus;
    }

    private void step(double[] steps, TimeSpan span, double amount) {
        steps[moments.firstFrom(span.start())] += amount;
        steps[moments.firstFrom(span.end())] -= amount;
    }

    private static double[] levels(double[] steps) {
        double[] levels = steps.clone();
        for (int i = 1; i < levels.length; i++) {
            levels[i] += levels[i - 1];
        }
        return levels;
    }
}
