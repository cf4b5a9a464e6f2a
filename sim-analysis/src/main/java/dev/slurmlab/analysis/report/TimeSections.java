package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.internal.tables.TableRows;
import dev.slurmlab.analysis.metrics.Dimension;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.metrics.SummaryText;
import dev.slurmlab.analysis.page.Axis;
import dev.slurmlab.analysis.page.Chart;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.formats.text.Excerpts;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sections of a page that follow runs through time. */
final class TimeSections {
    private static final int MOST_NODE_ROWS = 100;
    private static final int MOST_ACCOUNTS = 7;

    private final List<RunProfile> runs;
    private final RunProfile first;
    private final Page page;
    /** Runs of different dates are drawn from their own beginnings. */
    private final boolean sharedCalendar;

    TimeSections(List<RunProfile> runs, Page page) {
        this.runs = runs;
        this.page = page;
        first = runs.get(0);
        sharedCalendar = runs.stream().skip(1).allMatch(run -> run.span.overlaps(first.span));
    }

    static String minute(long time, ZoneId zone) {
        return Times.format(time, zone).replace('T', ' ').replaceFirst(":\\d\\d$", "");
    }

    void startDifferences(List<StartDifferences> all) {
        Chart quantiles =
                Chart.of("Quantiles of the difference in start", Axis.number("Jobs (%)"), Axis.duration("Later"));
        Chart jobs = overTime("Each job's difference in start, by submission", Axis.duration("Later"));
        double[] percents = IntStream.rangeClosed(0, 100).asDoubleStream().toArray();
        for (StartDifferences starts : all) {
            quantiles.line(
                    starts.run.name,
                    percents,
                    IntStream.rangeClosed(0, 100)
                            .mapToDouble(starts::percentile)
                            .toArray());
            List<StartDifferences.Pair> pairs = thin(starts.pairs);
            jobs.points(starts.run.name, times(first, pairs, StartDifferences.Pair::submit), Chart.values(pairs, pair ->
                    (double) pair.difference()));
        }
        page.section("Starts")
                .text("How much later each job started than in " + first.name + "; below zero is earlier.")
                .charts(List.of(quantiles, jobs))
                .table(ComparisonTables.starts(all));
    }

    void utilisation() {
        page.section("Utilisation and queue");
        boolean shares = runs.stream().noneMatch(run -> run.store.total().isEmpty());
        List<RunSeries.Quantity> used = RunSeries.RESOURCES.stream()
                .filter(resource -> runs.stream()
                        .anyMatch(run ->
                                Arrays.stream(run.timeline.means(resource)).sum() > 0))
                .toList();
        if (!shares) {
            page.note(
                    "The size of the machine is unknown, so use is shown in amounts. Import with --config to get shares.");
        }
        if (shares && runs.size() == 1) {
            Chart chart = overTime("Share of the machine allocated", Axis.share("Allocated"));
            used.forEach(resource -> addLine(chart, resource.title, first, resource, true));
            page.chart(chart.zoomable());
        } else {
            for (RunSeries.Quantity resource : used) {
                String unit = resource == RunSeries.Quantity.MEMORY ? "MB" : resource.title;
                Chart chart =
                        overTime(resource.title + " allocated", shares ? Axis.share("Allocated") : Axis.number(unit));
                runs.forEach(run -> addLine(chart, run.name, run, resource, shares));
                page.chart(chart.zoomable());
            }
        }
        queue();
    }

    void energy() {
        List<Metric> known = Stream.of(
                        Metric.ENERGY,
                        Metric.IDLE_ENERGY,
                        Metric.CO2,
                        Metric.IDLE_CO2,
                        Metric.COST,
                        Metric.IDLE_COST,
                        Metric.HARDWARE_PRICE)
                .filter(metric -> runs.stream()
                        .anyMatch(run -> !Double.isNaN(run.summary().total().get(metric))))
                .toList();
        if (known.isEmpty()) {
            return;
        }
        TextTable table = TextTable.of(TableRows.row("Run", known, Metric::title));
        runs.forEach(
                run -> table.row(TableRows.row(run.name, known, run.summary().total()::text)));
        page.section("Energy and cost").table(table);
        Chart chart = overTime("Power drawn, with the site's overhead", Axis.number("kW"));
        for (RunProfile run : runs) {
            run.power.ifPresent(power -> {
                double[] times = times(run, run.timeline.bins().middles());
                chart.line(runs.size() == 1 ? "In all" : run.name, times, power.all());
                if (runs.size() == 1) {
                    chart.line("By jobs", times, power.ofJobs());
                }
            });
        }
        if (runs.stream().anyMatch(run -> run.power.isPresent())) {
            page.chart(chart.zoomable());
        }
    }

