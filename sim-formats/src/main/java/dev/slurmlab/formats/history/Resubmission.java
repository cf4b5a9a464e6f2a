package dev.slurmlab.formats.history;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.sbatch.RequestCheck;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns the records of one job back into its submission, with the work that was done. One instance serves one thread. */
final class Resubmission {
    private static final int MINUTE = 60;

    private final ColumnLayout layout;
    private final Hindsight hindsight;
    private final Tally tally;
    private final RequestRecovery recovery;
    private final SubmitLines submitLines;
    private final boolean hasStart;
    private final boolean hasLimit;
    private String cluster = "";
    private Location where = Location.NONE;

    Resubmission(ColumnLayout layout, Hindsight hindsight, Tally tally) {
        this.layout = layout;
        this.hindsight = hindsight;
        this.tally = tally;
        this.recovery = new RequestRecovery(tally);
        this.submitLines = new SubmitLines(tally);
        this.hasStart = layout.has(Column.START);
        this.hasLimit = layout.hasAny(Column.TIME_LIMIT, Column.TIME_LIMIT_RAW, Column.TIME_LIMIT_SECONDS);
    }

    /** The submission behind a job's rows, with epoch times. A request that makes no sense is an InputException. */
    Submission of(List<JobRecord> rows, Location location) {
        where = location;
        List<JobRecord> runs = rows.size() == 1 ? rows : runsOf(rows);
        JobRecord first = rows.get(0);
        JobRecord job = runs.isEmpty() ? rows.get(rows.size() - 1) : runs.get(runs.size() - 1);
        long elapsed = Amounts.elapsed(job);
        boolean ran = hasStart ? job.started() : elapsed > 0 || job.state() == JobState.COMPLETED;
        long limit = timeLimit(job, ran, elapsed);
        noteLosses(job);

        JobRecord asSubmitted = rows.size() == 1
                ? job
                : job.toBuilder()
                        .submit(first.submit())
                        .eligible(first.eligible())
                        .build();
        JobRequest request = request(asSubmitted, ran, limit, runs.size() > 1);
        Submission.Builder submission = Submission.builder(first.submit(), request, Submission.UNTIL_KILLED)
                .label(job.id())
                .arrayJob(
                        request.array().isEmpty()
                                ? 0
                                : Math.max(0, JobId.parse(job.displayId()).number()))
                .location(where);
        if (!ran) {
            if (job.state().isEnded()) {
                submission.cancelAfter(Math.max(0, job.end() - first.submit()));
            }
            return submission.neverRan(true).build();
        }
        List<Submission.EarlierRun> earlier = runs.subList(0, Math.max(0, runs.size() - 1)).stream()
                .map(this::earlier)
                .toList();
        // A run that was cut short shows that the work takes longer than that.
        long least = earlier.stream()
                .filter(one -> one.state() != JobState.REQUEUED)
                .mapToLong(one -> one.run().end() - one.run().start() + MINUTE)
                .max()
                .orElse(0);
        work(job, elapsed, least, limit, submission);
        JobRecord last = rows.get(rows.size() - 1);
        if (rows.size() > 1 && !last.started() && last.state().isEnded()) {
            submission.cancelAfter(Math.max(0, last.end() - first.submit()));
        }
        return submission.earlierRuns(earlier).build();
    }

    /** The rows that ran. A job that was resized has a row for each size, but ran once. */
    private static List<JobRecord> runsOf(List<JobRecord> rows) {
        List<JobRecord> runs = new ArrayList<>();
        for (JobRecord row : rows) {
            int last = runs.size() - 1;
            if (row.started() && last >= 0 && runs.get(last).state() == JobState.RESIZING) {
                Map<String, String> columns = new HashMap<>(runs.get(last).columns());
                columns.keySet().removeAll(List.of(Column.ELAPSED.title, Column.ELAPSED_RAW.title));
                runs.set(
                        last,
                        runs.get(last).toBuilder()
                                .end(row.end())
                                .state(row.state())
                                .exitCode(row.exitCode())
                                .requeued(row.requeued())
                                .columns(columns)
                                .build());
            } else if (row.started()) {
                runs.add(row);
            }
        }
        return runs;
    }

