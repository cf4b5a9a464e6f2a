package dev.slurmlab.testkit;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayList;
import java.util.List;

/** Behind {@link Invariants#assertNoJobLost}. */
final class CompletenessCheck {
    private final Run run;
    private final boolean stopped;

    CompletenessCheck(Run run) {
        this.run = run;
        stopped = !run.site().settings().text("TimeStop", "0").matches("[01]");
    }

    void verify() {
        run.records().forEach(this::verifyRecord);
        run.scenario().submissions().stream().filter(job -> job.label() > 0).forEach(this::verifySubmission);
    }

    private void verifySubmission(Submission job) {
        List<JobRecord> records = run.recordsOf(job.label());
        boolean rejected =
                run.rejections().stream().anyMatch(other -> other.submission().label() == job.label());
        if (rejected || (stopped && records.isEmpty())) {
            require(records.isEmpty(), job.label(), "was both rejected and recorded");
            return;
        }
        List<Long> expected = new ArrayList<>(TaskIndices.of(job.request().array()));
        job.components().forEach(component -> expected.add(0L));
        List<Long> firstRuns = records.stream()
                .filter(record -> record.restarts() == 0 && record.state() != JobState.RESIZING)
                .flatMap(record -> TaskIndices.of(record).stream())
                .sorted()
                .toList();
        require(
                firstRuns.equals(expected.stream().sorted().toList()),
                job.label(),
                "has the tasks " + firstRuns + ", not " + expected);
        for (JobRecord record : records) {
            boolean sized = record.state() != JobState.COMPLETED
                    || records.stream()
                                    .filter(part -> isSameRun(part, record))
                                    .mapToLong(part -> part.elapsed(part.end()))
                                    .sum()
                            >= job.runTime();
            require(sized, record.displayId(), "completed before it had run for " + job.runTime() + " seconds");
        }
    }

    private void verifyRecord(JobRecord record) {
        String id = record.displayId();
        require(stopped || record.state() != JobState.RUNNING, id, "was left running");
        require(
                record.state().isEnded() == (record.end() != Times.UNKNOWN),
                id,
                "has an end that does not fit its state");
        require(
                !record.started() || record.start() >= record.submit(),
                id,
                "is recorded as starting before it was submitted");
        require(record.end() == Times.UNKNOWN || record.end() >= record.start(), id, "ended before it started");
        boolean hasNext = run.records().stream()
                .anyMatch(next -> record.state() == JobState.RESIZING
                        ? isSameRun(next, record) && next.state() != JobState.RESIZING
                        : next.id() == record.id() && next.restarts() > record.restarts());
        require(!record.requeued() || hasNext, id, "was requeued and never heard of again");
    }

    /** A run has a further record each time that it loses nodes. */
    private static boolean isSameRun(JobRecord one, JobRecord other) {
        return one.id() == other.id() && one.restarts() == other.restarts();
    }

    private static void require(boolean condition, Object job, String problem) {
        if (!condition) {
            throw new AssertionError("job " + job + " " + problem);
        }
    }
}
