package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import dev.slurmlab.formats.output.Figures;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The catalogue of figures. Each is defined here once, for any group of jobs, and every command and page takes it from here. */
@SuppressWarnings("ImmutableEnumChecker") // The measures keep no state.
public enum Metric {
    STARTED("started", "Jobs started", Unit.COUNT, Better.HIGHER, Amount.STARTED),
    NEVER_STARTED("never_started", "Jobs never started", Unit.COUNT, Better.LOWER, Amount.NEVER_STARTED),
    MEAN_WAIT("mean_wait_s", "Mean wait", of -> of.jobs.waits.mean()),
    MEDIAN_WAIT("p50_wait_s", "Median wait", of -> of.jobs.waits.percentile(50)),
    P90_WAIT("p90_wait_s", "90% wait", of -> of.jobs.waits.percentile(90)),
    P95_WAIT("p95_wait_s", "95% wait", of -> of.jobs.waits.percentile(95)),
    P99_WAIT("p99_wait_s", "99% wait", of -> of.jobs.waits.percentile(99)),
    MAX_WAIT("max_wait_s", "Longest wait", of -> of.jobs.waits.percentile(100)),
    SLOWDOWN(
            "mean_bounded_slowdown", "Bounded slowdown", Unit.NUMBER, of -> of.jobs.slowdowns / of.sum(Amount.STARTED)),
    CPU_SECONDS("cpu_seconds", "CPU-hours", Unit.RESOURCE_SECONDS, Better.NEITHER, Amount.CPU),
    GPU_SECONDS("gpu_seconds", "GPU-hours", Unit.RESOURCE_SECONDS, Better.NEITHER, Amount.GPU),
    SUBMIT_TO_START(
            "mean_submit_to_start_s",
            "Mean time from submission to start",
            of -> of.jobs.waits.mean() + of.sum(Amount.HELD) / of.sum(Amount.STARTED)),
    DELAY(
            "mean_delay_s",
            "Mean time held, waiting or suspended",
            of -> of.jobs.waits.mean() + (of.sum(Amount.HELD) + of.sum(Amount.SUSPENDED)) / of.sum(Amount.STARTED)),
    UTILIZATION("utilization", "CPU utilisation", Unit.SHARE, Better.HIGHER, of -> of.share(Amount.BUSY_CPU, Tres.CPU)),
    MEMORY_UTILIZATION(
            "memory_utilization",
            "Memory utilisation",
            Unit.SHARE,
            Better.HIGHER,
            of -> of.used.get(Amount.BUSY_MEMORY) == 0 ? Double.NaN : of.share(Amount.BUSY_MEMORY, Tres.MEM)),
    GPU_UTILIZATION(
            "gpu_utilization", "GPU utilisation", Unit.SHARE, Better.HIGHER, of -> of.share(Amount.BUSY_GPU, Tres.GPU)),
    DELIVERED("delivered_share", "Delivered share", Unit.SHARE, Better.HIGHER, Basis::delivered),
    ENTITLED("entitled_share", "Entitled share", Unit.SHARE, Better.NEITHER, Basis::entitled),
    DELIVERED_TO_ENTITLED(
            "delivered_to_entitled",
            "Delivered over entitled share",
            Unit.NUMBER,
            Better.NEITHER,
            of -> of.delivered() / of.entitled()),
    QUEUE_LENGTH(
            "mean_queue_length",
            "Mean queue length",
            Unit.NUMBER,
            Better.LOWER,
            of -> of.perSecond(of.sum(Amount.QUEUED))),
    MAKESPAN("makespan_s", "Makespan", Unit.SECONDS, Better.LOWER, Basis::makespan),
    BACKFILLED(
            "backfilled_share",
            "Share backfilled",
            Unit.SHARE,
            Better.NEITHER,
            of -> of.sum(Amount.BACKFILLED) / of.sum(Amount.STARTS_OF_KNOWN_KIND)),
    JOBS(
            "jobs",
            "Jobs",
            Unit.COUNT,
            Better.NEITHER,
            of -> of.sum(Amount.STARTED) + of.sum(Amount.NEVER_STARTED) + of.sum(Amount.REJECTED)),
    LEFT("left", "Jobs that left at their turn", Unit.COUNT, Better.NEITHER, Amount.LEFT),
    REJECTED("rejected", "Jobs rejected", Unit.COUNT, Better.LOWER, Amount.REJECTED),
    NOT_RUN(
            "not_run",
            "Jobs not run",
            Unit.COUNT,
            Better.LOWER,
            of -> of.sum(Amount.NEVER_STARTED) + of.sum(Amount.REJECTED)),
    TIMEOUTS("timeouts", "Timeouts", Unit.COUNT, Better.LOWER, Amount.TIMEOUTS),
    SUSPENSIONS("suspensions", "Suspensions", Unit.COUNT, Better.LOWER, Amount.SUSPENSIONS),
    PREEMPTIONS("preemptions", "Preemptions", Unit.COUNT, Better.LOWER, Amount.PREEMPTIONS),
    PREEMPTED_CPU(
            "preempted_cpu_seconds",
            "CPU-hours lost to preemption",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.PREEMPTED_CPU),
    PREEMPTED_GPU(
            "preempted_gpu_seconds",
            "GPU-hours lost to preemption",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.PREEMPTED_GPU),
    REQUEUES("requeues", "Other requeues", Unit.COUNT, Better.LOWER, Amount.REQUEUES),
    REQUEUED_CPU(
            "requeued_cpu_seconds",
            "CPU-hours lost to other requeues",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.REQUEUED_CPU),
    REQUEUED_GPU(
            "requeued_gpu_seconds",
            "GPU-hours lost to other requeues",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.REQUEUED_GPU),
    BLOCKS_SPANNED(
            "mean_blocks_spanned",
            "Blocks spanned",
            Unit.NUMBER,
            Better.LOWER,
            of -> of.sum(Amount.BLOCKS) / of.sum(Amount.STARTS_IN_BLOCKS)),
    FRAGMENTED_NODES(
            "fragmented_node_seconds",
            "Node-hours idle through fragmentation",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.SHAPELESS_NODES),
    FRAGMENTED_GPU(
            "fragmented_gpu_seconds",
            "GPU-hours idle through fragmentation",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.SHAPELESS_GPU),
    CONTROLLER_LOAD("controller_load", "Controller load", Unit.SHARE, Better.LOWER, of -> of.scope.controllerLoad()),
    DATABASE_LOAD("database_load", "Database load", Unit.SHARE, Better.LOWER, of -> of.scope.databaseLoad());

