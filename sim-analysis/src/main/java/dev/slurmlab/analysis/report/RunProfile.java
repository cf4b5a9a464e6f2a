package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.metrics.SummaryCollector;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.settings.NeededSettings;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.query.Meta;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All that a report shows of one stored run, gathered in one pass over its records. */
public final class RunProfile {
    /** More strokes than this neither fit on a screen nor keep a page light. */
    static final int MOST_JOBS_DRAWN = 5000;

    private static final int MOST_BINS = 400;

    final String name;
    final RunStore store;
    final ZoneId zone;

    /** What the charts show: the window of a history, else the whole run. */
    final TimeSpan span;

    final Optional<Site> site;
    final RunSeries timeline;
    final AccountTimeline accounts;
    final NodeUse nodes;
    final Extremes.Ranges queue;
    private final Extremes.Builder waiting;
    final Optional<PowerSeries> power;
    private final StrandedGpus stranded;
    /** Evenly picked records, in order of submission. */
    final List<JobRecord> sample = new ArrayList<>();

    private final SummaryCollector collector;
    private final TimeSpan whole;
    private final Optional<TimeSpan> window;
    private final long stride;
    private final Summary summary;
    private long records;
    private long fingerprint;
    private BackfillCycles cycles = BackfillCycles.absent(
            "No cycles are shown: the fast path skips them, and the replay that samples them was turned off.");

    /** Reads a run, which must stay open meanwhile. Of a history's window, only what the {@code others} share counts. */
    public RunProfile(String name, RunStore store, ZoneId zone, List<RunStore> others, List<Group> focus) {
        collector = new SummaryCollector(List.of(Dimension.values()), focus);
        this.name = name;
        this.store = store;
        this.zone = zone;
        // Release 0.1.0 stored values that are not needed.
        site = RunInputs.storedSite(store).map(NeededSettings.OPEN::applyTo);
        whole = new TimeSpan(store.began(), Math.max(store.began(), store.ended()));
        window = RunInputs.window(store, site)
                .or(() -> ImportedInputs.findWindow(store))
                .map(own -> shared(own, others));
        span = window.map(counted -> counted.end() < Times.NEVER
                        ? counted
                        : new TimeSpan(counted.start(), Math.max(counted.start(), whole.end())))
                .orElse(whole);
        timeline = new RunSeries(Bins.atMost(MOST_BINS, span));
        accounts = new AccountTimeline(span);
        waiting = new Extremes.Builder(timeline.bins().span());
        power = site.flatMap(Energy::of)
                .filter(Energy::hasWatts)
                .map(energy -> new PowerSeries(energy, timeline.bins()));
        stranded = new StrandedGpus(span, site.map(Site::cluster));
        nodes = new NodeUse(span, site.map(known -> known.cluster().nodes()).orElse(List.of()));
        stride = Math.max(1, (store.jobCount() + MOST_JOBS_DRAWN - 1) / MOST_JOBS_DRAWN);
        summary = read();
        queue = waiting.build().ranges(timeline.bins());
        sample.sort(Comparator.comparingLong(JobRecord::submit).thenComparingLong(JobRecord::id));
        if (store.isImported()) {
            cycles = BackfillCycles.absent("An imported history does not record backfill's cycles.");
        } else if (RunInputs.wasExhaustive(store)) {
            cycles = BackfillCycles.stored(store, span);
        }
    }

    private static TimeSpan shared(TimeSpan own, List<RunStore> runs) {
        List<TimeSpan> all = runs.stream()
                .flatMap(run -> RunInputs.window(run, RunInputs.storedSite(run)).stream())
                .toList();
        long start = all.stream().mapToLong(TimeSpan::start).reduce(own.start(), Math::max);
        long end = all.stream().mapToLong(TimeSpan::end).reduce(own.end(), Math::min);
        // Histories of different months have nothing in common, and each keeps its own.
        return start < end ? new TimeSpan(start, end) : own;
    }

    /** Whether a job that was first submitted then counts in the figures. */
    boolean counts(long submit) {
        return window.map(counted -> counted.contains(submit)).orElse(true);
    }

