package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import dev.slurmlab.formats.energy.Footprint;
import dev.slurmlab.formats.output.Figures;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogue of figures. Each is defined here once, for any group of jobs, and every command and page takes it from here. */
public final class Metric {
    /** Each constant adds itself. */
    private static final List<Metric> OURS = new ArrayList<>();

    private static final Pattern OF_PLUGIN = Pattern.compile("(\\w+\\.\\w+)(?:\\.(mean|max|sum))?");

    public static final Metric STARTED =
            new Metric("started", "Jobs started", Unit.COUNT, Better.HIGHER, Amount.STARTED);
    public static final Metric NEVER_STARTED =
            new Metric("never_started", "Jobs never started", Unit.COUNT, Better.LOWER, Amount.NEVER_STARTED);
    public static final Metric MEAN_WAIT = new Metric("mean_wait_s", "Mean wait", of -> of.jobs.waits.mean());
    public static final Metric MEDIAN_WAIT =
            new Metric("p50_wait_s", "Median wait", of -> of.jobs.waits.percentile(50));
    public static final Metric P90_WAIT = new Metric("p90_wait_s", "90% wait", of -> of.jobs.waits.percentile(90));
    public static final Metric P95_WAIT = new Metric("p95_wait_s", "95% wait", of -> of.jobs.waits.percentile(95));
    public static final Metric P99_WAIT = new Metric("p99_wait_s", "99% wait", of -> of.jobs.waits.percentile(99));
    public static final Metric MAX_WAIT = new Metric("max_wait_s", "Longest wait", of -> of.jobs.waits.percentile(100));
    public static final Metric SLOWDOWN = new Metric(
            "mean_bounded_slowdown", "Bounded slowdown", Unit.NUMBER, of -> of.jobs.slowdowns / of.sum(Amount.STARTED));
    public static final Metric CPU_SECONDS =
            new Metric("cpu_seconds", "CPU-hours", Unit.RESOURCE_SECONDS, Better.NEITHER, Amount.CPU);
    public static final Metric GPU_SECONDS =
            new Metric("gpu_seconds", "GPU-hours", Unit.RESOURCE_SECONDS, Better.NEITHER, Amount.GPU);
    public static final Metric SUBMIT_TO_START = new Metric(
            "mean_submit_to_start_s",
            "Mean time from submission to start",
            of -> of.jobs.waits.mean() + of.sum(Amount.HELD) / of.sum(Amount.STARTED));
    public static final Metric DELAY = new Metric(
            "mean_delay_s",
            "Mean time held, waiting or suspended",
            of -> of.jobs.waits.mean() + (of.sum(Amount.HELD) + of.sum(Amount.SUSPENDED)) / of.sum(Amount.STARTED));
    public static final Metric UTILIZATION = new Metric(
            "utilization", "CPU utilisation", Unit.SHARE, Better.HIGHER, of -> of.share(Amount.BUSY_CPU, Tres.CPU));
    public static final Metric MEMORY_UTILIZATION = new Metric(
            "memory_utilization",
            "Memory utilisation",
            Unit.SHARE,
            Better.HIGHER,
            of -> of.used.get(Amount.BUSY_MEMORY) == 0 ? Double.NaN : of.share(Amount.BUSY_MEMORY, Tres.MEM));
    public static final Metric GPU_UTILIZATION = new Metric(
            "gpu_utilization", "GPU utilisation", Unit.SHARE, Better.HIGHER, of -> of.share(Amount.BUSY_GPU, Tres.GPU));
    public static final Metric DELIVERED =
            new Metric("delivered_share", "Delivered share", Unit.SHARE, Better.HIGHER, Basis::delivered);
    public static final Metric ENTITLED =
            new Metric("entitled_share", "Entitled share", Unit.SHARE, Better.NEITHER, Basis::entitled);
    public static final Metric DELIVERED_TO_ENTITLED = new Metric(
            "delivered_to_entitled",
            "Delivered over entitled share",
            Unit.NUMBER,
            Better.NEITHER,
            of -> of.delivered() / of.entitled());
    public static final Metric QUEUE_LENGTH = new Metric(
            "mean_queue_length",
            "Mean queue length",
            Unit.NUMBER,
            Better.LOWER,
            of -> of.perSecond(of.sum(Amount.QUEUED)));
    public static final Metric MAKESPAN =
            new Metric("makespan_s", "Makespan", Unit.SECONDS, Better.LOWER, Basis::makespan);
    public static final Metric BACKFILLED = new Metric(
            "backfilled_share",
            "Share backfilled",
            Unit.SHARE,
            Better.NEITHER,
            of -> of.sum(Amount.BACKFILLED) / of.sum(Amount.STARTS_OF_KNOWN_KIND));
    public static final Metric JOBS = new Metric(
            "jobs",
            "Jobs",
            Unit.COUNT,
            Better.NEITHER,
            of -> of.sum(Amount.STARTED) + of.sum(Amount.NEVER_STARTED) + of.sum(Amount.REJECTED));
    public static final Metric LEFT =
            new Metric("left", "Jobs that left at their turn", Unit.COUNT, Better.NEITHER, Amount.LEFT);
    public static final Metric REJECTED =
            new Metric("rejected", "Jobs rejected", Unit.COUNT, Better.LOWER, Amount.REJECTED);
    public static final Metric NOT_RUN = new Metric(
            "not_run",
            "Jobs not run",
            Unit.COUNT,
            Better.LOWER,
            of -> of.sum(Amount.NEVER_STARTED) + of.sum(Amount.REJECTED));
    public static final Metric TIMEOUTS = new Metric("timeouts", "Timeouts", Unit.COUNT, Better.LOWER, Amount.TIMEOUTS);
    public static final Metric SUSPENSIONS =
            new Metric("suspensions", "Suspensions", Unit.COUNT, Better.LOWER, Amount.SUSPENSIONS);
    public static final Metric SUSPENDED =
            new Metric("suspended_s", "Time suspended", Unit.SECONDS, Better.LOWER, Amount.SUSPENDED);
    public static final Metric PREEMPTIONS =
            new Metric("preemptions", "Preemptions", Unit.COUNT, Better.LOWER, Amount.PREEMPTIONS);
    public static final Metric PREEMPTED_CPU = new Metric(
            "preempted_cpu_seconds",
            "CPU-hours lost to preemption",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.PREEMPTED_CPU);
    public static final Metric PREEMPTED_GPU = new Metric(
            "preempted_gpu_seconds",
            "GPU-hours lost to preemption",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.PREEMPTED_GPU);
    public static final Metric REQUEUES =
            new Metric("requeues", "Other requeues", Unit.COUNT, Better.LOWER, Amount.REQUEUES);
    public static final Metric REQUEUED_CPU = new Metric(
            "requeued_cpu_seconds",
            "CPU-hours lost to other requeues",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.REQUEUED_CPU);
    public static final Metric REQUEUED_GPU = new Metric(
            "requeued_gpu_seconds",
            "GPU-hours lost to other requeues",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.REQUEUED_GPU);
    public static final Metric BLOCKS_SPANNED = new Metric(
            "mean_blocks_spanned",
            "Blocks spanned",
            Unit.NUMBER,
            Better.LOWER,
            of -> of.sum(Amount.BLOCKS) / of.sum(Amount.STARTS_IN_BLOCKS));
    public static final Metric FRAGMENTED_NODES = new Metric(
            "fragmented_node_seconds",
            "Node-hours idle through fragmentation",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.SHAPELESS_NODES);
    public static final Metric FRAGMENTED_GPU = new Metric(
            "fragmented_gpu_seconds",
            "GPU-hours idle through fragmentation",
            Unit.RESOURCE_SECONDS,
            Better.LOWER,
            Amount.SHAPELESS_GPU);
    public static final Metric CONTROLLER_LOAD =
            new Metric("controller_load", "Controller load", Unit.SHARE, Better.LOWER, of -> of.scope.controllerLoad());
    public static final Metric DATABASE_LOAD =
            new Metric("database_load", "Database load", Unit.SHARE, Better.LOWER, of -> of.scope.databaseLoad());
    public static final Metric MAIN_PASS_STARTS = new Metric(
            "main_pass_starts",
            "Starts by the main pass",
            Unit.COUNT,
            Better.NEITHER,
            of -> of.starts(of.sum(Amount.STARTS_OF_KNOWN_KIND) - of.sum(Amount.BACKFILLED)));
    public static final Metric SCHEDULER_STARTS = new Metric(
            "scheduler_starts",
            "Starts by the scheduler plugin",
            Unit.COUNT,
            Better.NEITHER,
            of -> of.starts(of.sum(Amount.BACKFILLED)));

