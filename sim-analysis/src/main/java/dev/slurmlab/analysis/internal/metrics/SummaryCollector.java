package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Makes a {@link Summary} from the events of a run. Memory follows the queue and the number of groups, not the trace.
 *
 * <p>To feed it from stored records, call {@link #machine}, then {@link #recorded} with each job's runs in order, then
 * {@link #ended}.
 */
public final class SummaryCollector implements RunListener {
    private static final int EXACT_LIMIT = 1 << 20;
    /** The cause under which jobs are counted that would have started, but have no work to do. */
    public static final String LEFT = "left at their turn, having never run in the history";

    private static final Summary.Loss NO_LOSS = new Summary.Loss(0, 0, 0);

    /** A job's runs so far: the latest, and sums over all of them. */
    private record Runs(JobRecord latest, boolean started, long waited, double cpuSeconds) {}

    private final Tally all = new Tally(EXACT_LIMIT);
    private final Map<JobState, Long> states = new EnumMap<>(JobState.class);
    private final Causes rejections = new Causes();
    private final Causes neverStarted = new Causes();
    private final Map<String, Runs> requeued = new TreeMap<>();
    private final List<JobRecord> unfinished = new ArrayList<>();
    private GroupTallies groups = new GroupTallies(ZoneOffset.UTC);
    private boolean countsGroups = true;
    private long rowsLeftOut;
    private Tres capacity = Tres.NONE;
    private TimeSpan window = new TimeSpan(Times.UNKNOWN, Times.NEVER);
    private long first = Times.NEVER;
    private long last = Times.UNKNOWN;
    private double cpuSeconds;
    private double memorySeconds;
    private double gpuSeconds;
    private double queuedSeconds;
    private long startsOfKnownKind;
    private long backfilled;
    private Summary.Loss preemption = NO_LOSS;
    private Summary.Loss otherRequeues = NO_LOSS;

    /** Only jobs submitted within the span are counted, and utilisation and queue length are averaged over it. */
    @Override
    public void window(TimeSpan counted) {
        window = counted;
    }

    /** Gives what {@link #began} would: the machine's totals, if they are known, and the zone in which weeks begin. */
    public SummaryCollector machine(Tres totals, ZoneId zone) {
        capacity = totals;
        groups = new GroupTallies(zone);
        return this;
    }

    /** Leaves {@link Summary#groups} empty, which saves most of the time for a caller that shows only the totals. */
    public SummaryCollector withoutGroups() {
        countsGroups = false;
        return this;
    }

    /** Notes how many rows of the input could not be read. */
    public void rowsLeftOut(long rows) {
        rowsLeftOut = rows;
    }

    /** Makes the utilisation of a TRES unknown rather than 0, for a history that does not record it. */
    public void untracked(String tres) {
        capacity = capacity.with(tres, 0);
    }

    @Override
    public void began(Site site, long time) {
        machine(site.cluster().total(), site.zone());
    }

    @Override
    public void rejected(Rejection rejection) {
        rejected(
                rejection.time(),
                rejection.message(),
                rejection.detail(),
                rejection.submission().location().toString());
    }

    /** Counts a refused submission, which came from {@code place}. */
    public void rejected(long time, String message, String detail, String place) {
        if (window.contains(time)) {
            rejections.add(detail.isEmpty() ? message : message + " (" + detail + ")", 1, place);
        }
    }

    @Override
    public void recorded(JobRecord job) {
        long arrival = job.submit() == Times.UNKNOWN ? job.start() : job.submit();
        first = arrival == Times.UNKNOWN ? first : Math.min(first, arrival);
        last = Math.max(last, Math.max(arrival, job.end()));
        if (job.end() == Times.UNKNOWN || lacksEarlierRun(job)) {
            unfinished.add(job);
        } else {
            add(job);
        }
    }

    /** An export may list a job's runs in any order. */
    private boolean lacksEarlierRun(JobRecord job) {
        Runs earlier = job.restarts() == 0 ? null : requeued.get(job.displayId());
        return job.restarts() > 0 && (earlier == null || earlier.latest().restarts() < job.restarts() - 1);
    }

    @Override
    public void ended(long time) {
        for (JobRecord job : unfinished) {
            last = job.started() && job.end() == Times.UNKNOWN ? Math.max(last, time) : last;
        }
        last = unfinished.isEmpty() || window.end() >= Times.NEVER
                ? last
                : Math.max(last, Math.min(time, window.end()));
        unfinished.sort(Comparator.comparingInt(JobRecord::restarts));
        unfinished.forEach(this::add);
        unfinished.clear();
        // An export may stop between a requeue and the next run.
        requeued.values().forEach(this::count);
        requeued.clear();
    }

    /** The figures, once the run has {@link #ended}. */
    public Summary summary() {
        TimeSpan span =
                first > last ? new TimeSpan(0, 0) : new TimeSpan(Math.min(last, Math.max(first, window.start())), last);
        Optional<TimeSpan> counted = window.start() == Times.UNKNOWN
                ? Optional.empty()
                : Optional.of(
                        window.end() < Times.NEVER
                                ? window
                                : new TimeSpan(window.start(), Math.max(window.start(), last)));
        double seconds = (double) counted.orElse(span).length();
        Summary.Group total = all.toGroup("");
        Summary.Utilization utilization = new Summary.Utilization(
                share(cpuSeconds, capacity.get(Tres.CPU), seconds),
                memorySeconds == 0 ? Double.NaN : share(memorySeconds, capacity.get(Tres.MEM), seconds),
                share(gpuSeconds, capacity.get(Tres.GPU), seconds),
                cpuSeconds,
                gpuSeconds);
        return new Summary(
                total.started(),
                rowsLeftOut,
                new EnumMap<>(states),
                rejections.commonestFirst(),
                neverStarted.commonestFirst(),
                total.waits(),
                total.meanBoundedSlowdown(),
                utilization,
                seconds == 0 ? 0 : queuedSeconds / seconds,
                span,
                counted,
                (double) backfilled / startsOfKnownKind,
                preemption,
                otherRequeues,
                groups.groups());
    }

    private void add(JobRecord job) {
        addUsage(job);
        Runs earlier = requeued.isEmpty() ? null : requeued.remove(job.displayId());
        double work = (double) job.elapsed(last) * job.allocated().get(Tres.CPU);
        Runs runs = earlier == null
                ? new Runs(job, job.started(), job.waitSeconds(), work)
                : followedBy(earlier, job, work);
        if (job.started() && window.contains(runs.latest().submit())) {
            addStart(job, work);
        }
        if (job.requeued()) {
            requeued.put(job.displayId(), runs);
        } else {
            count(runs);
        }
    }

    // Slurm resets Submit at a requeue, but the job belongs to the window and the week in which it first came.
    private static Runs followedBy(Runs earlier, JobRecord job, double work) {
        return new Runs(
                job.toBuilder().submit(earlier.latest().submit()).build(),
                earlier.started() || job.started(),
                earlier.waited() + job.waitSeconds(),
                earlier.cpuSeconds() + work);
    }

    private void addUsage(JobRecord job) {
        queuedSeconds += (double) window.shared(JobRecords.queued(job, last)) * JobRecords.tasks(job);
        Tres held = job.allocated();
        for (TimeSpan span : JobRecords.running(job, last)) {
            double seconds = (double) window.shared(span);
            cpuSeconds += seconds * held.get(Tres.CPU);
            memorySeconds += seconds * held.get(Tres.MEM);
            gpuSeconds += seconds * held.get(Tres.GPU);
        }
    }

    private void addStart(JobRecord job, double work) {
        startsOfKnownKind += job.startedBy() == JobRecord.StartedBy.UNKNOWN ? 0 : 1;
        backfilled += job.startedBy() == JobRecord.StartedBy.BACKFILL ? 1 : 0;
        if (job.state() == JobState.PREEMPTED) {
            preemption = plus(preemption, job, work);
        } else if (job.requeued() && job.state() != JobState.RESIZING) {
            otherRequeues = plus(otherRequeues, job, work);
        }
    }

    private Summary.Loss plus(Summary.Loss loss, JobRecord job, double work) {
        double gpuWork = (double) job.elapsed(last) * job.allocated().get(Tres.GPU);
        return new Summary.Loss(loss.runs() + 1, loss.cpuSeconds() + work, loss.gpuSeconds() + gpuWork);
    }

    private void count(Runs runs) {
        JobRecord job = runs.latest();
        if (!window.contains(job.submit())) {
            return;
        }
        long jobs = runs.started() ? 1 : JobRecords.tasks(job);
        states.merge(job.state(), jobs, Long::sum);
        if (!runs.started()) {
            boolean hasReason = job.state() == JobState.PENDING && !job.reason().isEmpty();
            String cause = job.reason().equals(JobRecord.NEVER_RAN)
                    ? LEFT
                    : hasReason ? job.reason() : job.state().name();
            neverStarted.add(cause, jobs, "job " + job.displayId());
        }
        count(runs, jobs, all);
        if (countsGroups) {
            for (Tally tally : groups.of(job)) {
                count(runs, jobs, tally);
            }
        }
    }

    private void count(Runs runs, long jobs, Tally tally) {
        if (runs.started()) {
            tally.addStarted(runs.waited(), runs.latest().elapsed(last), runs.cpuSeconds());
        } else {
            tally.addNeverStarted(jobs);
        }
    }

    // Under OverSubscribe more can be allocated than there is.
    private static double share(double used, long total, double seconds) {
        return total == 0 ? Double.NaN : seconds == 0 ? 0 : Math.min(1, used / (total * seconds));
    }
}
