package dev.slurmlab.analysis.internal.report;

import dev.slurmlab.analysis.internal.metrics.Summary;
import dev.slurmlab.inspect.internal.output.Figures;

/** A figure by which runs are compared. */
enum Headline {
    JOBS("Jobs"),
    NEVER_STARTED("Never started"),
    REJECTED("Rejected"),
    MEAN_WAIT("Mean wait"),
    MEDIAN_WAIT("Median wait"),
    P90_WAIT("90% wait"),
    P99_WAIT("99% wait"),
    SLOWDOWN("Bounded slowdown"),
    CPUS("CPU utilisation"),
    MEMORY("Memory utilisation"),
    GPUS("GPU utilisation"),
    QUEUE("Mean queue length"),
    MAKESPAN("Makespan"),
    BACKFILLED("Backfilled");

    final String title;

    Headline(String title) {
        this.title = title;
    }

    double of(Summary summary) {
        return switch (this) {
            case JOBS -> (double) summary.jobs();
            case NEVER_STARTED -> (double) summary.neverStarted();
            case REJECTED -> (double) summary.rejected();
            case MEAN_WAIT -> summary.waits().mean();
            case MEDIAN_WAIT -> summary.waits().p50();
            case P90_WAIT -> summary.waits().p90();
            case P99_WAIT -> summary.waits().p99();
            case SLOWDOWN -> summary.meanBoundedSlowdown();
            case CPUS -> summary.utilization().cpu();
            case MEMORY -> summary.utilization().memory();
            case GPUS -> summary.utilization().gpu();
            case QUEUE -> summary.meanQueueLength();
            case MAKESPAN -> (double) summary.makespan();
            case BACKFILLED -> summary.backfilledShare();
        };
    }

    String text(Summary summary) {
        double value = of(summary);
        return switch (this) {
            case JOBS, NEVER_STARTED, REJECTED -> Figures.count(value);
            case MEAN_WAIT, MEDIAN_WAIT, P90_WAIT, P99_WAIT, MAKESPAN -> Figures.duration(value);
            case SLOWDOWN, QUEUE -> Figures.decimal(value, 1);
            case CPUS, MEMORY, GPUS, BACKFILLED -> Figures.percent(value);
        };
    }

    /** The change from a baseline: in points for a share, else relative. Empty if there is none to state. */
    String change(Summary baseline, Summary summary) {
        double change = of(summary) - of(baseline);
        if (change == 0 || !Double.isFinite(change)) {
            return "";
        }
        return Figures.signed(
                switch (this) {
                    case JOBS, NEVER_STARTED, REJECTED -> Figures.count(change);
                    case CPUS, MEMORY, GPUS, BACKFILLED -> Figures.decimal(100 * change, 1) + " points";
                    default -> of(baseline) == 0 ? text(summary) : Figures.percent(change / of(baseline));
                });
    }
}
