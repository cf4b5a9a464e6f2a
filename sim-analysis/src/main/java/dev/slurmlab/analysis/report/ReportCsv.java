package dev.slurmlab.analysis.report;

import static dev.slurmlab.analysis.internal.tables.TableRows.join;

import com.google.common.collect.Lists;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Measures;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Csv;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables behind a report, as docs/reports.md lists them. */
final class ReportCsv {
    private ReportCsv() {}

    static void groups(List<RunProfile> runs, Csv csv) {
        List<Metric> metrics = Metric.allWith(runs.stream().flatMap(run -> run.summary().total().ofPlugins().stream()));
        csv.row(join(List.of("run", "by", "name"), Metric.keys(metrics)));
        for (RunProfile run : runs) {
            Map<Group, Measures> groups = run.summary().groups();
            groups.forEach((group, figures) ->
                    csv.row(join(List.of(run.name, group.by(), group.name()), Lists.transform(metrics, figures::get))));
        }
    }

    static void accounts(List<RunProfile> runs, Csv csv) {
        csv.row("run", "account", "time", "seconds", Metric.MEAN_WAIT.key(), Metric.DELIVERED.key());
        for (RunProfile run : runs) {
            Bins bins = run.accounts.bins();
            for (String account : run.accounts.names()) {
                double[] waits = run.accounts.meanWaits(account);
                double[] shares = run.accounts.shares(account);
                for (int bin = 0; bin < bins.count(); bin++) {
                    String start = time(bins.start(bin), run.zone);
                    csv.row(run.name, account, start, bins.length(bin), waits[bin], shares[bin]);
                }
            }
        }
    }

    static void timeline(List<RunProfile> runs, Csv csv) {
        List<RunSeries.Quantity> quantities = List.of(RunSeries.Quantity.values());
        csv.row(join(List.of("run", "time", "seconds"), Lists.transform(quantities, quantity -> quantity.key)));
        for (RunProfile run : runs) {
            Bins bins = run.timeline.bins();
            List<double[]> columns =
                    quantities.stream().map(run.timeline::means).toList();
            for (int bin = 0; bin < bins.count(); bin++) {
                List<Object> row =
                        new ArrayList<>(List.of(run.name, time(bins.start(bin), run.zone), bins.length(bin)));
                for (double[] column : columns) {
                    row.add(column[bin]);
                }
                csv.row(row);
            }
        }
    }

    static void jobs(RunProfile run, Csv csv) {
        Map<String, Function<JobRecord, Object>> columns = new LinkedHashMap<>();
        columns.put("job", JobRecord::displayId);
        columns.put("name", JobRecord::name);
        columns.put("user", JobRecord::user);
        columns.put("account", JobRecord::account);
        columns.put("partition", JobRecord::partition);
        columns.put("qos", JobRecord::qos);
        columns.put("state", JobRecord::state);
        columns.put("submit", job -> time(job.submit(), run.zone));
        columns.put("eligible", job -> time(job.eligible(), run.zone));
        columns.put("start", job -> time(job.start(), run.zone));
        columns.put("end", job -> time(job.end(), run.zone));
        columns.put("wait_s", job -> job.started() ? job.waitSeconds() : "");
        columns.put("cpus", job -> job.allocated().get(Tres.CPU));
        columns.put("gpus", job -> job.allocated().get(Tres.GPU));
        columns.put("nodes", JobRecord::nodeList);
        for (Metric metric : run.summary().total().ofPlugins()) {
            metric.column()
                    .ifPresent(name -> columns.put(name, job -> job.columns().getOrDefault(name, "")));
        }
        csv.row(List.copyOf(columns.keySet()));
        List<Function<JobRecord, Object>> cells = List.copyOf(columns.values());
        try (Stream<JobRecord> jobs = run.store.jobs()) {
            jobs.forEach(job -> csv.row(Lists.transform(cells, cell -> cell.apply(job))));
        }
    }

    static void differences(List<StartDifferences> all, ZoneId zone, Csv csv) {
        csv.row("run", "job", "user", "submit", "baseline_start_after_s", "start_after_s", "difference_s");
        for (StartDifferences starts : all) {
            for (StartDifferences.Pair pair : starts.pairs) {
                csv.row(
                        starts.run.name,
                        pair.job(),
                        pair.user(),
                        time(pair.submit(), zone),
                        pair.baselineDelay(),
                        pair.delay(),
                        pair.difference());
            }
        }
    }

    private static String time(long time, ZoneId zone) {
        return time == Times.UNKNOWN ? "" : Times.format(time, zone);
    }
}
