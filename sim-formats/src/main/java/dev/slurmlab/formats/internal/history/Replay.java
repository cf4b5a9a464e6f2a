package dev.slurmlab.formats.internal.history;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.text.Numbers;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import dev.slurmlab.formats.internal.workload.EventReader;
import dev.slurmlab.formats.internal.workload.RequestCheck;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the records of a history back into submissions, with epoch times. */
final class Replay implements EventReader {
    private static final int MINUTE = 60;

    private final Records records;
    private final Layout layout;
    private final Repeats repeats;
    private final Tally tally;
    private final RequestRecovery recovery;
    private final Map<String, SortedMap<Long, Submission>> heterogeneous = new LinkedHashMap<>();
    private final boolean hasStart;
    private final boolean hasEligible;
    private final boolean hasLimit;
    private String cluster = "";
    private Location where = Location.NONE;

    Replay(Records records, Layout layout, Repeats repeats, Tally tally) {
        this.records = records;
        this.layout = layout;
        this.repeats = repeats;
        this.tally = tally;
        this.recovery = new RequestRecovery(tally);
        this.hasStart = layout.has(Column.START);
        this.hasEligible = layout.has(Column.ELIGIBLE);
        this.hasLimit = layout.hasAny(Column.TIME_LIMIT, Column.TIME_LIMIT_RAW, Column.TIME_LIMIT_SECONDS);
    }

    static void checkColumns(Layout layout, TextFile file) {
        List<String> missing = new ArrayList<>();
        if (!layout.has(Column.SUBMIT)) {
            missing.add("Submit");
        }
        if (!layout.hasAny(Column.ELAPSED, Column.ELAPSED_RAW)
                && !(layout.has(Column.START) && layout.has(Column.END))) {
            missing.add("Elapsed (or Start and End)");
        }
        if (!layout.hasAny(Column.REQ_TRES, Column.ALLOC_TRES, Column.REQ_CPUS, Column.NCPUS, Column.ALLOC_CPUS)
                && !layout.hasAny(Column.REQ_NODES, Column.NNODES, Column.ALLOC_NODES)) {
            missing.add("ReqTRES (or NCPUS)");
        }
        if (!missing.isEmpty()) {
            throw new InputException(
                    new Location(file.name(), 1),
                    "the export cannot be replayed, for it lacks the columns: " + String.join(", ", missing),
                    "export with: " + Histories.EXPORT_COMMAND);
        }
    }

    @Override
    public @Nullable WorkloadEvent next() {
        for (JobRecord job = records.next(); job != null; job = records.next()) {
            where = records.location();
            Submission submission = whole(job);
            if (submission != null) {
                return submission;
            }
        }
        if (heterogeneous.isEmpty()) {
            return null;
        }
        Submission partial = joined(heterogeneous.keySet().iterator().next());
        tally.guess(partial.location(), "a heterogeneous job lacks a component", "it runs with the others");
        return partial;
    }

    @Override
    public boolean hasEpochTimes() {
        return true;
    }

    @Override
    public boolean ordersByLabel() {
        return true;
    }

    @Override
    public void close() {
        records.close();
    }

    /** Returns null for a row that is left out, or that waits for the other components of its job. */
    private @Nullable Submission whole(JobRecord job) {
        if (job.submit() == Times.UNKNOWN
                || (job.requested().get(Tres.CPU) == 0 && job.requested().get(Tres.NODE) == 0)) {
            String lacking = job.submit() == Times.UNKNOWN ? "submit time" : "CPUs or nodes";
            tally.guess(where, "the job has no " + lacking, "it is left out");
            return null;
        }
        JobId id = JobId.parse(job.displayId());
        Submission submission;
        try {
            submission = submission(job, id);
        } catch (InputException e) {
            if (!e.location().equals(Location.NONE)) {
                throw e;
            }
            tally.drop(where, "request", e);
            return null;
        }
        if (id.component() < 0) {
            return submission;
        }
        String key = id.number() + " " + job.restarts();
        SortedMap<Long, Submission> parts = heterogeneous.computeIfAbsent(key, absent -> new TreeMap<>());
        parts.put(id.component(), submission);
        return parts.size() < repeats.components(id.number()) ? null : joined(key);
    }

    private Submission joined(String key) {
        List<Submission> parts =
                List.copyOf(requireNonNull(heterogeneous.remove(key)).values());
        return parts.get(0).toBuilder()
                .components(parts.stream().skip(1).map(Submission::request).toList())
                .build();
    }

    private Submission submission(JobRecord job, JobId id) {
        long elapsed = elapsed(job);
        boolean ran = hasStart ? job.started() : elapsed > 0 || job.state() == JobState.COMPLETED;
        long limit = timeLimit(job, ran, elapsed);
        JobRequest.Builder request = recovery.recover(job, where).timeLimit(limit);
        release(job, ran, request);
        array(id, request);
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
            tally.guess(where, "the job had not ended when the export was made", "it runs to its time limit");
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
