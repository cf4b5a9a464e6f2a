package dev.slurmlab.analysis.internal.sweep;

import dev.slurmlab.inspect.internal.output.Figures;

/** The figures that a sweep compares. */
enum Metric {
    MEAN_WAIT("mean_wait_s", "Mean wait"),
    MEDIAN_WAIT("p50_wait_s", "Median wait"),
    P95_WAIT("p95_wait_s", "95th percentile wait"),
    MAX_WAIT("max_wait_s", "Longest wait"),
    SUBMIT_TO_START("mean_submit_to_start_s", "Submit to start"),
    SLOWDOWN("mean_bounded_slowdown", "Bounded slowdown"),
    UTILIZATION("utilization", "CPUs allocated"),
    GPU_UTILIZATION("gpu_utilization", "GPUs allocated"),
    MAKESPAN("makespan_s", "Makespan"),
    BACKFILLED("backfilled_share", "Backfilled"),
    JOBS("jobs", "Jobs"),
    STARTED("started", "Started"),
    REJECTED("rejected", "Rejected"),
    NEVER_STARTED("never_started", "Never started"),
    TIMEOUTS("timeouts", "Timeouts"),
    PREEMPTIONS("preemptions", "Preemptions"),
    CONTROLLER_LOAD("controller_load", "Controller load"),
    DATABASE_LOAD("database_load", "Database load");

    private final String key;
    private final String title;

    Metric(String key, String title) {
        this.key = key;
        this.title = title;
    }

    String key() {
        return key;
    }

    String title() {
        return title;
    }

    boolean isDuration() {
        return key.endsWith("_s");
    }

    boolean isShare() {
        return this == UTILIZATION || this == GPU_UTILIZATION || this == BACKFILLED || key.endsWith("_load");
    }

    String format(double value) {
        if (isDuration()) {
            return Figures.duration(value);
        }
        return isShare() ? Figures.percent(value) : Figures.decimal(value, value == Math.rint(value) ? 0 : 1);
    }
}
