package dev.slurmlab.analysis.report;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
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

    /** Past so many nodes, a row of the grid has hundreds, and neighbours share one load to save memory. */
    private static final int SEPARATE_NODES = 1 << 14;

    private static final int POOLED_NODES = 32;

    /** Shares of CPUs in use, by row of neighbouring nodes and then by bin. */
    record Grid(List<String> rows, Bins bins, List<double[]> shares) {}

    /** The CPUs in use on one node, or on several together. */
    private final class Pool {
        final Load busyCpus = new Load(columns);
        int members;
    }

    /** One node; its size is 0 if the configuration is unknown. */
    private record Use(int cpus, Pool pool) {}

    private final Bins columns;

    private final Map<String, Use> nodes = new LinkedHashMap<>();
    private @Nullable Pool lastPool;
    private long unreadable;

    NodeUse(TimeSpan span, List<Node> known) {
        columns = Bins.atMost(COLUMNS, span);

        known.forEach(node -> nodes.put(node.name(), new Use(node.usableCpus(), joinPool())));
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
        long cpus = job.allocated().get(Tres.CPU);
        double size = 0;
        for (Use node : used) {
            size += Math.max(1, node.cpus);
        }
        for (TimeSpan span : JobRecords.running(job, columns.span().end())) {
            for (Use node : used) {
                node.pool.busyCpus.add(span, Math.max(1, node.cpus) / size * cpus);
            }
        }
    }

    /** How many started records had no list of nodes that could be read. */
    long unplaced() {
        return unreadable;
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
        for (String name : HostList.expandOrEmpty(job.wholeNodeList())) {
            // An import by an earlier version had no limit.
            if (nodes.size() < HostList.MAX_NAMES || nodes.containsKey(name)) {
                used.add(nodes.computeIfAbsent(name, unused -> new Use(0, joinPool())));
            }
        }
        unreadable += used.isEmpty() ? 1 : 0;
        return used;
    }
}
