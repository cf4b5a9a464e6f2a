package dev.slurmlab.analysis.internal.report;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.internal.metrics.JobRecords;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How full each node was. A record gives only a job's totals, so they are spread over its nodes in proportion to their
 * size; that is exact for jobs on one node and for jobs on whole nodes.
 */
final class NodeUse {
    private static final int COLUMNS = 160;
    private static final int MOMENTS = 400;
    /** Past so many nodes, a row of the grid has hundreds, and neighbours share one load to save memory. */
    private static final int SEPARATE_NODES = 1 << 14;

    private static final int POOLED_NODES = 32;

    /** A node with less than this share of its memory free takes no further job. */
    private static final double FULL_MEMORY = 0.02;

    /** Shares of CPUs in use, by row of neighbouring nodes and then by bin. */
    record Grid(List<String> rows, Bins bins, List<double[]> shares) {}

    private record Held(long cpus, long memory, long gpus) {}

    /** The CPUs in use on one node, or on several together. */
    private final class Pool {
        final Load busyCpus = new Load(columns);
        int members;
    }

    /** One node; its size is 0 if the configuration is unknown. */
    private final class Use {
        final int cpus;
        final long memory;
        final long gpus;
        final Pool pool = joinPool();
        /** For a node with GPUs, how its use of CPUs, memory and GPUs changes from each moment to the next. */
        final double[][] steps;

        Use(int cpus, long memory, long gpus) {
            this.cpus = cpus;
            this.memory = memory;
            this.gpus = gpus;
            steps = new double[gpus == 0 ? 0 : moments.count() + 1][3];
        }

        void add(TimeSpan span, Held held, double part) {
            pool.busyCpus.add(span, part * held.cpus());
            if (gpus > 0) {
                step(span.start(), held, part);
                step(span.end(), held, -part);
            }
        }

        private void step(long time, Held held, double part) {
            double[] step = steps[moments.firstFrom(time)];
            step[0] += part * held.cpus();
            step[1] += part * held.memory();
            step[2] += part * held.gpus();
        }

        double strandedGpuSeconds() {
            double freeCpus = cpus;
            double freeMemory = (double) memory;
            double freeGpus = (double) gpus;
            double stranded = 0;
            for (int moment = 0; moment < steps.length - 1; moment++) {
                freeCpus -= steps[moment][0];
                freeMemory -= steps[moment][1];
                freeGpus -= steps[moment][2];
                if (freeCpus < 0.5 || freeMemory < FULL_MEMORY * memory) {
                    stranded += Math.max(0, freeGpus) * moments.length(moment);
                }
            }
            return stranded;
        }
    }

    private final Bins columns;
    private final Bins moments;
    private final Map<String, Use> nodes = new LinkedHashMap<>();
    private @Nullable Pool lastPool;
    private long unreadable;

    NodeUse(TimeSpan span, List<Node> known) {
        columns = Bins.atMost(COLUMNS, span);
        moments = Bins.atMost(MOMENTS, span);
        for (Node node : known) {
            long gpus = node.gres().stream()
                    .filter(gres -> gres.name().equalsIgnoreCase("gpu"))
                    .mapToLong(Gres::count)
                    .sum();
            nodes.put(node.name(), new Use(node.usableCpus(), node.usableMemory(), gpus));
        }
    }

    private Pool joinPool() {
        if (lastPool == null || nodes.size() < SEPARATE_NODES || lastPool.members == POOLED_NODES) {
            lastPool = new Pool();
        }
        lastPool.members++;
        return lastPool;
    }

    void add(JobRecord job) {
        if (!job.started()) {
            return;
        }
        List<Use> used = nodesOf(job);
        Tres tres = job.allocated();
        Held held = new Held(tres.get(Tres.CPU), tres.get(Tres.MEM), tres.get(Tres.GPU));
        double size = 0;
        for (Use node : used) {
            size += Math.max(1, node.cpus);
        }
        for (TimeSpan span : JobRecords.running(job, columns.span().end())) {
            for (Use node : used) {
                node.add(span, held, Math.max(1, node.cpus) / size);
            }
        }
    }

    /** How many started records had no list of nodes that could be read. */
    long unplaced() {
        return unreadable;
    }

    /** The time that GPUs sat idle on nodes with no CPUs or memory left; NaN if no node is known to have a GPU. */
    double strandedGpuSeconds() {
        List<Use> withGpus =
                nodes.values().stream().filter(node -> node.gpus > 0).toList();
        return withGpus.isEmpty()
                ? Double.NaN
                : withGpus.stream().mapToDouble(Use::strandedGpuSeconds).sum();
    }

    Grid grid(int mostRows) {
        List<String> names =
                nodes.keySet().stream().sorted(HostList.NATURAL_ORDER).toList();
        int perRow = Math.max(1, (names.size() + mostRows - 1) / mostRows);
        List<String> rows = new ArrayList<>();
        List<double[]> shares = new ArrayList<>();
        for (int from = 0; from < names.size(); from += perRow) {
            List<String> row = names.subList(from, Math.min(from + perRow, names.size()));
            rows.add(row.size() == 1 ? row.get(0) : row.get(0) + " to " + row.get(row.size() - 1));
            shares.add(shares(row));
        }
        return new Grid(rows, columns, shares);
    }

    private double[] shares(List<String> row) {
        double[] busy = new double[columns.count()];
        double capacity = 0;
        for (String name : row) {
            Use node = requireNonNull(nodes.get(name));
            double[] means = node.pool.busyCpus.means();
            Arrays.setAll(means, bin -> means[bin] / node.pool.members);
            capacity += node.cpus > 0 ? node.cpus : Arrays.stream(means).max().orElse(0);
            Arrays.setAll(busy, bin -> busy[bin] + means[bin]);
        }
        double total = capacity;
        Arrays.setAll(busy, bin -> total == 0 ? 0 : Math.min(1, busy[bin] / total));
        return busy;
    }

    private List<Use> nodesOf(JobRecord job) {
        Use only = nodes.get(job.nodeList());
        if (only != null) {
            return List.of(only);
        }
        List<Use> used = new ArrayList<>();
        for (String name : names(job.nodeList())) {
            // An import by an earlier version had no limit.
            if (nodes.size() < HostList.MAX_NAMES || nodes.containsKey(name)) {
                used.add(nodes.computeIfAbsent(name, unused -> new Use(0, 0, 0)));
            }
        }
        unreadable += used.isEmpty() ? 1 : 0;
        return used;
    }

    // An export may have cut a list short, or say "None assigned".
    private static List<String> names(String nodeList) {
        try {
            return nodeList.isEmpty() || nodeList.contains(" ") ? List.of() : HostList.expand(nodeList);
        } catch (InputException e) {
            return List.of();
        }
    }
}