    private Submission.EarlierRun earlier(JobRecord run) {
        JobState state = run.state() == JobState.PREEMPTED || run.state() == JobState.NODE_FAIL
                ? run.state()
                : hindsight.hidesPreemptions() ? JobState.PREEMPTED : JobState.REQUEUED;
        return new Submission.EarlierRun(recorded(run, Math.max(run.start(), run.end())), state);
    }

    private static Submission.Recorded recorded(JobRecord job, long end) {
        return new Submission.Recorded(job.start(), end, job.wholeNodeList());
    }

    private void work(JobRecord job, long elapsed, long least, long limit, Submission.Builder submission) {
        long end = job.end() == Times.UNKNOWN ? job.start() + elapsed : job.end();
        if (!job.state().isEnded()) {
            // In a faithful replay it is still running when the run stops.
            long stop = hindsight.window().stop();
            end = stop < Times.NEVER && job.started() ? Math.max(end, stop + 1) : end;
            long known = job.state() == JobState.RUNNING ? end - job.start() - Amounts.suspended(job) : elapsed;
            submission.runTime(within(limit, Math.max(least, Math.max(elapsed, known))));
        } else if (job.state() == JobState.PREEMPTED || job.state() == JobState.REQUEUED) {
            // It lasts a little longer, so that the simulated policy has the chance that the real one took.
            submission.runTime(within(limit, Math.max(least, elapsed + MINUTE)));
        } else if (job.state() != JobState.TIMEOUT
                || limit <= 0
                || limit >= Durations.UNLIMITED
                || elapsed <= limit - MINUTE) {
            // A job that Slurm killed at its limit needed more, by an unknown amount, and so runs until it is killed.
            submission.runTime(elapsed).endState(job.state()).exitCode(job.exitCode());
        }
        if (job.started()) {
            submission.recorded(recorded(job, end));
        }
    }

    private static long within(long limit, long work) {
        return Math.min(Numbers.MOST_SECONDS, limit > 0 ? Math.min(work, limit - 1) : work);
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
        return hasLimit || !ran || !job.state().isEnded() ? 0 : Durations.roundUpToMinute(elapsed + 1);
    }

    private JobRequest request(JobRecord job, boolean ran, long limit, boolean wasRequeued) {
        Optional<JobRequest> typed = submitLines.read(job.columns().getOrDefault(Column.SUBMIT_LINE.title, ""), where);
        JobRequest.Builder builder = recovery.recover(job, typed, where).timeLimit(limit);
        array(JobId.parse(job.displayId()), builder);
        boolean undated = job.eligible() == Times.UNKNOWN && (ran || !layout.has(Column.ELIGIBLE));
        JobRequest request = hindsight
                .complete(
                        builder,
                        undated ? job.toBuilder().eligible(job.submit()).build() : job,
                        typed,
                        where,
                        tally)
                .build();
        // A job from before the window is placed as it was, and must pass as it did.
        if (hindsight.wantsOriginals() && job.submit() >= hindsight.window().from()) {
            request = submitLines.original(request, typed, where);
        }
        if (!wasRequeued) {
            return request;
        }
        Set<JobRequest.Flag> flags = EnumSet.of(JobRequest.Flag.REQUEUE);
        request.flags().stream()
                .filter(flag -> flag != JobRequest.Flag.NO_REQUEUE && flag != JobRequest.Flag.INTERACTIVE)
                .forEach(flags::add);
        return request.toBuilder().flags(flags).build();
    }

    private void array(JobId id, JobRequest.Builder request) {
        try {
            if (id.isArray()) {
                RequestCheck.check(request.array(id.array()).build());
            }
        } catch (InputException e) {
            tally.guess(
                    where, "an array's list of tasks is cut short (SLURM_BITSTR_LEN=0 avoids this)", "it is one job");
            request.array("");
        }
    }

    private void noteLosses(JobRecord job) {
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