    /** Which way is better. */
    public enum Better {
        LOWER,
        HIGHER,
        NEITHER
    }

    /** What a value means. */
    public enum Unit {
        SECONDS,
        SHARE,
        NUMBER,
        COUNT,
        RESOURCE_SECONDS
    }

    /**
     * A group's jobs, and what they are measured against.
     *
     * @param used of a partition, what ran there, whoever asked for it; else the group's own use
     * @param billed what all jobs were billed in the window
     */
    record Basis(GroupTotals jobs, Sums used, Tres capacity, double billed, Scope scope) {
        double sum(Amount amount) {
            return jobs.amounts.get(amount);
        }

        // Under OverSubscribe more can be allocated than there is.
        double share(Amount amount, String tres) {
            return capacity.get(tres) == 0 ? Double.NaN : Math.min(1, perSecond(used.get(amount)) / capacity.get(tres));
        }

        double perSecond(double sum) {
            return scope.window().length() == 0 ? 0 : sum / scope.window().length();
        }

        double delivered() {
            return sum(Amount.BILLED) / billed;
        }

        double entitled() {
            double share = scope.entitled().isEmpty() ? Double.NaN : 0;
            for (String member : jobs.members) {
                share += scope.entitled().getOrDefault(member, 0.0);
            }
            return Math.min(1, share);
        }

