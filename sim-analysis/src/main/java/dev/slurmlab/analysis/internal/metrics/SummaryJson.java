package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.inspect.internal.output.Json;
import java.util.List;
import java.util.Optional;

/** A {@link Summary} under the JSON keys that docs/running.md lists. */
public final class SummaryJson {
    private SummaryJson() {}

    /** Adds the figures of the whole run to {@code json}. */
    public static Json addTotals(Summary summary, Json json) {
        addWindow(summary.window(), json)
                .put("jobs", summary.jobs())
                .put("started", summary.started())
                .put("never_started", summary.neverStarted())
                .put(
                        "left",
                        summary.neverStartedReasons().stream()
                                .filter(cause -> cause.cause().equals(SummaryCollector.LEFT))
                                .mapToLong(Summary.Cause::jobs)
                                .sum())
                .put("rejected", summary.rejected())
                .put("rows_left_out", summary.rowsLeftOut());
        return addWaits(summary.waits(), json)
                .put("mean_bounded_slowdown", summary.meanBoundedSlowdown())
                .put("makespan_s", summary.makespan())
                .put("utilization", summary.utilization().cpu())
                .put("memory_utilization", summary.utilization().memory())
                .put("gpu_utilization", summary.utilization().gpu())
                .put("cpu_seconds", summary.utilization().cpuSeconds())
                .put("gpu_seconds", summary.utilization().gpuSeconds())
                .put("mean_queue_length", summary.meanQueueLength())
                .put("backfilled_share", summary.backfilledShare())
                .put("lost_to_preemption", loss(summary.preemption()))
                .put("lost_to_other_requeues", loss(summary.otherRequeues()))
                .put("states", summary.states())
                .put("rejections", causes(summary.rejections()))
                .put("never_started_reasons", causes(summary.neverStartedReasons()));
    }

    public static Json addWindow(Optional<TimeSpan> window, Json json) {
        return json.put("from", window.map(TimeSpan::start)).put("until", window.map(TimeSpan::end));
    }

    /** Adds {@code by_partition}, {@code by_user} and so on to {@code json}. */
    public static Json addGroups(Summary summary, Json json) {
        for (Dimension dimension : Dimension.values()) {
            json.put(
                    "by_" + dimension.key(),
                    summary.by(dimension).stream().map(SummaryJson::group).toList());
        }
        return json;
    }

    private static Json group(Summary.Group group) {
        Json json = Json.object()
                .put("name", group.name())
                .put("started", group.started())
                .put("never_started", group.neverStarted());
        return addWaits(group.waits(), json)
                .put("mean_bounded_slowdown", group.meanBoundedSlowdown())
                .put("cpu_seconds", group.cpuSeconds());
    }

    private static Json addWaits(Summary.Waits waits, Json json) {
        return json.put("mean_wait_s", waits.mean())
                .put("p50_wait_s", waits.p50())
                .put("p90_wait_s", waits.p90())
                .put("p95_wait_s", waits.p95())
                .put("p99_wait_s", waits.p99())
                .put("max_wait_s", waits.max());
    }

    private static Json loss(Summary.Loss loss) {
        return Json.object()
                .put("runs", loss.runs())
                .put("cpu_seconds", loss.cpuSeconds())
                .put("gpu_seconds", loss.gpuSeconds());
    }

    private static List<Json> causes(List<Summary.Cause> causes) {
        return causes.stream()
                .map(cause -> Json.object()
                        .put("cause", cause.cause())
                        .put("jobs", cause.jobs())
                        .put("example", cause.example()))
                .toList();
    }
}
