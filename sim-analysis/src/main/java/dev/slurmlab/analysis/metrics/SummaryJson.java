package dev.slurmlab.analysis.metrics;

import com.google.common.collect.Lists;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.formats.output.Json;
import java.util.List;
import java.util.Optional;

/** A {@link Summary} under the JSON keys that docs/running.md lists. */
public final class SummaryJson {
    private SummaryJson() {}

    /** Adds the figures of the whole run to {@code json}. */
    public static Json addTotals(Summary summary, Json json) {
        Measures total = summary.total();
        return total.addTo(addWindow(Optional.of(summary.scope().window()), json)
                        .put("rows_left_out", summary.rowsLeftOut()))
                .put("lost_to_preemption", loss(total, Metric.PREEMPTIONS, Metric.PREEMPTED_CPU, Metric.PREEMPTED_GPU))
                .put("lost_to_other_requeues", loss(total, Metric.REQUEUES, Metric.REQUEUED_CPU, Metric.REQUEUED_GPU))
                .put("states", summary.states())
                .put("rejections", causes(summary.rejections()))
                .put("never_started_reasons", causes(summary.neverStartedReasons()))
                .put("suspenders", causes(summary.suspenders()));
    }

    public static Json addWindow(Optional<TimeSpan> window, Json json) {
        return json.put("from", window.map(TimeSpan::start)).put("until", window.map(TimeSpan::end));
    }

    /** Adds {@code by_partition}, {@code by_user} and so on to {@code json}. */
    public static Json addGroups(Summary summary, Json json) {
        json.put(
                "focus",
                Lists.transform(summary.focus(), group -> summary.of(group).addTo(group.json())));
        for (Dimension dimension : Dimension.values()) {
            json.put(
                    "by_" + dimension.key(),
                    summary.by(dimension).entrySet().stream()
                            .map(group -> group.getValue().addTo(Json.object().put("name", group.getKey())))
                            .toList());
        }
        return json;
    }

    private static Json loss(Measures total, Metric runs, Metric cpus, Metric gpus) {
        return Json.object()
                .put("runs", total.get(runs))
                .put("cpu_seconds", total.get(cpus))
                .put("gpu_seconds", total.get(gpus));
    }

    private static List<Json> causes(List<Summary.Cause> causes) {
        return Lists.transform(
                causes,
                cause -> Json.object()
                        .put("cause", cause.cause())
                        .put("jobs", cause.jobs())
                        .put("example", cause.example()));
    }
}