    void jobs() {
        page.section("Jobs")
                .text("One line for each job, in order of submission: from submit to start, then to its end.");
        List<Chart> charts = new ArrayList<>();
        for (RunProfile run : runs) {
            List<JobRecord> jobs = thin(run.sample);
            String some = jobs.size() == run.sample.size() && run.store.jobCount() <= RunProfile.MOST_JOBS_DRAWN
                    ? ""
                    : " (an even sample of " + Figures.count(jobs.size()) + " in "
                            + Figures.count((double) run.store.jobCount()) + ")";
            charts.add(jobLines(titled("Submit, start and end", run) + some, run, jobs));
        }
        page.charts(charts);
    }

    void nodes() {
        page.section("Nodes")
                .text(
                        "The share of each node's CPUs that was allocated. A job's CPUs are spread over its nodes by their size;"
                                + " a node that is not in the configuration is measured against its own peak.");
        for (RunProfile run : runs) {
            if (run.lacks("NodeList")) {
                page.note("The export of " + run.name + " has no NodeList, so what each node did is unknown.");
                continue;
            }
            NodeUse.Grid grid = run.nodes.grid(Math.max(4, MOST_NODE_ROWS / runs.size()));
            List<String> columns = IntStream.range(0, grid.bins().count())
                    .mapToObj(bin -> minute(grid.bins().start(bin), run.zone))
                    .toList();
            if (!grid.rows().isEmpty()) {
                page.chart(Chart.heatmap(
                        titled("Node occupancy", run),
                        columns,
                        grid.rows(),
                        grid.shares().toArray(double[][]::new)));
            }
            if (run.nodes.unplaced() > 0) {
                page.note(run.name + " lacks a readable NodeList for "
                        + Figures.count(run.nodes.unplaced(), "started job") + ", which this leaves out.");
            }
        }
    }

    void accounts() {
        List<String> names = first.bestServed(Dimension.ACCOUNT).stream()
                .limit(MOST_ACCOUNTS)
                .toList();
        if (names.size() < 2) {
            return;
        }
        List<Chart> charts = new ArrayList<>();
        for (RunProfile run : runs) {
            double[] times = times(run, run.accounts.bins().middles());
            Chart waits = overTime(titled("Mean wait by account", run), Axis.duration("Wait"));
            Chart shares = overTime(titled("Delivered share by account", run), Axis.share("Share"));
            for (String name : names) {
                waits.joined(SummaryText.name(name), times, run.accounts.meanWaits(name));
                shares.joined(SummaryText.name(name), times, run.accounts.shares(name));
            }
            charts.addAll(List.of(waits, shares));
        }
        page.section("Accounts over time")
                .text(
                        "Up to " + MOST_ACCOUNTS
                                + " accounts that were billed most; the CSV has them all. A wait stands at the time of submission.")
                .charts(charts);
    }

    void backfill() {
        page.section("Backfill");
        List<Chart> charts = new ArrayList<>();
        for (RunProfile run : runs) {
            BackfillCycles cycles = run.cycles();
            page.text((runs.size() > 1 ? run.name + ": " : "") + cycles.source() + describe(cycles));
            if (cycles.count() > 0) {
                Chart depth = overTime(titled("Depth of a cycle", run), Axis.number("Jobs"));
                for (BackfillCycles.Measure measure :
                        EnumSet.range(BackfillCycles.Measure.QUEUE, BackfillCycles.Measure.TESTED)) {
                    depth.line(measure.title, times(run, cycles.times()), cycles.means(measure));
                }
                charts.add(depth);
            }
            if (cycles.mean(BackfillCycles.Measure.SECONDS) > 0) {
                charts.add(overTime(titled("Cycle time", run), Axis.duration("Length"))
                        .points(
                                "Cycle time",
                                times(run, cycles.times()),
                                cycles.means(BackfillCycles.Measure.SECONDS)));
            }
        }
        page.charts(charts);
    }

