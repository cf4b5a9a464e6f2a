package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.analysis.report.Bins;
import dev.slurmlab.analysis.report.RunSeries;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What happened, in reality or in one replay, kept for the search for causes. */
final class Schedule implements RunListener {
    /**
     * One run of a job that started.
     *
     * @param length how long the scheduler expected it to run
     * @param excused whether the record itself says that something other than nodes held it back
     */
    record Run(
            String user,
            String account,
            String qos,
            String partition,
            TimeSpan queued,
            TimeSpan running,
            long length,
            long cpus,
            int nodes,
            String nodeList,
            boolean excused) {}

    /** Nodes that the site is known to have taken away. */
    record Withheld(String nodeList, TimeSpan span) {}

    private static final Pattern EXCUSE = Pattern.compile("Limit|QOS|Assoc|Max|Licenses");

    final List<Run> runs = new ArrayList<>();
    final List<Withheld> withheld = new ArrayList<>();
    final Bins bins;
    final RunSeries series;
    long inReservations;

    Schedule(TimeSpan window) {
        bins = Bins.atMost(1000, window);
        series = new RunSeries(bins);
    }

    @Override
    public void recorded(JobRecord job) {
        long end = bins.span().end();
        series.add(job);
        if (!job.started()) {
            return;
        }

        TimeSpan running =
                new TimeSpan(job.start(), Math.max(job.start(), job.end() == Times.UNKNOWN ? end : job.end()));
        inReservations += job.reservation().isEmpty() ? 0 : 1;
        runs.add(new Run(
                job.user(),
                job.account(),
                job.qos(),
                job.partition(),
                JobRecords.queued(job, end),
                running,
                job.timeLimit() > 0 ? job.timeLimit() : running.length(),
                job.allocated().get(Tres.CPU),
                (int) Math.max(1, job.allocated().get(Tres.NODE)),
                job.wholeNodeList(),
                !job.reservation().isEmpty() || EXCUSE.matcher(job.reason()).find()));
    }

    @Override
    public void outage(NodeOutage outage) {
        withheld.add(new Withheld(outage.node(), outage.span()));
    }

    @Override
    public void reservation(Reservation reservation) {
        withheld.add(new Withheld(reservation.nodeList(), reservation.span()));
    }

    /** Hands each step of the window, with the jobs that waited all through it, to {@code action}. */
    void forEachStep(long leastWait, ObjIntConsumer<List<Run>> action) {
        Deque<Run> ahead = runs.stream()
                .filter(run -> !run.excused() && run.queued().length() >= leastWait)
                .sorted(Comparator.comparingLong(run -> run.queued().start()))
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<Run> waiting = new ArrayList<>();
        for (int step = 0; step < bins.count(); step++) {
            while (!ahead.isEmpty() && ahead.element().queued().start() <= bins.start(step)) {
                waiting.add(ahead.remove());
            }
            long until = Math.max(bins.start(step + 1), bins.start(step) + leastWait);
            waiting.removeIf(run -> run.queued().end() < until);
            action.accept(waiting, step);
        }
    }
}
