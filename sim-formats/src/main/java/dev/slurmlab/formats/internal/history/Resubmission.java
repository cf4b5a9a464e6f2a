package dev.slurmlab.formats.internal.history;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.formats.internal.text.Numbers;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.workload.RequestCheck;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** Turns one record of a history back into its submission. One instance serves one thread. */
public final class Resubmission {
    /** How the warning about a job without an end begins. */
    public static final String UNFINISHED = "the job had not ended when the export was made";

    private static final int MINUTE = 60;

    private final Layout layout;
    private final Tally tally;
    private final RequestRecovery recovery;
    private final boolean hasStart;
    private final boolean hasEligible;
    private final boolean hasLimit;
    private String cluster = "";
    private Location where = Location.NONE;

    /** For records of an export that had these columns. */
    public Resubmission(List<String> columns, Tally tally) {
        this(new Layout(columns, false), tally);
    }

    Resubmission(Layout layout, Tally tally) {
        this.layout = layout;
        this.tally = tally;
        this.recovery = new RequestRecovery(tally);
        this.hasStart = layout.has(Column.START);
        this.hasEligible = layout.has(Column.ELIGIBLE);
        this.hasLimit = layout.hasAny(Column.TIME_LIMIT, Column.TIME_LIMIT_RAW, Column.TIME_LIMIT_SECONDS);
    }

    /** The submission behind a record, with epoch times. A request that makes no sense is an InputException. */
    public Submission of(JobRecord job, Location location) {
        where = location;
        long elapsed = elapsed(job);
        boolean ran = hasStart ? job.started() : elapsed > 0 || job.state() == JobState.COMPLETED;
        long limit = timeLimit(job, ran, elapsed);
        JobRequest.Builder request = recovery.recover(job, where).timeLimit(limit);
        release(job, ran, request);
        array(JobId.parse(job.displayId()), request);
        noteLosses(job);
        boolean limited = limit > 0 && limit < Durations.UNLIMITED;
        // A job that Slurm killed at its limit needed more, by an unknown amount.
        boolean killed = job.state() == JobState.TIMEOUT && limited && elapsed > limit - MINUTE;
        boolean finished = ran && job.state().isEnded();
        boolean cancelled = !ran && job.state().isEnded();
        boolean open = killed || (!finished && (limited || cancelled));
        Submission.Builder submission = Submission.builder(
                        job.submit(), request.build(), open ? Submission.UNTIL_KILLED : elapsed)
                .label(job.id())
                .location(where);
        if (finished && !killed) {
            submission.endState(job.state()).exitCode(job.exitCode());
        } else if (cancelled) {
            submission.cancelAfter(Math.max(0, job.end() - job.submit()));
        } else if (!finished) {
            tally.guess(where, UNFINISHED, "it runs to its time limit");
        }
        if (job.started()) {
            long end = finished && job.end() != Times.UNKNOWN
                    ? job.end()
                    : job.start() + Math.max(elapsed, limited ? limit : 0);
            submission.recorded(
                    new Submission.Recorded(job.start(), end, job.nodeList().endsWith("+") ? "" : job.nodeList()));
        }
        return submission.build();
    }

    private static long elapsed(JobRecord job) {
        Map<String, String> kept = job.columns();
        String text = kept.getOrDefault(Column.ELAPSED_RAW.title, kept.getOrDefault(Column.ELAPSED.title, "INVALID"));
        if (!text.equals("INVALID")) {
            return Math.min(Numbers.MOST_SECONDS, Amounts.seconds(text, 1));
        }
        return job.elapsed(job.start());
    }

    private long timeLimit(JobRecord job, boolean ran, long elapsed) {
        if (job.timeLimit() > 0) {
            return job.timeLimit();
        }
        if (!hasLimit) {
            tally.guess(
                    where,
                    "the export has no Timelimit",
                    "each job asks for just over its run time, which flatters backfill");
        }
        if (job.state() == JobState.TIMEOUT) {
            return Math.max(MINUTE, elapsed / MINUTE * MINUTE);
        }
        return hasLimit || !ran ? 0 : Durations.roundUpToMinute(elapsed + 1);
    }

    /** Whatever held the job back (a dependency, a hold, a begin time, an array's throttle) ended at Eligible. */
    private void release(JobRecord job, boolean ran, JobRequest.Builder request) {
        if (job.eligible() > job.submit()) {
            request.begin("now+" + Math.min(Integer.MAX_VALUE, job.eligible() - job.submit()));
        } else if (job.eligible() == Times.UNKNOWN && hasEligible && !ran) {
            request.flags(EnumSet.of(JobRequest.Flag.HOLD));
        }
    }

    private void array(JobId id, JobRequest.Builder request) {
        if (id.tasks().isEmpty()) {
            return;
        }
        try {
            RequestCheck.check(request.array(id.tasks()).build());
        } catch (InputException e) {
            tally.guess(
                    where, "an array's list of tasks is cut short (SLURM_BITSTR_LEN=0 avoids this)", "it is one job");
            request.array("");
        }
    }

    private void noteLosses(JobRecord job) {
        if (job.requeued()) {
            tally.note(where, "the job was requeued; each of its runs is replayed as a job of its own");
        }
        if (!job.reservation().isEmpty()) {
            tally.note(where, "the job ran in a reservation, which no export defines; it is replayed outside it");
        }
        if (job.user().isEmpty()) {
            tally.guess(
                    where,
                    layout.has(Column.USER) ? "the job has no user" : "the export has no User",
                    "it goes by the UID, or is 'user'");
        }
        if (job.partition().isEmpty()) {
            tally.note(where, "the job has no Partition; it goes to the default one");
        }
        String named = job.columns().getOrDefault(Column.CLUSTER.title, cluster);
        cluster = cluster.isEmpty() ? named : cluster;
        if (!named.equals(cluster)) {
            tally.guess(where, "the export has several clusters (sacct -M picks one)", "all run on the one simulated");
        }
    }
}
