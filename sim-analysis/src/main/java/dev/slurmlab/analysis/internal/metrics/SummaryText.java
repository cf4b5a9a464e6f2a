package dev.slurmlab.analysis.internal.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.formats.internal.output.Harmless;
import dev.slurmlab.inspect.internal.output.Figures;
import dev.slurmlab.inspect.internal.output.TextTable;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** A {@link Summary} for a terminal. */
public final class SummaryText {
    private static final int LABEL_WIDTH = 15;
    private static final int MOST_CAUSES = 10;

    private SummaryText() {}

    public static void print(Summary summary, PrintWriter out) {
        line("Jobs", jobs(summary), out);
        leftOut(summary.rowsLeftOut()).ifPresent(text -> line("Left out", text, out));
        if (!summary.states().isEmpty()) {
            line("End states", states(summary), out);
        }
        causes("Rejected", summary.rejections(), out);
        causes("Never started", summary.neverStartedReasons(), out);
        if (summary.started() > 0) {
            line("Wait", waits(summary.waits()), out);
            line("Slowdown", Figures.decimal(summary.meanBoundedSlowdown(), 2) + " (mean, bounded at 10 s)", out);
            line("Utilisation", utilization(summary.utilization()), out);
            line("Queue length", Figures.decimal(summary.meanQueueLength(), 1) + " (mean)", out);
            line("Makespan", withSeconds((double) summary.makespan()), out);
        }
        if (!Double.isNaN(summary.backfilledShare())) {
            line("Backfilled", Figures.percent(summary.backfilledShare()) + " of starts", out);
        }
        loss("Preempted", summary.preemption(), summary, out);
        loss("Requeued", summary.otherRequeues(), summary, out);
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

    /** The waits of some groups, under the heading of their dimension. */
    public static TextTable table(Dimension dimension, List<Summary.Group> groups) {
        TextTable table = TextTable.of(
                dimension.title(), "Started", "Never", "Mean wait", "Median", "90%", "99%", "Longest", "CPU-hours");
        for (Summary.Group group : groups) {
            Summary.Waits waits = group.waits();
            table.row(
                    name(group.name()),
                    Figures.count((double) group.started()),
                    Figures.count((double) group.neverStarted()),
                    Figures.duration(waits.mean()),
                    Figures.duration(waits.p50()),
                    Figures.duration(waits.p90()),
                    Figures.duration(waits.p99()),
                    Figures.duration(waits.max()),
                    Figures.decimal(group.cpuSeconds() / 3600, 1));
        }
        return table;
    }

    /** What to call a group whose name may be empty. */
    public static String name(String group) {
        return group.isEmpty() ? "(none)" : group;
    }

    private static String jobs(Summary summary) {
        return Figures.count((double) summary.jobs()) + ": " + Figures.count((double) summary.started()) + " started, "
                + Figures.count((double) summary.neverStarted()) + " never started, "
                + Figures.count((double) summary.rejected()) + " rejected";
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

    private static String waits(Summary.Waits waits) {
        return "mean " + withSeconds(waits.mean()) + ", median " + Figures.duration(waits.p50()) + ", 90% "
                + Figures.duration(waits.p90()) + ", 99% " + Figures.duration(waits.p99()) + ", longest "
                + Figures.duration(waits.max());
    }

    private static String withSeconds(double seconds) {
        return Figures.duration(seconds) + (seconds < 60 ? "" : " (" + Figures.count(seconds) + " s)");
    }

    private static String utilization(Summary.Utilization used) {
        return "CPUs " + Figures.percent(used.cpu())
                + (Double.isNaN(used.memory()) ? "" : ", memory " + Figures.percent(used.memory()))
                + (Double.isNaN(used.gpu()) ? "" : ", GPUs " + Figures.percent(used.gpu()));
    }

    private static void loss(String label, Summary.Loss loss, Summary summary, PrintWriter out) {
        if (loss.runs() > 0) {
            String share =
                    Figures.percent(loss.cpuSeconds() / summary.utilization().cpuSeconds());
            String gpus =
                    loss.gpuSeconds() == 0 ? "" : " and " + Figures.decimal(loss.gpuSeconds() / 3600, 1) + " GPU-hours";
            line(
                    label,
                    Figures.count(loss.runs(), "run") + ", losing " + Figures.decimal(loss.cpuSeconds() / 3600, 1)
                            + " CPU-hours (" + share + " of all)" + gpus,
                    out);
        }
    }
}
