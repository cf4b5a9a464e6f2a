package dev.slurmlab.analysis.validate;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A history's rows and submissions in memory, so that many replays can be set beside it job by job. */
public final class RealJobs {
    /** The line alone is not enough, for an export in JSON may be a single one. */
    private record Row(long line, long id) {}

    private final List<JobRecord> records = new ArrayList<>();
    private final Map<Row, Integer> positions = new HashMap<>();
    private final BitSet comparable = new BitSet();
    private final Workload workload;
    private final Columns columns;

    /** {@code submissions} must have been made from {@code history}. */
    public RealJobs(History history, Workload submissions) {
        columns = new Columns(history.columns());
        boolean hasEligible = columns.has("Eligible");
        history.forEach((row, where) -> {
            positions.put(new Row(where.line(), row.id()), records.size());
            records.add(
                    hasEligible ? row : row.toBuilder().eligible(row.submit()).build());
        });
        List<WorkloadEvent> events = JobEvents.all(submissions);
        workload = submissions.withEvents(events::stream);
        for (WorkloadEvent event : events) {
            int position = event instanceof Submission job && job.earlierRuns().isEmpty() ? positionOf(job) : -1;
            if (position >= 0 && records.get(position).started()) {
                comparable.set(position);
            }
        }
    }

    public List<JobRecord> records() {
        return Collections.unmodifiableList(records);
    }

    public Workload workload() {
        return workload;
    }

    public Columns columns() {
        return columns;
    }

    /** The positions of the jobs that ran once, and so have one real start. */
    public IntStream comparable() {
        return comparable.stream();
    }

    /** Where a submission's row stands among the {@link #records}, or -1. */
    int positionOf(Submission job) {
        return positions.getOrDefault(new Row(job.location().line(), job.label()), -1);
    }

    /** Runs a replay of some of the {@link #workload}. */
    public Starts replay(Simulation.Builder simulation) {
        Starts starts = new Starts();
        simulation.listener(starts).warnings(Warnings.IGNORE).run();
        return starts;
    }

    /** When each job first started in one replay. */
    public final class Starts implements RunListener {
        private final long[] starts = new long[records.size()];
        private final long[] waits = new long[records.size()];
        private final BitSet refused = new BitSet();
        private long end;

        Starts() {
            Arrays.fill(starts, Times.NEVER);
        }

        @Override
        public void recorded(JobRecord record, Submission submission) {
            int position = positionOf(submission);
            if (position >= 0 && record.started() && record.start() < starts[position]) {
                starts[position] = record.start();
                waits[position] = record.waitSeconds();
            }
        }

        @Override
        public void rejected(Rejection rejection) {
            int position = positionOf(rejection.submission());
            if (position >= 0) {
                refused.set(position);
            }
        }

        @Override
        public void ended(long time) {
            end = time;
        }

        public boolean wasRefused(int position) {
            return refused.get(position);
        }

        /** {@link Times#NEVER} for a job that it never started. */
        long start(int position) {
            return starts[position];
        }

        /** For a job that it never started, the wait until the replay's end. */
        public long waitOf(int position) {
            JobRecord job = records.get(position);
            return starts[position] < Times.NEVER
                    ? waits[position]
                    : Math.max(0, end - job.start() + job.waitSeconds());
        }
    }
}
