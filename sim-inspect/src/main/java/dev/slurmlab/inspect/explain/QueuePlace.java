package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a pending job stands in the queue at one moment. */
final class QueuePlace {
    private final ClusterState state;
    private final List<QueueEntry> queue;
    private final Job job;
    private final QueueEntry entry;

    /** Of a job in several partitions, this takes the one in which it ran. A history is placed, not {@code scheduled}. */
    QueuePlace(ClusterState state, Job job, String partition, boolean scheduled) {
        this.state = state;
        this.job = job;
        queue = scheduled ? state.queue() : inOrder(state);
        entry = job.entries().stream()
                .filter(one -> one.partition().name().equals(partition))
                .findFirst()
                .orElse(job.entry());
    }

    private static List<QueueEntry> inOrder(ClusterState state) {
        return state.jobs().stream()
                .filter(one -> one.state() == JobState.PENDING
                        && one.eligibleTime() != Times.UNKNOWN
                        && one.eligibleTime() <= state.now())
                .flatMap(one -> one.entries().stream())
                .sorted(Comparator.comparingInt(
                                (QueueEntry one) -> -one.partition().priorityTier())
                        .thenComparingLong(one -> -one.priority()))
                .toList();
    }

    /** The pending job of a record. Until it starts, a task is part of its array's. */
    static Optional<Job> find(List<Job> jobs, JobRecord record) {
        List<Job> pending =
                jobs.stream().filter(one -> one.state() == JobState.PENDING).toList();
        return pending.stream()
                .filter(one -> one.displayId().equals(record.displayId()))
                .findFirst()
                .or(() ->
                        pending.stream().filter(one -> one.id() == record.id()).findFirst())
                .or(() -> pending.stream()
                        .filter(one -> one.id() == record.jobId().number())
                        .findFirst())
                .or(() -> pending.stream()
                        .filter(one -> one.displayId().startsWith(record.jobId().number() + "_["))
                        .findFirst());
    }

    /** The nodes of its partitions and features that also have the GRES, CPUs and memory that the job needs on each. */
    static NodeMask usable(Cluster cluster, Job job) {
        NodeMask usable = new NodeMask(cluster.size());
        for (QueueEntry entry : job.entries()) {
            Demand demand = entry.demand();
            List<Gres> needed = Stream.of(
                            demand.gresPerNode(), demand.gresPerJob(), demand.gresPerTask(), demand.gresPerSocket())
                    .flatMap(List::stream)
                    .toList();
            for (int index : entry.possibleNodes().toArray()) {
                Node node = cluster.node(index);
                if (node.cpus() >= demand.minFreeCpus()
                        && (demand.memoryPerNode() == Demand.ALL_MEMORY || node.memory() >= demand.memoryPerNode())
                        && needed.stream()
                                .allMatch(gres ->
                                        has(node, gres) >= (demand.gresPerNode().contains(gres) ? gres.count() : 1))) {
                    usable.add(index);
                }
            }
        }
        return usable;
    }

    private static long has(Node node, Gres wanted) {
        return Stream.concat(node.gres().stream(), node.unconsumedGres().stream())
                .filter(gres -> gres.serves(wanted))
                .mapToLong(Gres::count)
                .sum();
    }

    /** The weighted parts of a pending entry's priority, without those that are not in use. */
    static Map<String, Long> parts(ClusterState state, QueueEntry entry) {
        Map<String, Long> parts = new LinkedHashMap<>();
        for (PriorityTerm term : state.priorityTerms(entry)) {
            if (term.value() != 0 || term.weight() > 1) {
                parts.put(term.name(), Math.round(term.value()));
            }
        }
        return parts;
    }

    /** The jobs before it that can block it: those of any partition that has nodes which it could use. */
    List<Job> ahead() {
        return aheadAmong(queue);
    }

    /** The same in the order of a listing, without the jobs that it shows to wait for something other than their turn. */
    List<Job> aheadIn(List<JobRecord> listed) {
        Map<String, Integer> ranks = new HashMap<>();
        for (int rank = 0; rank < listed.size(); rank++) {
            JobRecord other = listed.get(rank);
            if (other.reason().isEmpty()
                    || PendingReasons.isContention(other.reason())
                    || other.displayId().equals(job.displayId())) {
                ranks.put(other.displayId(), rank);
            }
        }
        return aheadAmong(queue.stream()
                .filter(one ->
                        one.job().equals(job) || ranks.containsKey(one.job().displayId()))
                .sorted(Comparator.comparingInt(
                                (QueueEntry one) -> -one.partition().priorityTier())
                        .thenComparingInt(one -> ranks.getOrDefault(one.job().displayId(), listed.size())))
                .toList());
    }

    private List<Job> aheadAmong(List<QueueEntry> order) {
        if (!order.contains(entry)) {
            return List.of();
        }
        NodeMask usable = usable(state.site().cluster(), job);
        return pending(order.stream()
                .takeWhile(other -> !other.job().equals(job))
                .filter(other ->
                        other.partitionIndex() == entry.partitionIndex() || usable.intersects(other.possibleNodes())));
    }

    /** Empty while the job is not eligible. */
    Optional<Explanation.Standing> standing(long time) {
        List<Job> rivals = pending(queue.stream().filter(other -> other.partitionIndex() == entry.partitionIndex()));
        int rank = rivals.indexOf(job) + 1;
        return rank == 0
                ? Optional.empty()
                : Optional.of(new Explanation.Standing(
                        time, entry.partition().name(), entry.priority(), rank, rivals.size(), parts(state, entry)));
    }

    private static List<Job> pending(Stream<QueueEntry> entries) {
        return entries.map(QueueEntry::job)
                .filter(job -> job.state() == JobState.PENDING)
                .distinct()
                .toList();
    }
}
