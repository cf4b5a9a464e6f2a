package dev.slurmlab.analysis.metrics;

import dev.slurmlab.analysis.internal.tables.TableRows;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** A {@link Summary} for a terminal. */
public final class SummaryText {
    private static final int LABEL_WIDTH = 15;
    private static final int MOST_CAUSES = 10;

    private static final List<Metric> COLUMNS = List.of(
            Metric.STARTED,
            Metric.NOT_RUN,
            Metric.MEAN_WAIT,
            Metric.MEDIAN_WAIT,
            Metric.P90_WAIT,
            Metric.P99_WAIT,
            Metric.MAX_WAIT,
            Metric.SLOWDOWN,
            Metric.CPU_SECONDS,
            Metric.UTILIZATION,
            Metric.PREEMPTED_CPU,
            Metric.SUSPENSIONS,
            Metric.SUSPENDED,
            Metric.ENERGY,
            Metric.CO2,
            Metric.COST);

    private SummaryText() {}

    public static void print(Summary summary, PrintWriter out) {
        Measures total = summary.total();
        line("Jobs", jobs(total), out);
        leftOut(summary.rowsLeftOut()).ifPresent(text -> line("Left out", text, out));
        if (!summary.states().isEmpty()) {
            line("End states", states(summary), out);
        }
        causes("Rejected", summary.rejections(), out);
        causes("Never started", summary.neverStartedReasons(), out);
        if (total.get(Metric.STARTED) > 0) {
            line("Wait", waits(total), out);
            line("Slowdown", Figures.decimal(total.get(Metric.SLOWDOWN), 2) + " (mean, bounded at 10 s)", out);
            line("Utilisation", utilization(total), out);
            line("Queue length", Figures.decimal(total.get(Metric.QUEUE_LENGTH), 1) + " (mean)", out);
            line("Makespan", withSeconds(total.get(Metric.MAKESPAN)), out);
        }
        if (total.get(Metric.BACKFILLED) == 1) {
            line("Started by", "the scheduler plugin alone", out);
        } else if (!Double.isNaN(total.get(Metric.BACKFILLED))) {
            line(
                    "Backfilled",
                    total.text(Metric.BACKFILLED) + " of starts: " + total.text(Metric.SCHEDULER_STARTS)
                            + " by the scheduler plugin, " + total.text(Metric.MAIN_PASS_STARTS) + " by the main pass",
                    out);
        }
        if (!Double.isNaN(total.get(Metric.BLOCKS_SPANNED))) {
            String gpus = total.get(Metric.FRAGMENTED_GPU) == 0
                    ? ""
                    : " and " + total.text(Metric.FRAGMENTED_GPU) + " GPU-hours";
            line(
                    "Blocks",
                    total.text(Metric.BLOCKS_SPANNED) + " a job (mean); fragmentation kept "
                            + total.text(Metric.FRAGMENTED_NODES) + " node-hours" + gpus + " idle",
                    out);
        }
        loss("Preempted", total, List.of(Metric.PREEMPTIONS, Metric.PREEMPTED_CPU, Metric.PREEMPTED_GPU), out);
        loss("Requeued", total, List.of(Metric.REQUEUES, Metric.REQUEUED_CPU, Metric.REQUEUED_GPU), out);
        if (total.get(Metric.SUSPENSIONS) > 0) {
            line(
                    "Suspended",
                    Figures.count(total.count(Metric.SUSPENSIONS), "time") + ", for " + total.text(Metric.SUSPENDED)
                            + " in all",
                    out);
            causes("", summary.suspenders(), out);
        }
        withIdle("Energy", total, Metric.ENERGY, Metric.IDLE_ENERGY, " kWh", out);
        withIdle("CO2", total, Metric.CO2, Metric.IDLE_CO2, " kg", out);
        withIdle("Cost", total, Metric.COST, Metric.IDLE_COST, "", out);
        String label = "Listeners";
        for (Metric metric : total.ofPlugins()) {
            line(label, metric.key() + " " + total.text(metric), out);
            label = "";
        }
        for (Group group : summary.focus()) {
            Measures figures = summary.of(group);
            line("Focus", group.label() + ": " + jobs(figures), out);
            if (figures.get(Metric.STARTED) > 0) {
                line("", "wait " + waits(figures), out);
            }
        }
    }

