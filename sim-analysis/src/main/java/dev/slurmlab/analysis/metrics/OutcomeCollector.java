package dev.slurmlab.analysis.metrics;

import com.google.common.collect.Maps;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.StatusPolling;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.formats.energy.Energy;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of a run into one {@link JobOutcome} for each job. Memory follows the queue, not the trace.
 *
 * <p>To feed it from stored records, call {@link #machine} and {@link #submitted(long)} with the last submission, then
 * {@link #recorded} with each job's runs in order, then {@link #ended}.
 */
public abstract class OutcomeCollector implements RunListener {
    /** One record, with its submission where that is known. */
    private record Heard(JobRecord record, @Nullable Submission submission) {}

    /** A job's runs so far. Slurm resets Submit at a requeue, but the job belongs to the time at which it first came. */
    private static final class Runs {
        final long submit;
        final Sums amounts;
        Heard latest;
        boolean started;
        String ranIn = "";
        long waited;

        Runs(Heard first, long windowEnd) {
            latest = first;
            submit = first.record.submit();
            amounts = new Sums(windowEnd);
        }
    }

    private final ArrivalWindow arrivals = new ArrivalWindow();
    private final Map<String, Runs> requeued = new TreeMap<>();
    private final List<Heard> unfinished = new ArrayList<>();
    private final Set<String> members = new LinkedHashSet<>();
    private Weeks weeks = new Weeks(ZoneOffset.UTC);
    private Tres machine = Tres.NONE;
    private Map<String, Tres> partitions = Map.of();
    private Optional<Accounts> accounts = Optional.of(Accounts.NONE);
    private Optional<StatusPolling> polling = Optional.empty();
    private @Nullable Cluster withBlocks;
    private Map<String, Double> measured = Map.of();
    private @Nullable EnergyTally energy;
    private Map<String, Double> idle = Map.of();
    private long last = Times.UNKNOWN;

    /** Takes a job that was accepted, with its last record. */
    protected abstract void accept(JobOutcome job, JobRecord record, @Nullable Submission submission);

    /**
     * Gives what {@link #began} would, as far as it is known.
     *
     * @param tree empty to give one share to each who submits
     */
    public final void machine(Tres total, Map<String, Tres> byPartition, Optional<Accounts> tree, ZoneId zone) {
        machine = total;
        partitions = byPartition;
        accounts = tree;
        weeks = new Weeks(zone);
    }

    /** Gives the site whose status polling loads the servers. */
    public final void polledAs(Site site) {
        polling = Optional.of(StatusPolling.of(site));
    }

    /** Gives the site whose nodes draw power and cost money, if it says so. */
    public final void poweredAs(Site site) {
        energy = Energy.of(site).map(EnergyTally::new).orElse(null);
    }

    @Override
    public final void poweredDown(String node, TimeSpan span) {
        if (energy != null) {
            energy.poweredDown(node, span, arrivals.window(last));
        }
    }

    /** Gives the machine whose blocks jobs span. */
    public final void laidOutAs(Cluster cluster) {
        withBlocks = cluster.topologies().stream().anyMatch(Topology.Blocks.class::isInstance) ? cluster : null;
    }

    /** Makes the utilisation of a TRES unknown rather than 0, for a history that does not record it. */
    public final void untracked(String tres) {
        machine = machine.with(tres, 0);
        partitions = Maps.transformValues(partitions, total -> total.with(tres, 0));
    }

    @Override
    public void began(Site site, long time) {
        Cluster cluster = site.cluster();
        Map<String, Tres> totals = new LinkedHashMap<>();
        cluster.partitions().forEach(one -> totals.put(one.name(), cluster.installed(cluster.mask(one.nodes()))));
        machine(
                cluster.total(),
                totals,
                Optional.of(site.accounts())
                        .filter(tree -> tree.associations().stream().anyMatch(Association::isUser)),
                site.zone());
        polledAs(site);
        poweredAs(site);
        laidOutAs(cluster);
    }

    /** Only jobs submitted within the span are counted, and use is averaged over it. */
    @Override
    public final void window(TimeSpan counted) {
        arrivals.counted = counted;
    }

    @Override
    public final void submitted(Job job) {
        submitted(job.submitTime());
    }

    public final void submitted(long time) {
        if (time != Times.UNKNOWN) {
            arrivals.submitted(time);
        }
    }

    /** The outcome of a submission that was turned away, counted as {@code kind} if it came within the window. */
    protected final JobOutcome turnedAway(Asked asked, long time, Amount kind) {
        Sums amounts = new Sums(Times.UNKNOWN).add(arrivals.counted.contains(time) ? kind : Amount.DROPPED, 1);
        return new JobOutcome(asked, "", 0, 0, new TimeSpan(time, time), amounts);
    }

    protected final String weekOf(long time) {
        return weeks.of(time);
    }

    @Override
    public final void recorded(JobRecord record) {
        hear(new Heard(record, null));
    }

    @Override
    public final void recorded(JobRecord record, Submission submission) {
        hear(new Heard(record, submission));
    }

    private void hear(Heard heard) {
        JobRecord job = heard.record;
        long arrival = job.submit() == Times.UNKNOWN ? job.start() : job.submit();
        if (job.restarts() == 0) {
            submitted(arrival);
        }
        last = Math.max(last, Math.max(arrival, job.end()));
        if (job.end() == Times.UNKNOWN || lacksEarlierRun(job)) {
            unfinished.add(heard);
        } else {
            add(heard);
        }
    }

    /** An export may list a job's runs in any order. */
    private boolean lacksEarlierRun(JobRecord job) {
        Runs earlier = job.restarts() == 0 ? null : requeued.get(job.displayId());
        return job.restarts() > 0 && (earlier == null || earlier.latest.record.restarts() < job.restarts() - 1);
    }

    @Override
    public final void ended(long time) {
        for (Heard heard : unfinished) {
            last = heard.record.started() && heard.record.end() == Times.UNKNOWN ? Math.max(last, time) : last;
        }
        long until = arrivals.counted.end();
        last = unfinished.isEmpty() || until >= Times.NEVER ? last : Math.max(last, Math.min(time, until));
        unfinished.sort(Comparator.comparingInt(heard -> heard.record.restarts()));
        unfinished.forEach(this::add);
        unfinished.clear();
        // An export may stop between a requeue and the next run.
        requeued.values().forEach(this::finish);
        requeued.clear();
        if (energy != null) {
            idle = energy.idle(arrivals.window(last));
        }
    }

    @Override
    public final void measured(Map<String, Double> metrics) {
        measured = metrics;
    }

    /** What the figures are measured against, once the run has {@link #ended}. */
    public final Scope scope() {
        long cpus = machine.get(Tres.CPU);
        return new Scope(
                arrivals.window(Times.UNKNOWN),
                arrivals.window(last),
                arrivals.isBatch(cpus),
                machine,
                partitions,
                Entitlements.of(accounts.orElseGet(() -> Entitlements.equalShares(members)), members),
                polling.map(StatusPolling::controllerLoad).orElse(Double.NaN),
                polling.map(StatusPolling::databaseLoad).orElse(Double.NaN),
                measured,
                idle);
    }

    private void add(Heard heard) {
        JobRecord job = heard.record;
        Runs earlier = requeued.isEmpty() ? null : requeued.remove(job.displayId());
        Runs runs = earlier == null ? new Runs(heard, arrivals.end()) : earlier;
        runs.latest = heard;
        runs.started |= job.started();
        runs.ranIn = job.started() ? job.partition() : runs.ranIn;
        runs.waited += job.waitSeconds();
        addUse(job, runs.amounts);
        if (job.started() && arrivals.counted.contains(runs.submit)) {
            addStart(job, runs.amounts);
            if (withBlocks != null) {
                addBlocks(job, withBlocks, runs.amounts);
            }
        }
        if (job.requeued()) {
            requeued.put(job.displayId(), runs);
        } else {
            finish(runs);
        }
    }

    private void addUse(JobRecord job, Sums amounts) {
        amounts.extendTo(arrivals.end());
        TimeSpan window = new TimeSpan(arrivals.counted.start(), arrivals.end());
        TimeSpan queued = JobRecords.queued(job, last);
        long queuedWithin = window.shared(queued);
        amounts.add(
                Amount.QUEUED,
                (double) job.jobId().count(),
                queuedWithin,
                arrivals.counted.shared(queued) - queuedWithin);
        Tres held = job.allocated();
        List<TimeSpan> running = JobRecords.running(job, last);
        if (energy != null) {
            energy.add(job, running, arrivals.counted, amounts);
        }
        for (TimeSpan span : running) {
            long seconds = arrivals.counted.shared(span);
            long within = window.shared(span);
            amounts.add(Amount.CPU, (double) seconds * held.get(Tres.CPU));
            amounts.add(Amount.GPU, (double) seconds * held.get(Tres.GPU));
            amounts.add(Amount.BUSY_CPU, (double) held.get(Tres.CPU), within, seconds - within);
            amounts.add(Amount.BUSY_MEMORY, (double) held.get(Tres.MEM), within, seconds - within);
            amounts.add(Amount.BUSY_GPU, (double) held.get(Tres.GPU), within, seconds - within);
            amounts.add(Amount.BILLED, (double) JobRecords.billing(job), within, seconds - within);
        }
    }

    private void addStart(JobRecord job, Sums amounts) {
        long elapsed = job.elapsed(last);
        arrivals.ran(elapsed, job.allocated().get(Tres.CPU));
        amounts.add(Amount.STARTS_OF_KNOWN_KIND, job.startedBy() == JobRecord.StartedBy.UNKNOWN ? 0 : 1)
                .add(Amount.BACKFILLED, job.startedBy() == JobRecord.StartedBy.BACKFILL ? 1 : 0)
                .add(Amount.SUSPENSIONS, job.suspensions().size())
                .add(Amount.SUSPENDED, (double)
                        Math.max(0, (job.end() == Times.UNKNOWN ? last : job.end()) - job.start() - elapsed));
        if (job.restarts() == 0 && job.submit() != Times.UNKNOWN && job.eligible() > job.submit()) {
            amounts.add(Amount.HELD, (double) (job.eligible() - job.submit()));
        }
        double cpuSeconds = (double) elapsed * job.allocated().get(Tres.CPU);
        double gpuSeconds = (double) elapsed * job.allocated().get(Tres.GPU);
        if (job.state() == JobState.PREEMPTED) {
            amounts.add(Amount.PREEMPTIONS, 1)
                    .add(Amount.PREEMPTED_CPU, cpuSeconds)
                    .add(Amount.PREEMPTED_GPU, gpuSeconds);
        } else if (job.requeued() && job.state() != JobState.RESIZING) {
            amounts.add(Amount.REQUEUES, 1).add(Amount.REQUEUED_CPU, cpuSeconds).add(Amount.REQUEUED_GPU, gpuSeconds);
        }
    }

    private static void addBlocks(JobRecord job, Cluster cluster, Sums amounts) {
        cluster.partition(job.partition())
                .flatMap(cluster::blocks)
                .filter(blocks -> !job.wholeNodeList().isEmpty())
                .ifPresent(blocks -> {
                    List<String> nodes = HostList.expand(job.nodeList()).stream()
                            .filter(name -> cluster.indexOf(name) >= 0)
                            .toList();
                    double waited = Double.parseDouble(job.columns().getOrDefault(JobRecord.SHAPE_WAIT, "0"));
                    amounts.add(Amount.STARTS_IN_BLOCKS, 1)
                            .add(Amount.BLOCKS, blocks.spannedBy(cluster.mask(nodes)))
                            .add(
                                    Amount.SHAPELESS_NODES,
                                    waited * job.allocated().get(Tres.NODE))
                            .add(Amount.SHAPELESS_GPU, waited * job.allocated().get(Tres.GPU));
                });
    }

    private void finish(Runs runs) {
        JobRecord job = runs.latest.record;
        boolean counts = arrivals.counted.contains(runs.submit);
        if (counts && runs.started) {
            runs.amounts.add(Amount.STARTED, 1).add(Amount.TIMEOUTS, job.state() == JobState.TIMEOUT ? 1 : 0);
        } else if (counts) {
            double tasks = (double) job.jobId().count();
            runs.amounts
                    .add(Amount.NEVER_STARTED, tasks)
                    .add(Amount.LEFT, job.reason().equals(JobRecord.NEVER_RAN) ? tasks : 0);
        }
        Asked asked = Asked.of(job, weeks.of(runs.submit));
        if (counts || runs.amounts.touchesWindow()) {
            members.add(asked.member());
        }
        long end = job.end() == Times.UNKNOWN ? last : job.end();
        long arrival = runs.submit != Times.UNKNOWN ? runs.submit : job.started() ? job.start() : last;
        long waited = runs.started ? runs.waited : JobRecords.queued(job, last).length();
        TimeSpan span = new TimeSpan(arrival, Math.max(arrival, end));
        accept(
                new JobOutcome(asked, runs.ranIn, waited, job.elapsed(last), span, runs.amounts, job.figures()),
                job,
                runs.latest.submission);
    }
}
