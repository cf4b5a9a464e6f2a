package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Listens to a simulation for what Slurm's controller remembers and the engine does not: jobs that ended lately, when
 * nodes were last busy, and sdiag's counts of the day.
 */
public final class Observer implements RunListener {
    private final Map<Long, JobView.Details> details = new HashMap<>();
    private final Deque<JobView> ended = new ArrayDeque<>();
    private long[] lastBusy = {};
    private int[] jobsOn = {};
    private long components;
    private long minJobAge;
    private long maxStarts;
    private long maxTests;
    private long maxSlices;
    private long since;
    private Map<String, Long> countsBefore = Map.of();
    private CycleTotals cycles = CycleTotals.NONE;

    @Override
    public void began(Site site, long time) {
        since = time;
        minJobAge = Moment.minJobAge(site.settings());
        lastBusy = new long[site.cluster().size()];
        jobsOn = new int[lastBusy.length];
        Arrays.fill(lastBusy, time);
        Settings parameters = site.settings().options("SchedulerParameters");
        boolean deep = site.release().has(Release.Behaviour.DEEP_BACKFILL_BY_DEFAULT);
        maxStarts = parameters.count(CycleTotals.STARTS, 0);
        maxTests = parameters.count(CycleTotals.TESTS, deep ? 500 : 100);
        maxSlices = parameters.number(CycleTotals.TABLE, maxTests, 0, Integer.MAX_VALUE);
    }

    @Override
    public void submitted(Job job) {
        details.put(job.id(), JobView.Details.of(job));
    }

    @Override
    public void started(Job job) {
        // Only backfill starts heterogeneous jobs.
        components += job.displayId().contains("+") ? 1 : 0;
        for (int position = 0; position < job.allocation().size(); position++) {
            jobsOn[job.allocation().node(position)]++;
        }
        details.put(job.id(), JobView.Details.of(job));
    }

    @Override
    public void recorded(JobRecord record) {
        if (!record.state().isEnded()) {
            return;
        }
        JobView.Details known = record.requeued() ? details.get(record.id()) : details.remove(record.id());
        if (known != null && known.allocation() != null && record.started()) {
            for (int position = 0; position < known.allocation().size(); position++) {
                int node = known.allocation().node(position);
                if (--jobsOn[node] == 0) {
                    lastBusy[node] = record.end();
                }
            }
        }
        if (!record.requeued()) {
            ended.add(JobView.ended(record, known == null ? ofArray(record) : known, false));
            forgetBefore(record.end());
        }
    }

    /** A task that was cancelled before it started has the details of its array. */
    private JobView.Details ofArray(JobRecord task) {
        JobView.Details array = details.get(task.jobId().number());
        return array == null
                ? JobView.Details.of(task)
                : new JobView.Details(array.request(), array.demand(), array.accrueTime(), null);
    }

    @Override
    public void cycle(CycleStats cycle) {
        if (cycle.queueLength() > 0) {
            cycles = cycles.plus(cycle, endedBy(cycle));
        }
    }

    private Optional<String> endedBy(CycleStats cycle) {
        if (maxStarts > 0 && cycle.started() >= maxStarts) {
            return Optional.of(CycleTotals.STARTS);
        }
        if (cycle.depth() >= cycle.queueLength()) {
            return Optional.empty();
        }
        if (cycle.tested() >= maxTests) {
            return Optional.of(CycleTotals.TESTS);
        }
        return cycle.tableSize() >= maxSlices ? Optional.of(CycleTotals.TABLE) : Optional.empty();
    }

    /** Starts sdiag's counts afresh; the simulation is paused in the last second before midnight. */
    public void resetStatistics(ClusterState state) {
        since = state.now() + 1;
        countsBefore = state.counters();
        components = 0;
        cycles = cycles.cleared();
    }

    /** The moment at which the simulation is paused. It must be read before the simulation goes on. */
    public Moment moment(ClusterState state) {
        forgetBefore(state.now());
        return new SimulatedMoment(state, this);
    }

    Collection<JobView> endedJobs() {
        return ended;
    }

    long lastBusy(int node) {
        return lastBusy[node];
    }

    long lastCycleTime() {
        return cycles.last().time();
    }

    Statistics statistics(ClusterState state) {
        Map<String, Long> counts = new LinkedHashMap<>(state.counters());
        long allBackfilled = counts.getOrDefault("backfilled", 0L);
        counts.replaceAll(
                (name, total) -> name.equals("mainQueueLength") ? total : total - countsBefore.getOrDefault(name, 0L));
        counts.put("backfilledComponents", components);
        return new Statistics(since, counts, allBackfilled, cycles);
    }

    private void forgetBefore(long now) {
        while (!ended.isEmpty() && ended.getFirst().record().end() + minJobAge < now) {
            ended.removeFirst();
        }
    }
}