    /** A row for each group, and a column for each figure that some group has. */
    public static TextTable table(String heading, Map<String, Measures> groups) {
        List<Metric> columns = COLUMNS.stream()
                .filter(metric -> groups.values().stream().anyMatch(figures -> figures.get(metric) > 0))
                .toList();
        TextTable table = TextTable.of(TableRows.row(heading, columns, Metric::title));
        groups.forEach((name, figures) -> table.row(TableRows.row(name(name), columns, figures::text)));
        return table;
    }

    /** Says how many rows of the input are missing from the figures, if any are. */
    public static Optional<String> leftOut(long rows) {
        return rows == 0
                ? Optional.empty()
                : Optional.of(Figures.count(rows, "row") + " of the input that could not be read");
    }

    /** Says which jobs count. */
    public static String window(TimeSpan window, ZoneId zone) {
        return "jobs submitted from " + Times.format(window.start(), zone) + " until "
                + Times.format(window.end(), zone) + " (" + (zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone)
                + ")";
    }

    /** Prints one labelled line, aligned with those of the summary. */
    public static void line(String label, String text, PrintWriter out) {
        out.println(label + " ".repeat(LABEL_WIDTH - label.length()) + Harmless.line(text));
    }

    /** What to call a group whose name may be empty. */
    public static String name(String group) {
        return group.isEmpty() ? "(none)" : group;
    }

    private static void withIdle(String label, Measures total, Metric all, Metric idle, String unit, PrintWriter out) {
        if (!Double.isNaN(total.get(all))) {
            line(label, total.text(all) + unit + ", of which " + total.text(idle) + " while idle", out);
        }
    }

    private static String jobs(Measures total) {
        return total.text(Metric.JOBS) + ": " + total.text(Metric.STARTED) + " started, "
                + total.text(Metric.NEVER_STARTED) + " never started, " + total.text(Metric.REJECTED) + " rejected";
    }

    private static String states(Summary summary) {
        StringJoiner text = new StringJoiner(", ");
        summary.states().forEach((state, jobs) -> text.add(Figures.count((double) jobs) + " " + state));
        return text.toString();
    }

    private static void causes(String label, List<Summary.Cause> causes, PrintWriter out) {
        for (int i = 0; i < Math.min(causes.size(), MOST_CAUSES); i++) {
            Summary.Cause cause = causes.get(i);
            String example = cause.example().isEmpty() ? "" : "; first: " + cause.example();
            line(i == 0 ? label : "", Figures.count((double) cause.jobs()) + " " + cause.cause() + example, out);
        }
        if (causes.size() > MOST_CAUSES) {
            line("", "and " + Figures.count(causes.size() - MOST_CAUSES, "rarer cause") + "; see --json", out);
        }
    }

    private static String waits(Measures total) {
        return "mean " + withSeconds(total.get(Metric.MEAN_WAIT)) + ", median " + total.text(Metric.MEDIAN_WAIT)
                + ", 90% " + total.text(Metric.P90_WAIT) + ", 99% " + total.text(Metric.P99_WAIT) + ", longest "
                + total.text(Metric.MAX_WAIT);
    }

    private static String withSeconds(double seconds) {
        return Figures.duration(seconds) + (seconds < 60 ? "" : " (" + Figures.count(seconds) + " s)");
    }

    private static String utilization(Measures total) {
        return "CPUs " + total.text(Metric.UTILIZATION)
                + (Double.isNaN(total.get(Metric.MEMORY_UTILIZATION))
                        ? ""
                        : ", memory " + total.text(Metric.MEMORY_UTILIZATION))
                + (Double.isNaN(total.get(Metric.GPU_UTILIZATION))
                        ? ""
                        : ", GPUs " + total.text(Metric.GPU_UTILIZATION));
    }

    /** {@code lost} has the metrics of the runs, of their CPU time and of their GPU time. */
    private static void loss(String label, Measures total, List<Metric> lost, PrintWriter out) {
        if (total.get(lost.get(0)) > 0) {
            String share = Figures.percent(total.get(lost.get(1)) / total.get(Metric.CPU_SECONDS));
            String gpus = total.get(lost.get(2)) == 0 ? "" : " and " + total.text(lost.get(2)) + " GPU-hours";
            line(
                    label,
                    Figures.count(total.count(lost.get(0)), "run") + ", losing " + total.text(lost.get(1))
                            + " CPU-hours (" + share + " of all)" + gpus,
                    out);
        }
    }
}
