package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Counters;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Recorder;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.queue.Dependency;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.queue.Singletons;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.scheduling.PassReasons;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The paused controller, as the client commands see it. */
public final class StateView implements ClusterState {
    private final Site site;
    private final Clock clock;
    private final Counters counters;
    private final Partitions partitions;
    private final JobTable jobTable;
    private final Recorder recorder;
    private final Reservations reservations;
    private final Licenses licenses;
    private final PendingJobs pending;
    private final PendingQueue queue;
    private final Singletons singletons;
    private final Priorities priorities;
    private final PassReasons reasons;
    private final LimitView limitView;
    private final NodeStatusView nodeView;
    private final Scheduler scheduler;
    private long estimatedAt = Times.UNKNOWN;

    public StateView(
            Site site,
            Clock clock,
            Counters counters,
            Partitions partitions,
            JobTable jobTable,
            Recorder recorder,
            Reservations reservations,
            Licenses licenses,
            PendingJobs pending,
            PendingQueue queue,
            Singletons singletons,
            Priorities priorities,
            PassReasons reasons,
            LimitView limitView,
            NodeStatusView nodeView,
            Scheduler scheduler) {
        this.site = site;
        this.clock = clock;
        this.counters = counters;
        this.partitions = partitions;
        this.jobTable = jobTable;
        this.recorder = recorder;
        this.reservations = reservations;
        this.licenses = licenses;
        this.pending = pending;
        this.queue = queue;
        this.singletons = singletons;
        this.priorities = priorities;
        this.reasons = reasons;
        this.limitView = limitView;
        this.nodeView = nodeView;
        this.scheduler = scheduler;
    }

    @Override
    public Site site() {
        return partitions.site();
    }

    @Override
    public long now() {
        return clock.now();
    }

    @Override
    public long began() {
        return clock.began;
    }

    @Override
    public List<Job> jobs() {
        return List.copyOf(jobTable.all());
    }

    @Override
    public List<QueueEntry> queue() {
        queue.update();
        return List.copyOf(queue);
    }

    @Override
    public JobRecord record(Job job) {
        return recorder.of((LiveJob) job, reason(job));
    }

    @Override
    public String reason(Job job) {
        return reasons.of((LiveJob) job);
    }

    @Override
    public String dependency(Job job) {
        LiveJob live = (LiveJob) job;
        Dependency dependency = pending.dependency(live);
        return dependency == null || live.state != JobState.PENDING ? "" : dependency.describe(live, singletons, now());
    }

    @Override
    public Tres billed(int partition, Tres resources) {
        return partitions.all().get(partition).billing.billed(resources);
    }

    @Override
    public Optional<Plan> plan(Job job) {
        if (estimatedAt != now()) {
            estimatedAt = now();
            scheduler.estimate(queue());
        }
        return pending.plan((LiveJob) job);
    }

    @Override
    public List<PriorityTerm> priorityTerms(QueueEntry entry) {
        // The policy's terms are those of the priority that it was last asked for.
        ((Entry) entry).rawPriority();
        return entry.job().state() == JobState.PENDING ? priorities.policy().terms(entry) : List.of();
    }

    @Override
    public List<Share> shares() {
        return priorities.policy().shares();
    }

    @Override
    public List<Reservation> reservations() {
        return reservations.describe(site.cluster());
    }

    @Override
    public Map<String, Long> licensesInUse() {
        return licenses.inUse();
    }

    @Override
    public Map<String, Long> counters() {
        return counters.snapshot();
    }

    @Override
    public List<Job> limitHolders(Job job) {
        return limitView.limitHolders(job);
    }

    @Override
    public Optional<LimitInTheWay> limitInTheWay(Job job) {
        return limitView.limitInTheWay(job);
    }

    @Override
    public Tres committedMinutes(int association) {
        return limitView.committedMinutes(association);
    }

    @Override
    public NodeStatus node(int index) {
        return nodeView.node(index);
    }
}
