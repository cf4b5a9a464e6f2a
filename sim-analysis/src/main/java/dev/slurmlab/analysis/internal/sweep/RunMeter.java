package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.analysis.internal.metrics.Summary;
import dev.slurmlab.analysis.internal.metrics.SummaryCollector;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.StatusPolling;
import dev.slurmlab.engine.Simulation;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measures one run. To the summary it adds the time before jobs became eligible, which a wait leaves out. */
final class RunMeter implements RunListener, Warnings {
    static final List<Dimension> DIMENSIONS =
            List.of(Dimension.USER, Dimension.ACCOUNT, Dimension.PARTITION, Dimension.QOS, Dimension.SIZE);

    private static final int MOST_WARNINGS = 50;

    private final SummaryCollector collector = new SummaryCollector();
    private final Map<List<Object>, Long> heldByGroup = new HashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private TimeSpan counted = new TimeSpan(Times.UNKNOWN, Times.NEVER);
    private long held;
    private double controllerLoad;
    private double databaseLoad;

    Simulation.Builder attach(Simulation.Builder simulation) {
        return simulation.listener(collector).listener(this).warnings(this);
    }

    @Override
    public void warn(Location location, String message) {
        // The place would be in the sweep's own copy of the inputs, which the user never wrote.
        warnings.add(warnings.size() < MOST_WARNINGS ? message : "there are more warnings; slurmlab run shows all");
    }

    @Override
    public void began(Site site, long time) {
        StatusPolling polling = StatusPolling.of(site);
        controllerLoad = polling.controllerLoad();
        databaseLoad = polling.databaseLoad();
    }

    @Override
    public void window(TimeSpan window) {
        counted = window;
    }

    @Override
    public void recorded(JobRecord job) {
        if (job.started() && counted.contains(job.submit()) && job.restarts() == 0 && job.eligible() > job.submit()) {
            long seconds = job.eligible() - job.submit();
            held += seconds;
            for (Dimension dimension : DIMENSIONS) {
                heldByGroup.merge(List.of(dimension, dimension.groupOf(job, ZoneOffset.UTC)), seconds, Long::sum);
            }
        }
    }

    RunResult result(double cpuSeconds) {
        Summary summary = collector.summary();
        Map<String, Double> metrics = new LinkedHashMap<>();
        for (Metric metric : Metric.values()) {
            double value = measure(metric, summary);
            if (Double.isFinite(value)) {
                metrics.put(metric.key(), value);
            }
        }
        Map<String, Map<String, RunResult.Group>> groups = new LinkedHashMap<>();
        DIMENSIONS.forEach(dimension -> groups.put(dimension.key(), groups(summary, dimension)));
        return new RunResult(
                metrics,
                groups,
                List.copyOf(warnings),
                "",
                false,
                cpuSeconds,
                summary.window().orElse(null));
    }

    private Map<String, RunResult.Group> groups(Summary summary, Dimension dimension) {
        Map<String, RunResult.Group> groups = new LinkedHashMap<>();
        for (Summary.Group group : summary.by(dimension)) {
            if (group.started() > 0) {
                double wait = group.waits().mean();
                double before = heldByGroup.getOrDefault(List.of(dimension, group.name()), 0L);
                groups.put(group.name(), new RunResult.Group(group.started(), wait, wait + before / group.started()));
            }
        }
        return groups;
    }

    private double measure(Metric metric, Summary summary) {
        return switch (metric) {
            case MEAN_WAIT -> summary.waits().mean();
            case MEDIAN_WAIT -> summary.waits().p50();
            case P95_WAIT -> summary.waits().p95();
            case MAX_WAIT -> summary.waits().max();
            case SUBMIT_TO_START -> summary.waits().mean() + (double) held / summary.started();
            case SLOWDOWN -> summary.meanBoundedSlowdown();
            case UTILIZATION -> summary.utilization().cpu();
            case GPU_UTILIZATION -> summary.utilization().gpu();
            case MAKESPAN -> (double) summary.makespan();
            case BACKFILLED -> summary.backfilledShare();
            case JOBS -> (double) summary.jobs();
            case STARTED -> (double) summary.started();
            case REJECTED -> (double) summary.rejected();
            case NEVER_STARTED -> (double) summary.neverStarted();
            case TIMEOUTS -> summary.states().getOrDefault(JobState.TIMEOUT, 0L).doubleValue();
            case PREEMPTIONS -> (double) summary.preemption().runs();
            case CONTROLLER_LOAD -> controllerLoad;
            case DATABASE_LOAD -> databaseLoad;
        };
    }
}
