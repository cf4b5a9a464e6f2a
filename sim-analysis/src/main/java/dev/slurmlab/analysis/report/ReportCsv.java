package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Csv;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The tables behind a report, as docs/reports.md lists them. */
final class ReportCsv {
    private ReportCsv() {}

    static void groups(List<RunProfile> runs, Csv csv) {
        csv.row(Stream.concat(
                        Stream.of("run", "by", "name"), Metric.ALL.stream().map(Metric::key))
                .toList());
        for (RunProfile run : runs) {
            run.summary()
                    .groups()
                    .forEach((group, figures) -> csv.row(Stream.<Object>concat(
                                    Stream.of(run.name, group.by(), group.name()),
                                    Metric.ALL.stream().map(figures::get))
                            .toList()));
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
                    csv.row(
                            run.name,
                            account,
                            time(bins.start(bin), run.zone),
                            bins.length(bin),
                            waits[bin],
                            shares[bin]);
                }
            }
        }
    }

    static void timeline(List<RunProfile> runs, Csv csv) {
        List<RunSeries.Quantity> quantities = List.of(RunSeries.Quantity.values());
        csv.row(Stream.concat(
                        Stream.of("run", "time", "seconds"), quantities.stream().map(quantity -> quantity.key))
                .toList());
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
        csv.row(
                "job",
                "name",
                "user",
                "account",
                "partition",
                "qos",
                "state",
                "submit",
                "eligible",
                "start",
                "end",
                "wait_s",
                "cpus",
                "gpus",
                "nodes");
        try (Stream<JobRecord> jobs = run.store.jobs()) {
            jobs.forEach(job -> csv.row(
                    job.displayId(),
                    job.name(),
                    job.user(),
                    job.account(),
                    job.partition(),
                    job.qos(),
                    job.state(),
                    time(job.submit(), run.zone),
                    time(job.eligible(), run.zone),
                    time(job.start(), run.zone),
                    time(job.end(), run.zone),
                    job.started() ? job.waitSeconds() : "",
                    job.allocated().get(Tres.CPU),
                    job.allocated().get(Tres.GPU),
                    job.nodeList()));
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
