package dev.slurmlab.analysis.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds nodes that stood idle although a waiting job would have fitted on them for its whole limit. Backfill would have
 * used such a gap, so something that the export does not show kept the nodes or the job back.
 */
final class IdleNodes {
    /** Shorter gaps and waits come of scheduling intervals. */
    static final long LEAST_WAIT = 10 * 60;

    private static final long LEAST_GAP = 30 * 60;

    /** Nodes that were idle for the same span. */
    record Span(TimeSpan time, String nodeList, int nodes) {}

    /** Nodes of one partition that are alike, so that a job that ran on one could have run on any. */
    private record Pool(String partition, List<Object> kind) {}

    private final Cluster cluster;
    private final TimeSpan window;
    private final List<RangeSet<Long>> gaps = new ArrayList<>();
    private final Map<Pool, int[]> pools = new HashMap<>();
    private final IdentityHashMap<Schedule.Run, Pool> poolOfRun = new IdentityHashMap<>();
    private final Map<TimeSpan, NodeMask> found =
            new TreeMap<>(Comparator.comparingLong(TimeSpan::start).thenComparingLong(TimeSpan::end));

    private IdleNodes(Cluster cluster, TimeSpan window) {
        this.cluster = cluster;
        this.window = window;
        cluster.nodes().forEach(node -> gaps.add(TreeRangeSet.create(List.of(range(window)))));
    }

    /** The spans in order of their beginnings, without the time that {@code known} accounts for. */
    static List<Span> find(
            Cluster cluster, Schedule schedule, List<Schedule.Withheld> known, Predicate<Schedule.Run> mayWitness) {
        IdleNodes search = new IdleNodes(cluster, schedule.bins.span());
        schedule.runs.forEach(search::occupy);
        known.forEach(away -> search.occupy(search.nodes(away.nodeList()), away.span()));
        schedule.forEachStep(
                LEAST_WAIT,
                (waiting, step) -> search.examine(waiting.stream().filter(mayWitness), schedule.bins.start(step)));
        return search.found.entrySet().stream()
                .map(span -> new Span(
                        span.getKey(),
                        cluster.hostList(span.getValue()),
                        span.getValue().count()))
                .toList();
    }

    static double nodeSeconds(List<Span> spans) {
        return spans.stream()
                .mapToDouble(span -> (double) span.time().length() * span.nodes())
                .sum();
    }

    /** Commands that drain the nodes for those spans, with times that count from {@code origin}. */
    static Workload asEvents(List<Span> spans, long origin) {
        List<AdminCommand> commands = new ArrayList<>();
        // Within a second, a node's span must end before its next begins.
        spans.forEach(span -> commands.add(update(span, span.time().end() - origin, Settings.of("State=RESUME"))));
        Settings drain = Settings.of("State=DRAIN", "Reason=idle while jobs waited");
        spans.forEach(span -> commands.add(update(span, span.time().start() - origin, drain)));
        return Workload.of(commands);
    }

    private static AdminCommand update(Span span, long time, Settings options) {
        return JobEvents.nodeUpdate(time, span.nodeList(), options);
    }

    private void occupy(Schedule.Run run) {
        int[] nodes = nodes(run.nodeList());
        occupy(nodes, run.running());
        if (nodes.length > 0 && run.queued().length() >= LEAST_WAIT) {
            poolOfRun.put(run, new Pool(run.partition(), kind(cluster.node(nodes[0]))));
        }
    }

    private void occupy(int[] nodes, TimeSpan span) {
        if (span.overlaps(window)) {
            Arrays.stream(nodes).forEach(node -> gaps.get(node).remove(range(span)));
        }
    }

    private void examine(Stream<Schedule.Run> waiting, long now) {
        Map<Pool, List<Schedule.Run>> byPool =
                waiting.filter(poolOfRun::containsKey).collect(Collectors.groupingBy(poolOfRun::get));
        byPool.forEach((pool, runs) -> examine(pools.computeIfAbsent(pool, this::members), runs, now));
    }

    private void examine(int[] nodes, List<Schedule.Run> waiting, long now) {
        long[] ends = Arrays.stream(nodes)
                .mapToLong(node -> idleUntil(node, now))
                .sorted()
                .toArray();
        long needed = waiting.stream()
                .filter(run -> run.nodes() <= ends.length && ends[ends.length - run.nodes()] >= now + run.length())
                .mapToLong(run -> now + run.length())
                .min()
                .orElse(Long.MAX_VALUE);
        for (int node : nodes) {
            if (idleUntil(node, now) >= needed) {
                Range<Long> gap = requireNonNull(gaps.get(node).rangeContaining(now));
                TimeSpan span = new TimeSpan(gap.lowerEndpoint(), gap.upperEndpoint());
                found.computeIfAbsent(span, absent -> new NodeMask(cluster.size()))
                        .add(node);
            }
        }
    }

    /** The end of the long gap that a node is in, or {@link Times#UNKNOWN}. */
    private long idleUntil(int node, long now) {
        Range<Long> gap = gaps.get(node).rangeContaining(now);
        return gap == null || gap.upperEndpoint() - gap.lowerEndpoint() < LEAST_GAP
                ? Times.UNKNOWN
                : gap.upperEndpoint();
    }

    private int[] members(Pool pool) {
        return cluster.partitions().stream()
                .filter(one -> pool.partition().isEmpty()
                        ? one.isDefault()
                        : one.name().equals(pool.partition()))
                .flatMap(one -> one.nodes().stream())
                .mapToInt(cluster::indexOf)
                .filter(node -> kind(cluster.node(node)).equals(pool.kind()))
                .toArray();
    }

    private int[] nodes(String nodeList) {
        return HostList.expandOrEmpty(nodeList).stream()
                .mapToInt(cluster::indexOf)
                .filter(node -> node >= 0)
                .toArray();
    }

    private static List<Object> kind(Node node) {
        return List.of(node.cpus(), node.memory(), node.features(), node.gres());
    }

    private static Range<Long> range(TimeSpan span) {
        return Range.closedOpen(span.start(), span.end());
    }
}
