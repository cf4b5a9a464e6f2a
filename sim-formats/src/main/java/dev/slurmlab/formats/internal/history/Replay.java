package dev.slurmlab.formats.internal.history;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import dev.slurmlab.formats.internal.workload.EventReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the records of a history back into submissions, with epoch times. */
final class Replay implements EventReader {

    private final Records records;
    private final Repeats repeats;
    private final Tally tally;
    private final Resubmission resubmission;
    private final Map<String, SortedMap<Long, Submission>> heterogeneous = new LinkedHashMap<>();
    private Location where = Location.NONE;

    Replay(Records records, Layout layout, Repeats repeats, Tally tally) {
        this.records = records;
        this.repeats = repeats;
        this.tally = tally;
        this.resubmission = new Resubmission(layout, tally);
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
            submission = resubmission.of(job, where);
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
}