    private static String describe(BackfillCycles cycles) {
        if (cycles.count() == 0) {
            return cycles.isMeasured() ? " There were no cycles: backfill was off, or had no job to consider." : "";
        }
        double seconds = cycles.mean(BackfillCycles.Measure.SECONDS);
        return " " + Figures.count(cycles.count(), "cycle") + " had a mean depth of "
                + Figures.decimal(cycles.mean(BackfillCycles.Measure.DEPTH), 1)
                + (seconds > 0
                        ? " and took " + Figures.decimal(seconds, 2) + " s each."
                        : ". Cycles take no time here, since this run does not model the controller's speed.");
    }

    private void queue() {
        Chart chart = overTime(runs.size() == 1 ? "Jobs waiting and running" : "Jobs waiting", Axis.number("Jobs"));
        if (runs.size() == 1) {
            addLine(chart, "Waiting", first, RunSeries.Quantity.WAITING, false);
            addLine(chart, "Running", first, RunSeries.Quantity.RUNNING, false);
            double[] times = times(first, first.timeline.bins().middles());
            chart.line("Most waiting", times, first.queue.greatest())
                    .line("Fewest waiting", times, first.queue.least());
        } else {
            runs.forEach(run -> addLine(chart, run.name, run, RunSeries.Quantity.WAITING, false));
        }
        page.chart(chart.zoomable());
        page.text("A curve is the mean of each step of "
                + Figures.duration((double) first.timeline.bins().width()) + ". The queue peaked at "
                + runs.stream()
                        .map(run -> Figures.count(run.queue.peak(), "job") + " on "
                                + minute(run.queue.peakAt(), run.zone) + (runs.size() > 1 ? " in " + run.name : ""))
                        .collect(Collectors.joining("; "))
                + ".");
    }

    private Chart jobLines(String title, RunProfile run, List<JobRecord> jobs) {
        List<String> labels = jobs.stream()
                .map(job -> "Job " + job.displayId() + (job.user().isEmpty() ? "" : " of " + job.user()) + ", "
                        + job.state()
                        + "\n" + Figures.count((job.started() ? job.allocated() : job.requested()).get(Tres.CPU), "CPU")
                        + (job.nodeList().isEmpty() ? "" : " on " + Excerpts.brief(job.nodeList()))
                        + "\nsubmitted " + minute(job.submit(), run.zone)
                        + (job.started()
                                ? "\nwaited " + Figures.duration((double) job.waitSeconds()) + ", ran "
                                        + Figures.duration((double) job.elapsed(run.span.end()))
                                : ""))
                .toList();
        double[] rows = IntStream.rangeClosed(1, jobs.size()).asDoubleStream().toArray();
        ToLongFunction<JobRecord> end = job -> job.end() == Times.UNKNOWN ? run.span.end() : job.end();
        double[] submits = times(run, jobs, JobRecord::submit);
        double[] starts = times(run, jobs, job -> job.started() ? job.start() : end.applyAsLong(job));
        return overTime(title, Axis.number("Place in order of submission"))
                .spans("Running", labels, starts, times(run, jobs, end), rows)
                .spans("Pending", labels, submits, starts, rows)
                // A stroke of a short job would be thinner than a pixel.
                .marks(starts, rows)
                .height(440)
                .zoomableBothWays();
    }

    private void addLine(Chart chart, String name, RunProfile run, RunSeries.Quantity quantity, boolean asShare) {
        double whole = asShare ? (double) run.store.total().get(quantity.tres) : 1;
        double[] values = Arrays.stream(run.timeline.means(quantity))
                .map(mean -> mean / whole)
                .toArray();
        chart.line(name, times(run, run.timeline.bins().middles()), values);
    }

    private Chart overTime(String title, Axis y) {
        return Chart.of(title, sharedCalendar ? Axis.time(first.zone) : Axis.duration("Time since the run began"), y);
    }

    private <T> double[] times(RunProfile run, List<T> items, ToLongFunction<T> time) {
        return times(run, items.stream().mapToLong(time).asDoubleStream().toArray());
    }

    private double[] times(RunProfile run, double[] epochSeconds) {
        return sharedCalendar
                ? epochSeconds
                : Arrays.stream(epochSeconds)
                        .map(time -> time - run.span.start())
                        .toArray();
    }

    private String titled(String title, RunProfile run) {
        return runs.size() == 1 ? title : title + ": " + run.name;
    }

    /** An even sample, so that all the runs together stay within what a page can draw. */
    private <T> List<T> thin(List<T> items) {
        int size = Math.min(items.size(), RunProfile.MOST_JOBS_DRAWN / runs.size());
        return IntStream.range(0, size)
                .mapToObj(i -> items.get((int) ((long) i * items.size() / size)))
                .toList();
    }
}
