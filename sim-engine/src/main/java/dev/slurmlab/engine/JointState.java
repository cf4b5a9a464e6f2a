package dev.slurmlab.engine;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Site;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The state of several controllers as one. Each keeps its own usage, and the shares are the first one's. */
record JointState(Site site, Split split, List<ClusterState> parts) implements ClusterState {
    private ClusterState of(Job job) {
        return parts.get(split.of(job.entry().partition().name()));
    }

    private ClusterState first() {
        return parts.get(0);
    }

    @Override
    public long now() {
        return parts.stream().mapToLong(ClusterState::now).max().orElseThrow();
    }

    @Override
    public long began() {
        return first().began();
    }

    @Override
    public List<Job> jobs() {
        return parts.stream()
                .flatMap(part -> part.jobs().stream())
                .sorted(Comparator.comparingLong(Job::id))
                .toList();
    }

    @Override
    public List<QueueEntry> queue() {
        return parts.stream().flatMap(part -> part.queue().stream()).toList();
    }

    @Override
    public JobRecord record(Job job) {
        return of(job).record(job);
    }

    @Override
    public String reason(Job job) {
        return of(job).reason(job);
    }

    @Override
    public String dependency(Job job) {
        return of(job).dependency(job);
    }

    @Override
    public Tres billed(int partition, Tres resources) {
        return first().billed(partition, resources);
    }

    @Override
    public Optional<Plan> plan(Job job) {
        return of(job).plan(job);
    }

    @Override
    public List<Job> limitHolders(Job job) {
        return of(job).limitHolders(job);
    }

    @Override
    public Optional<LimitInTheWay> limitInTheWay(Job job) {
        return of(job).limitInTheWay(job);
    }

    @Override
    public List<PriorityTerm> priorityTerms(QueueEntry entry) {
        return of(entry.job()).priorityTerms(entry);
    }

    @Override
    public List<Share> shares() {
        return first().shares();
    }

    @Override
    public Tres committedMinutes(int association) {
        return first().committedMinutes(association);
    }

    @Override
    public NodeStatus node(int index) {
        return parts.get(split.ofNode(index)).node(index);
    }

    @Override
    public List<Reservation> reservations() {
        return first().reservations();
    }

    @Override
    public Map<String, Long> licensesInUse() {
        return sum(ClusterState::licensesInUse);
    }

    @Override
    public Map<String, Long> counters() {
        return sum(ClusterState::counters);
    }

    private Map<String, Long> sum(Function<ClusterState, Map<String, Long>> counts) {
        Map<String, Long> all = new LinkedHashMap<>();
        parts.forEach(part -> counts.apply(part).forEach((name, count) -> all.merge(name, count, Long::sum)));
        return all;
    }
}
