package dev.slurmlab.analysis.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.SummaryJson;
import dev.slurmlab.formats.output.Json;
import java.util.List;
import java.util.Map;

/** A report under the JSON keys that docs/reports.md lists. */
final class ReportJson {
    private ReportJson() {}

    static Json run(RunProfile run) {
        Json json = Json.object().put("name", run.name).put("imported", run.store.isImported());
        SummaryJson.addTotals(run.summary(), json).put("stranded_gpu_seconds", run.strandedGpuSeconds());
        return SummaryJson.addGroups(run.summary(), json)
                .put("account_shares", shares(run, Dimension.ACCOUNT))
                .put("user_shares", shares(run, Dimension.USER))
                .put("backfill", backfill(run.cycles()))
                .put("timeline", timeline(run.timeline))
                .put("account_timeline", accounts(run.accounts));
    }

    static Json comparison(List<RunProfile> runs, List<StartDifferences> differences) {
        return Json.object()
                .put("runs", Lists.transform(runs, ReportJson::run))
                .put("start_differences", Lists.transform(differences, ReportJson::starts));
    }

    private static Json starts(StartDifferences starts) {
        Json json = Json.object()
                .put("name", starts.run.name)
                .put("paired", starts.pairs.size())
                .put("earlier", starts.earlier())
                .put("same", starts.same())
                .put("later", starts.later())
                .put("only_in_baseline", starts.onlyInBaseline)
                .put("only_in_run", starts.onlyInRun)
                .put("mean_s", starts.mean());
        for (int percent : StartDifferences.PERCENTS) {
            json.put(
                    percent == 0 ? "min_s" : percent == 100 ? "max_s" : "p" + percent + "_s",
                    starts.percentile(percent));
        }
        return json;
    }

    private static List<Json> shares(RunProfile run, Dimension dimension) {
        Map<String, Measures> groups = run.summary().by(dimension);
        return run.bestServed(dimension).stream()
                .map(name -> Json.object()
                        .put("name", name)
                        .put("delivered", requireNonNull(groups.get(name)).get(Metric.DELIVERED))
                        .put("entitled", requireNonNull(groups.get(name)).get(Metric.ENTITLED)))
                .toList();
    }

    private static Json accounts(AccountTimeline accounts) {
        return steps(accounts.bins())
                .put(
                        "accounts",
                        accounts.names().stream()
                                .map(name -> Json.object()
                                        .put("name", name)
                                        .put(Metric.MEAN_WAIT.key(), Doubles.asList(accounts.meanWaits(name)))
                                        .put(Metric.DELIVERED.key(), Doubles.asList(accounts.shares(name))))
                                .toList());
    }

    private static Json steps(Bins bins) {
        return Json.object().put("start", bins.span().start()).put("step_s", bins.width());
    }

    private static Json backfill(BackfillCycles cycles) {
        Json json = Json.object().put("source", cycles.source()).put("cycles", cycles.count());
        for (BackfillCycles.Measure measure : BackfillCycles.Measure.values()) {
            json.put("mean_" + measure.key, cycles.mean(measure));
        }
        return json;
    }

    private static Json timeline(RunSeries timeline) {
        Json json = steps(timeline.bins());
        for (RunSeries.Quantity quantity : RunSeries.Quantity.values()) {
            json.put(quantity.key, Doubles.asList(timeline.means(quantity)));
        }
        return json;
    }
}
