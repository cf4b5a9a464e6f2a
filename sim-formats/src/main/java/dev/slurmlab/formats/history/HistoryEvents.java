package dev.slurmlab.formats.history;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.history.History.Placed;
import dev.slurmlab.formats.internal.events.EventReader;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the records of a history back into submissions, with epoch times. */
final class HistoryEvents implements EventReader {

    private final Cursor<Placed> records;
    private final Resubmission resubmission;
    private final LongUnaryOperator components;
    private final Hindsight hindsight;
    private final Tally tally;
    private final Map<String, SortedMap<Long, Submission>> heterogeneous = new LinkedHashMap<>();
    private final Map<List<Object>, NavigableMap<Integer, Placed>> requeued = new LinkedHashMap<>();

    HistoryEvents(
            Cursor<Placed> records,
            Resubmission resubmission,
            LongUnaryOperator components,
            Hindsight hindsight,
            Tally tally) {
        this.records = records;
        this.resubmission = resubmission;
        this.components = components;
        this.hindsight = hindsight;
        this.tally = tally;
    }

    static void checkColumns(ColumnLayout layout, String name) {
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
                    new Location(name, 1),
                    "the export cannot be replayed, for it lacks the columns: " + String.join(", ", missing),
                    "export with: " + Histories.EXPORT_COMMAND);
        }
    }

    @Override
    public @Nullable WorkloadEvent next() {
        for (Placed row = records.next(); row != null; row = records.next()) {
            JobRecord job = hindsight.bounded(row.job());
            Submission submission = job.requeued() || job.restarts() > 0
                    ? withOtherRuns(job, row.where())
                    : whole(List.of(job), row.where());
            if (submission != null) {
                return submission;
            }
        }
        // An export may lack some of a job's runs.
        while (!requeued.isEmpty()) {
            Submission submission = ofRuns(requeued.keySet().iterator().next());
            if (submission != null) {
                return submission;
            }
        }
        if (heterogeneous.isEmpty()) {
            return null;
        }
        String key = heterogeneous.keySet().iterator().next();
        boolean counted = components.applyAsLong(Long.parseLong(key.split(" ", 2)[0])) < Long.MAX_VALUE;
        Submission partial = joined(key);
        if (counted) {
            tally.guess(partial.location(), "a heterogeneous job lacks a component", "it runs with the others");
        }
        return partial;
    }

    @Override
    public Optional<Window> window() {
        return Optional.of(hindsight.window());
    }

    @Override
    public boolean hasEpochTimes() {
        return true;
    }

    @Override
    public void close() {
        records.close();
    }

    /** Returns null until all the runs of the job have been read. */
    private @Nullable Submission withOtherRuns(JobRecord job, Location where) {
        if (job.displayId().contains("+")) {
            // The engine does not requeue a heterogeneous job.
            tally.note(where, "a heterogeneous job was requeued; each of its runs is replayed as a job");
            return whole(List.of(job), where);
        }
        List<Object> key = List.of(job.id(), job.displayId(), job.user());
        NavigableMap<Integer, Placed> runs = requeued.computeIfAbsent(key, absent -> new TreeMap<>());
        int place = job.restarts();
        while (runs.containsKey(place)) {
            place++;
        }
        runs.put(place, new Placed(job, where));
        boolean complete = !runs.lastEntry().getValue().job().requeued() && runs.size() > runs.lastKey();
        return complete ? ofRuns(key) : null;
    }

    private @Nullable Submission ofRuns(List<Object> key) {
        NavigableMap<Integer, Placed> runs = requireNonNull(requeued.remove(key));
        return whole(
                runs.values().stream().map(Placed::job).toList(),
                runs.lastEntry().getValue().where());
    }

    /** Returns null for a job that is left out, or that waits for its other components. */
    private @Nullable Submission whole(List<JobRecord> runs, Location where) {
        JobRecord job = runs.get(0);
        if (job.submit() == Times.UNKNOWN
                || (job.requested().get(Tres.CPU) == 0 && job.requested().get(Tres.NODE) == 0)) {
            String lacking = job.submit() == Times.UNKNOWN ? "submit time" : "CPUs or nodes";
            InputException fault = new InputException("the job has no " + lacking, "mend or remove the row");
            if (runs.stream().anyMatch(run -> Amounts.elapsed(run) > 0)) {
                tally.drop(where, "ran without " + lacking, fault);
            } else {
                tally.leaveOut(where, lacking, fault);
            }
            return null;
        }
        JobId id = JobId.parse(job.displayId());
        Submission submission;
        try {
            submission = resubmission.of(runs, where);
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
        return parts.size() < components.applyAsLong(id.number()) ? null : joined(key);
    }

    private Submission joined(String key) {
        List<Submission> parts =
                List.copyOf(requireNonNull(heterogeneous.remove(key)).values());
        return parts.get(0).toBuilder()
                .components(parts.stream().skip(1).map(Submission::request).toList())
                .build();
    }
}