        double makespan() {
            return (double)
                    Math.max(0, jobs.last - Math.max(jobs.first, scope.window().start()));
        }
    }

    public static final List<Metric> ALL = List.of(values());
    public static final List<String> KEYS = ALL.stream().map(Metric::key).toList();

    /** Its place in {@link #ALL}. */
    @SuppressWarnings("EnumOrdinal") // Figures are kept in arrays, and the place is never stored.
    public final int index = ordinal();

    private final String key;
    private final String title;
    private final Unit unit;
    private final Better better;
    private final boolean ofStartedJobs;
    private final ToDoubleFunction<Basis> measure;

    /** A sum over jobs. */
    Metric(String key, String title, Unit unit, Better better, Amount amount) {
        this(key, title, unit, better, of -> of.sum(amount));
    }

    /** A wait. */
    Metric(String key, String title, ToDoubleFunction<Basis> measure) {
        this(key, title, Unit.SECONDS, measure);
    }

    /** What only a job that started has, and the less of it the better. */
    Metric(String key, String title, Unit unit, ToDoubleFunction<Basis> measure) {
        this(key, title, unit, Better.LOWER, true, measure);
    }

    Metric(String key, String title, Unit unit, Better better, ToDoubleFunction<Basis> measure) {
        this(key, title, unit, better, false, measure);
    }

    Metric(String key, String title, Unit unit, Better better, boolean ofStartedJobs, ToDoubleFunction<Basis> measure) {
        this.key = key;
        this.title = title;
        this.unit = unit;
        this.better = better;
        this.ofStartedJobs = ofStartedJobs;
        this.measure = measure;
    }

    public static Metric named(String key) {
        return ALL.stream()
                .filter(metric -> metric.key.equalsIgnoreCase(key))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "there is no metric '" + key + "'", "use one of: " + String.join(", ", KEYS)));
    }

    /** The name in JSON, in CSV and on the command line. */
    public String key() {
        return key;
    }

    public String title() {
        return title;
    }

    /** The title as it stands within a sentence. */
    public String noun() {
        return Character.isUpperCase(title.charAt(1))
                ? title
                : Character.toLowerCase(title.charAt(0)) + title.substring(1);
    }

    public Unit unit() {
        return unit;
    }

    public Better better() {
        return better;
    }

    /** Whether only jobs that started have a value, so that two runs must be compared over the same jobs. */
    public boolean isOfStartedJobs() {
        return ofStartedJobs;
    }

    double measure(Basis basis) {
        return measure.applyAsDouble(basis);
    }

    public String format(double value) {
        return switch (unit) {
            case SECONDS -> Figures.duration(value);
            case SHARE -> Figures.percent(value);
            case NUMBER -> Figures.decimal(value, Math.abs(value) < 10 ? 2 : 1);
            case COUNT -> Figures.decimal(value, value == Math.rint(value) ? 0 : 1);
            case RESOURCE_SECONDS -> Figures.decimal(value / 3600, 1);
        };
    }

    /** Whether a change from {@code before} is best told as a share of it. */
    public boolean changesByRatio(double before) {
        return before > 0 && unit != Unit.SHARE && unit != Unit.COUNT;
    }

    /** A change from {@code before}, such as {@code -12.0%}, {@code +1.5 points} or {@code +3}. */
    public String formatChange(double before, double change) {
        if (unit == Unit.SHARE) {
            return signed(100 * change) + " points";
        }
        return changesByRatio(before) ? signed(100 * change / before) + "%" : Figures.signed(format(change));
    }

    // A tiny change keeps a digit, so that it does not read as none.
    private static String signed(double percent) {
        int places = percent == 0 || Math.abs(percent) >= 0.1 ? 1 : Math.abs(percent) >= 0.01 ? 2 : 3;
        return Figures.signed(Figures.decimal(percent, places));
    }

    @Override
    public String toString() {
        return key;
    }
}
