package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.query.Meta;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A moment of an imported history, as far as its job records tell. */
final class RecordedMoment extends Moment {
    private final RunStore store;
    private final long now;

    private @Nullable List<JobView> jobs;

    RecordedMoment(RunStore store, long now) {
        super(
                now,
                store.meta(Meta.RELEASE).map(Release::parse).orElse(Release.NEWEST),
                store.clusterName(),
                RunInputs.storedSite(store));
        this.store = store;
        this.now = now;
    }

    @Override
    public Optional<String> caveat(Topic topic) {
        if (topic == Topic.JOBS && isListed()) {
            return Optional.empty();
        }
        return Optional.of((store.isImported() ? "an imported history " : "a run that is read from its records ")
                + switch (topic) {
                    case JOBS ->
                        "has no pending reasons, start estimates, dependencies or task layouts, and only each job's last priority";
                    case NODES ->
                        "shows no outages, reservations or plans, and a job's resources are taken as spread evenly over its nodes";
                    case PRIORITIES -> "has only each job's last priority, and none of its parts";
                    case SHARES -> "has no fair-share factors, and its usage counts only its own jobs";
                    case STATISTICS -> "has no scheduling cycles; only the counts of jobs are filled in";
                });
    }

    @Override
    public List<JobView> jobs() {
        if (jobs == null) {
            // Pending tasks of an array may share an id. Of a job's runs, the last submitted is the current one.
            Map<String, JobView> byName = new LinkedHashMap<>();
            try (Stream<JobRecord> records = during(now - Moment.minJobAge(settings()))) {
                records.forEach(record -> byName.put(record.displayId(), view(record)));
            }
            jobs = byName.values().stream()
                    .sorted(Comparator.comparingLong(job -> job.record().id()))
                    .toList();
        }
        return jobs;
    }

    private Stream<JobRecord> during(long from) {
        return store.jobsDuring(new TimeSpan(Math.max(0, from - 1), now + 1))
                .filter(record -> record.submit() <= now)
                .map(this::asItStood);
    }

    private JobView view(JobRecord record) {
        JobView.Details details = JobView.Details.of(record);
        if (record.state().isEnded()) {
            return JobView.ended(record, details, false);
        }
        Optional<ListedJob.Word> word = ListedJob.word(record).filter(any -> isListed());
        if (word.isPresent()) {
            long start = word.get().expectedStart() == Times.UNKNOWN
                    ? Times.UNKNOWN
                    : Math.max(now, word.get().expectedStart());
            long end = start == Times.UNKNOWN || record.timeLimit() >= Durations.UNLIMITED
                    ? Times.UNKNOWN
                    : start + record.timeLimit();
            return new JobView(
                    record,
                    details,
                    false,
                    word.get().reason(),
                    word.get().dependency(),
                    new JobView.Outlook(start, end, word.get().plannedNodes(), now));
        }
        if (!record.started()) {
            JobView.Outlook unknown = new JobView.Outlook(Times.UNKNOWN, Times.UNKNOWN, "", Times.UNKNOWN);
            return new JobView(record, details, false, "Unknown", "", unknown);
        }
        boolean limited = record.timeLimit() > 0 && record.timeLimit() < Durations.UNLIMITED;
        long end = limited ? record.start() + record.timeLimit() : Times.UNKNOWN;
        return new JobView(record, details, false, "None", "", JobView.Outlook.of(record, end));
    }

    /** The record without what had not happened yet. */
    private JobRecord asItStood(JobRecord record) {
        if (record.end() != Times.UNKNOWN && record.end() <= now) {
            return record;
        }
        List<TimeSpan> suspensions = record.suspensions().stream()
                .filter(span -> span.start() <= now)
                .toList();
        JobRecord.Builder then = record.toBuilder()
                .end(Times.UNKNOWN)
                .exitCode(0)
                .signal(0)
                .eligible(record.eligible() > now ? Times.UNKNOWN : record.eligible())
                .suspensions(suspensions);
        if (record.started() && record.start() <= now) {
            boolean suspended = suspensions.stream().anyMatch(span -> now < span.end());
            return then.state(suspended ? JobState.SUSPENDED : JobState.RUNNING).build();
        }
        return then.state(JobState.PENDING)
                .start(Times.UNKNOWN)
                .requested(record.requested().isEmpty() ? record.allocated() : record.requested())
                .allocated(Tres.NONE)
                .nodeList("")
                .startedBy(JobRecord.StartedBy.UNKNOWN)
                .build();
    }

