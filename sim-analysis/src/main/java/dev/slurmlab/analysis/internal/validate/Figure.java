package dev.slurmlab.analysis.internal.validate;

import dev.slurmlab.analysis.internal.metrics.Summary;
import dev.slurmlab.inspect.internal.output.Figures;
import java.util.List;

/** What is compared. The waits are also compared group by group. */
enum Figure {
    MEAN_WAIT("mean_wait_s", "Mean wait"),
    MEDIAN_WAIT("p50_wait_s", "Median wait"),
    P90_WAIT("p90_wait_s", "90th percentile wait"),
    P95_WAIT("p95_wait_s", "95th percentile wait"),
    P99_WAIT("p99_wait_s", "99th percentile wait"),
    UTILIZATION("utilization", "CPUs allocated"),
    QUEUE_LENGTH("mean_queue_length", "Mean queue length"),
    BACKFILLED("backfilled_share", "Backfilled"),
    STARTED("started", "Jobs started");

    static final List<Figure> WAITS = List.of(MEAN_WAIT, MEDIAN_WAIT, P90_WAIT, P95_WAIT, P99_WAIT);

    final String key;
    final String title;

    Figure(String key, String title) {
        this.key = key;
        this.title = title;
    }

    double of(Summary summary) {
        return switch (this) {
            case UTILIZATION -> summary.utilization().cpu();
            case QUEUE_LENGTH -> summary.meanQueueLength();
            case BACKFILLED -> summary.backfilledShare();
            case STARTED -> (double) summary.started();
            default -> of(summary.waits());
        };
    }

    double of(Summary.Waits waits) {
        return switch (this) {
            case MEAN_WAIT -> waits.mean();
            case MEDIAN_WAIT -> waits.p50();
            case P90_WAIT -> waits.p90();
            case P95_WAIT -> waits.p95();
            case P99_WAIT -> waits.p99();
            default -> throw new IllegalStateException(this + " is not a wait");
        };
    }

    String format(double value) {
        return switch (this) {
            case UTILIZATION, BACKFILLED -> Figures.percent(value);
            case QUEUE_LENGTH -> Figures.decimal(value, 1);
            case STARTED -> Figures.count(value);
            default -> Figures.duration(value);
        };
    }
}
