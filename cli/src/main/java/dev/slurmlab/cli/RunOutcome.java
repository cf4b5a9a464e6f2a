package dev.slurmlab.cli;

import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.Summary;
import dev.slurmlab.analysis.metrics.SummaryJson;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.StatusPolling;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.inspect.run.RunInputs;
import java.io.PrintWriter;
import java.util.List;

/** What {@code run} prints: the summary, what was modelled, and how long it took in seconds of wall time. */
record RunOutcome(RunInputs inputs, List<String> plugins, Summary summary, double seconds) {
    void print(PrintWriter out) {
        Site site = inputs.site();
        Tres machine = site.cluster().total();
        String release = site.release() + (site.settings().has("SlurmVersion") ? "" : " (SlurmVersion is unset)");
        SummaryText.line(
                "Slurm",
                release + ": " + String.join(", ", plugins) + "; seed " + inputs.seed()
                        + (site.isTextbook() ? "; textbook mode" : ""),
                out);
        SummaryText.line("Machine", Figures.machine(machine), out);
        SummaryText.line("Window", summary.scope().describe(site.zone()), out);
        SummaryText.print(summary, out);
        StatusPolling polling = StatusPolling.of(site);
        if (polling.isActive()) {
            SummaryText.line(
                    "Polling",
                    "takes " + Figures.percent(polling.controllerLoad()) + " of the controller's time and "
                            + Figures.percent(polling.databaseLoad()) + " of the database's",
                    out);
        }
        SummaryText.line(
                "Speed",
                Figures.decimal(seconds, 2) + " s: "
                        + Figures.count(summary.total().get(Metric.JOBS) / seconds) + " jobs a second, "
                        + Figures.count(summary.total().get(Metric.MAKESPAN) / seconds) + " times real time",
                out);
    }

    Json json() {
        Json json = Json.object()
                .put("slurm_version", inputs.site().release().toString())
                .put("plugins", plugins)
                .put("seed", inputs.seed());
        SummaryJson.addTotals(summary, json)
                .put("wall_time_s", seconds)
                .put("jobs_per_second", summary.total().get(Metric.JOBS) / seconds)
                .put("times_real_time", summary.total().get(Metric.MAKESPAN) / seconds);
        return SummaryJson.addGroups(summary, json);
    }

    /** One line on the rejected jobs, of which there must be some. */
    String rejections() {
        Summary.Cause commonest = summary.rejections().get(0);
        return "Slurm rejected " + Figures.count(summary.total().count(Metric.REJECTED), "job") + ", such as "
                + commonest.example() + ": " + commonest.cause();
    }
}