    public static final Metric IDLE_ENERGY = ofMachine("idle_energy_kwh", "Idle energy (kWh)");
    public static final Metric IDLE_CO2 = ofMachine("idle_co2_kg", "Idle CO2 (kg)");
    public static final Metric IDLE_COST = ofMachine("idle_cost", "Idle cost");
    public static final Metric ENERGY =
            withIdle("energy_kwh", "Energy (kWh)", Amount.JOULES, Footprint.JOULES_PER_KWH, IDLE_ENERGY);
    public static final Metric CO2 = withIdle("co2_kg", "CO2 (kg)", Amount.CO2_MILLIGRAMS, 1e6, IDLE_CO2);
    public static final Metric COST = withIdle("cost", "Cost", Amount.COST, 1e6, IDLE_COST);
    public static final Metric HARDWARE_PRICE = ofMachine("hardware_price", "Price of the nodes");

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
    record Basis(GroupTotals jobs, Sums used, Tres capacity, double billed, Scope scope, boolean isAll) {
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

        /** A history does not say who started a job. */
        double starts(double count) {
            return sum(Amount.STARTS_OF_KNOWN_KIND) == 0 && sum(Amount.STARTED) > 0 ? Double.NaN : count;
        }

        /** The metrics that plugins give for these jobs. */
        List<Metric> ofPlugins() {
            if (jobs.columns.isEmpty() && scope.measured().isEmpty()) {
                return List.of();
            }
            return Stream.concat(
                            jobs.columns.keySet().stream()
                                    .flatMap(name -> Stream.of(name + ".mean", name + ".max", name + ".sum")),
                            scope.measured().keySet().stream())
                    .sorted()
                    .map(Metric::ofPlugin)
                    .toList();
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

    /** slurmlab's own. A run may also have some {@link #ofPlugin}. */
    public static final List<Metric> ALL = List.copyOf(OURS);

    /** Its place in {@link #ALL}, or -1. */
    public final int index;

    private final String key;
    private final String title;
    private final Unit unit;
    private final Better better;
    private final boolean ofStartedJobs;
    private final ToDoubleFunction<Basis> measure;

    /** A sum over jobs. */
    private Metric(String key, String title, Unit unit, Better better, Amount amount) {
        this(key, title, unit, better, of -> of.sum(amount));
    }

    /** A wait. */
    private Metric(String key, String title, ToDoubleFunction<Basis> measure) {
        this(key, title, Unit.SECONDS, measure);
    }

    /** What only a job that started has, and the less of it the better. */
    private Metric(String key, String title, Unit unit, ToDoubleFunction<Basis> measure) {
        this(key, title, unit, Better.LOWER, true, measure);
    }

    private Metric(String key, String title, Unit unit, Better better, ToDoubleFunction<Basis> measure) {
        this(key, title, unit, better, false, measure);
    }

    private Metric(
            String key,
            String title,
            Unit unit,
            Better better,
            boolean ofStartedJobs,
            ToDoubleFunction<Basis> measure) {
        this.key = key;
        this.title = title;
        this.unit = unit;
        this.better = better;
        this.ofStartedJobs = ofStartedJobs;
        this.measure = measure;
        index = key.contains(".") ? -1 : OURS.size();
        if (index >= 0) {
            OURS.add(this);
        }
    }

    /** What only the machine as a whole has. */
    private static Metric ofMachine(String key, String title) {
        return new Metric(
                key,
                title,
                Unit.NUMBER,
                Better.LOWER,
                of -> of.isAll ? of.scope.idle().getOrDefault(key, Double.NaN) : Double.NaN);
    }

    /** A sum over a group's jobs; of all jobs, with the idle part. */
    private static Metric withIdle(String key, String title, Amount amount, double unit, Metric idle) {
        return new Metric(
                key,
                title,
                Unit.NUMBER,
                Better.LOWER,
                of -> !of.scope.idle().containsKey(idle.key)
                        ? Double.NaN
                        : of.sum(amount) / unit + (of.isAll ? idle.measure(of) : 0));
    }

    /** A listener plugin's metric of a whole run, such as {@code queue.peak}, or of a column, such as {@code guess.error.mean}. */
    static Metric ofPlugin(String key) {
        Matcher parts = OF_PLUGIN.matcher(key);
        if (!parts.matches()) {
            throw new InputException(
                    "there is no metric '" + key + "'",
                    "use one of: " + String.join(", ", keys(ALL))
                            + "; or a listener plugin's, such as PLUGIN.COLUMN.mean");
        }
        String name = parts.group(1);
        String over = parts.group(2);
        if (over == null) {
            return new Metric(
                    key,
                    key,
                    Unit.NUMBER,
                    Better.NEITHER,
                    of -> of.scope.measured().getOrDefault(name, Double.NaN));
        }
        ToDoubleFunction<DoubleSummaryStatistics> statistic = switch (over) {
            case "mean" -> DoubleSummaryStatistics::getAverage;
            case "max" -> DoubleSummaryStatistics::getMax;
            default -> DoubleSummaryStatistics::getSum;
        };
        return new Metric(key, key, Unit.NUMBER, Better.NEITHER, !over.equals("sum"), of -> {
            DoubleSummaryStatistics column = of.jobs.columns.get(name);
            return column == null ? Double.NaN : statistic.applyAsDouble(column);
        });
    }

    /** {@link #ALL}, and then those of plugins among some metrics, by key. */
    public static List<Metric> allWith(Stream<Metric> some) {
        return Stream.concat(
                        ALL.stream(),
                        some.filter(metric -> metric.index < 0).distinct().sorted(Comparator.comparing(Metric::key)))
                .toList();
    }

    public static List<String> keys(List<Metric> metrics) {
        return metrics.stream().map(Metric::key).toList();
    }

    public static Metric named(String key) {
        return ALL.stream()
                .filter(metric -> metric.key.equalsIgnoreCase(key))
                .findFirst()
                .orElseGet(() -> ofPlugin(key));
    }

    /** The listener's column that it is worked out from, if any. */
    public Optional<String> column() {
        Matcher parts = OF_PLUGIN.matcher(key);
        return parts.matches() && parts.group(2) != null ? Optional.of(parts.group(1)) : Optional.empty();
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
        return index < 0 || Character.isUpperCase(title.charAt(1))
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
        if (index < 0 && Double.isFinite(value) && Math.abs(value) < 1) {
            // Nothing is known of a plugin's scale.
            return new BigDecimal(value, new MathContext(3)).toPlainString();
        }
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
        // A percentage of next to no time would run to thousands.
        boolean tiny = unit == Unit.SECONDS && before < 1;
        return changesByRatio(before) && !tiny ? signed(100 * change / before) + "%" : Figures.signed(format(change));
    }

    // A tiny change keeps a digit, so that it does not read as none.
    private static String signed(double percent) {
        int places = percent == 0 || Math.abs(percent) >= 0.1 ? 1 : Math.abs(percent) >= 0.01 ? 2 : 3;
        return Figures.signed(Figures.decimal(percent, places));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Metric metric && key.equals(metric.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key;
    }
}
