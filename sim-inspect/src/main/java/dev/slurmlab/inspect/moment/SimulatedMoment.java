package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A paused simulation. */
final class SimulatedMoment extends Moment {
    private final ClusterState state;
    private final Observer observer;
    private final Site site;
    private final Settings trackedNames;

    SimulatedMoment(ClusterState state, Observer observer) {
        super(
                state.now(),
                state.site().release(),
                state.site().settings().text("ClusterName", ""),
                Optional.of(state.site()));
        this.state = state;
        this.observer = observer;
        site = state.site();
        trackedNames = site.settings().options("AccountingStorageTRES");
    }

    @Override
    public List<JobView> jobs() {
        Map<Long, JobView> byId = new TreeMap<>();
        observer.endedJobs().forEach(job -> byId.put(job.record().id(), job));
        state.jobs().forEach(job -> byId.put(job.id(), view(job)));
        return List.copyOf(byId.values());
    }

    private JobView view(Job job) {
        JobRecord record = state.record(job);
        JobView.Details details = JobView.Details.of(job);
        if (job.state().isEnded()) {
            return JobView.ended(record, details, true);
        }
        JobView.Outlook outlook =
                job.state() == JobState.PENDING ? expectation(job) : JobView.Outlook.of(record, job.limitEnd());
        return new JobView(record, details, false, state.reason(job), state.dependency(job), outlook);
    }

    private JobView.Outlook expectation(Job job) {
        Optional<ClusterState.Plan> plan = state.plan(job);
        long start = plan.map(one -> Math.max(one.start(), now()))
                .orElse(job.eligibleTime() > now() ? job.eligibleTime() : Times.UNKNOWN);
        long limit = job.entry().timeLimit();
        return new JobView.Outlook(
                start,
                start == Times.UNKNOWN || limit >= Durations.UNLIMITED ? Times.UNKNOWN : start + limit,
                plan.map(one -> site.cluster().hostList(one.nodes())).orElse(""),
                plan.isPresent() ? observer.lastCycleTime() : job.submitTime());
    }

    @Override
    public List<NodeView> nodes() {
        Cluster cluster = site.cluster();
        Tres[] held = new Tres[cluster.size()];
        Arrays.fill(held, Tres.NONE);
        long[] lastBusy =
                IntStream.range(0, held.length).mapToLong(observer::lastBusy).toArray();
        for (Job job : state.jobs()) {
            if (job.state() == JobState.RUNNING || job.state() == JobState.SUSPENDED) {
                hold(job, held, lastBusy);
            }
        }
        return IntStream.range(0, held.length)
                .mapToObj(index -> new NodeView(cluster.node(index), state.node(index), held[index], lastBusy[index]))
                .toList();
    }

    private void hold(Job job, Tres[] held, long[] lastBusy) {
        Allocation allocation = job.allocation();
        boolean suspended = job.state() == JobState.SUSPENDED;
        long suspendedAt = suspended ? suspendedSince(job) : 0;
        for (int position = 0; position < allocation.size(); position++) {
            int node = allocation.node(position);
            Tres sum = TresSums.add(held[node], Tres.CPU, suspended ? 0 : allocation.cpus(position));
            sum = TresSums.add(sum, Tres.MEM, allocation.memory(position));
            List<Gres> kinds = site.cluster().node(node).gres();
            for (int kind = 0; kind < kinds.size(); kind++) {
                sum = TresSums.add(sum, kinds.get(kind), allocation.gres(position, kind));
            }
            held[node] = sum;
            lastBusy[node] = Math.max(lastBusy[node], suspendedAt);
        }
    }

    private long suspendedSince(Job job) {
        List<TimeSpan> spans = state.record(job).suspensions();
        return spans.get(spans.size() - 1).start();
    }

    @Override
    public List<Reservation> reservations() {
        return state.reservations();
    }

    @Override
    public Map<String, Long> licensesInUse() {
        return state.licensesInUse();
    }

    @Override
    public List<PriorityRow> priorities() {
        List<PriorityRow> rows = new ArrayList<>();
        for (Job job : state.jobs()) {
            if (job.state() == JobState.PENDING && job.eligibleTime() != Times.UNKNOWN && job.eligibleTime() <= now()) {
                JobRecord record = state.record(job);
                Set<String> partitions = new HashSet<>();
                for (QueueEntry entry : job.entries()) {
                    String partition = entry.partition().name();
                    if (entry.priority() > 0 && partitions.add(partition)) {
                        rows.add(new PriorityRow(record, partition, entry.priority(), state.priorityTerms(entry)));
                    }
                }
            }
        }
        return rows;
    }

    @Override
    public List<ShareView> shares() {
        List<Share> shares = state.shares();
        return IntStream.range(0, shares.size())
                .mapToObj(index -> new ShareView(
                        site.accounts().associations().get(index), shares.get(index), state.committedMinutes(index)))
                .toList();
    }

    @Override
    public Statistics statistics() {
        return observer.statistics(state);
    }

    @Override
    public Tres billed(int partition, Tres resources) {
        return state.billed(partition, resources);
    }

    @Override
    public Tres tracked(Tres resources) {
        return TresSums.tracked(resources, trackedNames::has);
    }
}