    private Stream<JobRecord> active() {
        return jobs().stream().filter(JobView::isActive).map(JobView::record);
    }

    @Override
    public List<NodeView> nodes() {
        Map<String, Tres> held = new HashMap<>();
        active().filter(job -> !job.nodeList().isEmpty()).forEach(job -> spread(job, held));
        return cluster().nodes().stream()
                .map(node -> {
                    Tres tres = held.getOrDefault(node.name(), Tres.NONE);
                    int cpus = (int) Math.min(node.cpus(), tres.get(Tres.CPU));
                    ClusterState.NodeStatus status =
                            new ClusterState.NodeStatus(cpus, tres.get(Tres.MEM), Set.of(), "", Times.UNKNOWN);
                    return new NodeView(node, status, tres, Times.UNKNOWN);
                })
                .toList();
    }

    private static void spread(JobRecord job, Map<String, Tres> held) {
        List<String> nodes = HostList.expand(job.nodeList());
        for (String name : job.allocated().names()) {
            boolean holds = name.equals(Tres.CPU)
                    ? job.state() == JobState.RUNNING
                    : name.equals(Tres.MEM) || name.startsWith("gres/");
            long total = holds ? job.allocated().get(name) : 0;
            for (int i = 0; i < nodes.size(); i++) {
                long share = total / nodes.size() + (i < total % nodes.size() ? 1 : 0);
                held.put(nodes.get(i), TresSums.add(held.getOrDefault(nodes.get(i), Tres.NONE), name, share));
            }
        }
    }

    @Override
    public List<Reservation> reservations() {
        return List.of();
    }

    @Override
    public Map<String, Long> licensesInUse() {
        Map<String, Long> used = new TreeMap<>();
        active().forEach(job -> TresSums.under("license/", job.allocated())
                .forEach((name, count) -> used.merge(name, count, Long::sum)));
        return used;
    }

    @Override
    public List<PriorityRow> priorities() {
        return jobs().stream()
                .filter(job -> job.isPending() && job.record().eligible() != Times.UNKNOWN)
                .map(job -> new PriorityRow(job.record(), job.record().partition(), job.priority(), List.of()))
                .toList();
    }

    @Override
    public List<ShareView> shares() {
        RecordedUsage usage = new RecordedUsage(site(), now);
        try (Stream<JobRecord> records = during(store.began())) {
            records.forEach(usage::add);
        }
        return usage.rows();
    }

    @Override
    public Statistics statistics() {
        long since = Math.max(store.began(), Statistics.lastReset(now));
        Map<String, Long> counts = new TreeMap<>();
        long[] allBackfilled = {0};
        try (Stream<JobRecord> records = during(store.began())) {
            records.forEach(job -> {
                long backfilled = job.startedBy() == JobRecord.StartedBy.BACKFILL ? 1 : 0;
                allBackfilled[0] += backfilled;
                boolean isNew = job.submit() >= since && job.restarts() == 0;
                counts.merge("submitted", isNew ? view(job).count() : 0, Long::sum);
                counts.merge("started", job.start() >= since ? 1L : 0, Long::sum);
                counts.merge("backfilled", job.start() >= since ? backfilled : 0, Long::sum);
                counts.merge(counterOf(job.state()), job.end() >= since ? 1L : 0, Long::sum);
            });
        }
        return new Statistics(since, counts, allBackfilled[0], CycleTotals.NONE);
    }

    private static String counterOf(JobState state) {
        return switch (state) {
            case COMPLETED, FAILED, OUT_OF_MEMORY -> "completed";
            case CANCELLED -> "cancelled";
            case NODE_FAIL, BOOT_FAIL -> "failed";
            default -> "other";
        };
    }

    /** Billing follows from the weights only in a simulation; without any it is the CPU count. */
    @Override
    public Tres billed(int partition, Tres resources) {
        boolean weighted = cluster().partitions().get(partition).options().has("TRESBillingWeights");
        return weighted ? resources : resources.with(Tres.BILLING, resources.get(Tres.CPU));
    }

    @Override
    public Tres tracked(Tres resources) {
        return settings().has("AccountingStorageTRES")
                ? TresSums.tracked(resources, settings().options("AccountingStorageTRES")::has)
                : resources;
    }

    private boolean isListed() {
        return ImportedInputs.isListed(store, now);
    }
}