    /** Says how many rows of the run's input are missing from it, if any are. */
    Optional<String> leftOut() {
        return SummaryText.leftOut(summary.rowsLeftOut()).map(rows -> "Left out of " + name + ": " + rows + ".");
    }

    /** Whether it is a history whose export has no such column. */
    boolean lacks(String column) {
        return store.isImported()
                && store.meta(Meta.COLUMNS)
                        .filter(names -> names.lines().noneMatch(column::equals))
                        .isPresent();
    }

    /** Says which jobs count. */
    String scope() {
        return summary.scope().describe(zone);
    }

    /** Samples backfill's cycles, unless they are stored or unknowable. This takes about as long as the run did. */
    public void sampleBackfill(List<Plugin> plugins, Warnings warnings) {
        if (store.isImported() || RunInputs.wasExhaustive(store)) {
            return;
        }
        try {
            cycles = BackfillCycles.sampled(
                    RunInputs.load(store, plugins, Warnings.IGNORE), span, fingerprint, warnings);
        } catch (InputException e) {
            warnings.warn(Location.of(name), "backfill is left out of the page: " + e.problem() + "; " + e.remedy());
            cycles = BackfillCycles.absent(
                    "No cycles are shown, because the run cannot be replayed: " + e.problem() + ".");
        }
    }

    public Summary summary() {
        return summary;
    }

    double strandedGpuSeconds() {
        return tracksGpus() ? stranded.seconds(summary.scope().window()) : Double.NaN;
    }

    BackfillCycles cycles() {
        return cycles;
    }

    /** The accounts or the users, by the share that they were given. */
    List<String> bestServed(Dimension dimension) {
        return summary.by(dimension).entrySet().stream()
                .filter(group ->
                        group.getValue().get(Metric.JOBS) > group.getValue().get(Metric.REJECTED)
                                || group.getValue().get(Metric.DELIVERED) > 0)
                .sorted(Comparator.comparingDouble(group -> -group.getValue().get(Metric.DELIVERED)))
                .map(Map.Entry::getKey)
                .toList();
    }

    // sacct lists GPUs only where AccountingStorageTRES names them.
    private boolean tracksGpus() {
        return !store.isImported()
                || Arrays.stream(timeline.means(RunSeries.Quantity.GPUS)).sum() > 0;
    }

    private Summary read() {
        Accounts tree = site.map(Site::accounts).orElse(Accounts.NONE);
        boolean given = store.isImported() || tree.associations().stream().anyMatch(Association::isUser);
        collector.machine(
                store.total(),
                store.partitionTotals(),
                given ? Optional.of(tree) : Optional.empty(),
                site.map(Site::zone).orElse(zone));
        collector.submitted(store.lastSubmission());
        site.filter(known -> !store.isImported()).ifPresent(collector::polledAs);
        site.map(Site::cluster).ifPresent(collector::laidOutAs);
        site.ifPresent(collector::poweredAs);
        window.ifPresent(collector::window);
        collector.rowsLeftOut(RunInputs.rowsLeftOut(store));
        try (Stream<JobRecord> jobs = store.jobs()) {
            jobs.forEach(this::add);
        }
        store.rejections().forEach(collector::rejected);
        store.poweredDown().forEach(off -> {
            collector.poweredDown(off.node(), off.span());
            power.ifPresent(series -> series.add(off));
        });
        if (!tracksGpus()) {
            collector.untracked(Tres.GPU);
        }
        collector.ended(whole.end());
        collector.measured(store.metrics());
        return collector.summary();
    }

    private void add(JobRecord job) {
        collector.recorded(job);
        timeline.add(job);
        waiting.add(JobRecords.queued(job, span.end()), job.jobId().count());
        nodes.add(job);
        power.ifPresent(series -> series.add(job));
        accounts.add(job);
        stranded.add(job);
        fingerprint += BackfillCycles.fingerprint(job);
        if (records++ % stride == 0 && job.submit() != Times.UNKNOWN && counts(job.submit())) {
            sample.add(job);
        }
    }
}
