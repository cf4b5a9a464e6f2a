package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.User;
import dev.slurmlab.engine.internal.loading.Gauges;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Describes jobs as sacct would, and hands the finished ones to whoever listens. */
public final class Recorder {

    private final Site site;
    private final Release release;
    private final RunListener listener;
    private final Clock clock;
    private final Counters counters;
    private final List<SubmitFilter> filters;
    private final Gauges gauges;

    public Recorder(
            Site site,
            RunListener listener,
            Clock clock,
            Counters counters,
            List<SubmitFilter> filters,
            Gauges gauges) {
        this.gauges = gauges;

        this.site = site;
        release = site.release();
        this.listener = listener;
        this.clock = clock;
        this.counters = counters;
        this.filters = filters;
    }

    public void emit(LiveJob job) {
        flush(job);
        JobRecord record = of(job, "");
        Map<String, Double> figures = job.run == null ? Map.of() : gauges.columns(job);
        if (!figures.isEmpty()) {
            record = record.withFigures(figures);
        }
        job.shapeWait = 0;
        counters.ended(job.state, job.count());
        listener.recorded(record, job.submission);
        for (SubmitFilter filter : filters) {
            filter.recorded(record);
        }
    }

    /** The simulation is over. */
    public void close(long time) {
        listener.ended(time);
        Map<String, Double> metrics = gauges.metrics();
        if (!metrics.isEmpty()) {
            listener.measured(metrics);
        }
    }

    /** Closes the record of a job that goes on with fewer nodes, as Slurm's {@code job_pre_resize_acctg} does. */
    public void resizing(LiveJob job, boolean scriptGoesOn) {
        JobRecord record = of(job, "").toBuilder()
                .state(JobState.RESIZING)
                .end(clock.now())
                .requeued(true)
                .build();
        if (scriptGoesOn) {
            job.run().scriptRecord = record;
        } else {
            listener.recorded(record, job.submission);
        }
    }

    /** As recorded on 26.05, the end of a script on a lost node leaves the job's new size on the record in which it began. */
    public void scriptKilled(LiveJob job) {
        JobRun run = job.run();
        if (run.scriptRecord != null) {
            run.scriptRecord = run.scriptRecord.toBuilder().allocated(run.tres).build();
            flush(job);
        }
    }

    /** Hands on any earlier record that was held back. */
    public void flush(LiveJob job) {
        JobRun run = job.run;
        if (run != null && run.scriptRecord != null) {
            listener.recorded(run.scriptRecord, job.submission);
            run.scriptRecord = null;
        }
    }

    /** {@code reason} is what squeue shows if the job is pending. */
    public JobRecord of(LiveJob job, String reason) {
        long now = clock.now();
        Entry entry = job.entry();
        User user = job.identity.user();
        AdvanceReservation reservation = entry.reservation();
        JobRecord.Builder record = JobRecord.builder(job.id)
                .displayId(job.displayId())
                .label(job.submission.label())
                .name(job.request.name())
                .user(user.name())
                .uid(user.uid())
                .group(user.group())
                .gid(user.gid())
                .account(job.identity.account())
                .qos(job.qos().name())
                .submit(job.submitTime)
                .eligible(job.eligibleTime > now ? Times.UNKNOWN : job.eligibleTime)
                .timeLimit(entry.timeLimit())
                .state(job.state)
                .reason(job.state == JobState.PENDING ? PendingReasons.name(reason) : job.lastBlocker)
                .priority(job.run == null ? entry.priority() : entry.rawPriority())
                .requested(entry.requestedTres())
                .constraints(job.request.constraint())
                .restarts(job.restarts);
        boolean cancelledByUser = job.state == JobState.CANCELLED && job.cancelledBy >= 0;
        Map<String, Integer> suspenders = job.run == null ? Map.of() : job.run.suspendedBy;
        if (cancelledByUser || job.shapeWait > 0 || !suspenders.isEmpty()) {
            Map<String, String> columns = new TreeMap<>();
            if (cancelledByUser) {
                columns.put("State", "CANCELLED by " + job.cancelledBy);
            }
            if (job.shapeWait > 0) {
                columns.put(JobRecord.SHAPE_WAIT, Long.toString(job.shapeWait));
            }
            suspenders.forEach((other, times) ->
                    columns.merge(JobRecord.SUSPENDED_BY, times + " " + other, (lines, line) -> lines + "\n" + line));
            record.columns(columns);
        }
        JobRun run = job.run;
        if (run == null) {
            return record.partition(job.entries.stream()
                            .map(one -> one.partition().name())
                            .distinct()
                            .collect(Collectors.joining(",")))
                    .reservation(job.request.reservation())
                    // Slurm stamps a start on a job whose deadline was impossible from the outset.
                    .start(job.state == JobState.DEADLINE && job.submitTime == now ? now : Times.UNKNOWN)
                    .end(job.state.isEnded() ? now : Times.UNKNOWN)
                    .build();
        }
        return record.partition(entry.partition().name())
                .reservation(reservation == null ? "" : reservation.name)
                .start(run.start)
                .end(run.end)
                .suspensions(run.suspensionsSoFar())
                .exitCode(exitCode(job))
                .allocated(run.tres)
                .nodeList(
                        run.allocation.size() == 1
                                ? site.cluster().node(run.allocation.node(0)).name()
                                : site.cluster().hostList(run.nodes()))
                .startedBy(run.startedBy)
                .requeued(run.requeues)
                .build();
    }

    private int exitCode(LiveJob job) {
        if (job.state == job.submission.endState()) {
            return job.submission.exitCode();
        }
        return job.state == JobState.NODE_FAIL && release.has(Release.Behaviour.NODE_FAIL_EXIT_CODE) ? 1 : 0;
    }
}
