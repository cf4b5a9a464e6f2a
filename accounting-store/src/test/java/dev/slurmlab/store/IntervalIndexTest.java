package dev.slurmlab.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.JobQuery;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the indexed queries to sacct's rules, applied to every record. */
class IntervalIndexTest {
    private static final List<JobState> STATES =
            List.of(JobState.PENDING, JobState.RUNNING, JobState.SUSPENDED, JobState.COMPLETED);

    @TempDir
    Path scratch;

    private final Random random = new Random(1);

    @Test
    void findsExactlyTheJobsThatTheRulesAdmit() {
        List<JobRecord> jobs = IntStream.range(1, 400).mapToObj(this::job).toList();
        Samples.store(scratch.resolve("run"), jobs);

        try (Database run = Database.open(scratch.resolve("run"))) {
            for (int i = 0; i < 300; i++) {
                TimeSpan window = windowNear(jobs.get(random.nextInt(jobs.size())));
                List<JobState> states =
                        STATES.stream().filter(state -> random.nextInt(4) == 0).toList();

                assertThat(run.jobs(new JobQuery().window(window, states))
                                .map(JobRecord::id)
                                .sorted()
                                .toList())
                        .as("%s %s", window, states)
                        .isEqualTo(jobs.stream()
                                .filter(job -> admits(job, window, states))
                                .map(JobRecord::id)
                                .toList());
            }
        }
    }

    @Test
    void showsTheLatestRunAmongThoseThatMatch() {
        JobRecord first = Samples.job(1, 10, 20, 30).build();
        JobRecord second = Samples.job(1, 30, 40, 50).build();
        Samples.store(scratch.resolve("run"), List.of(second, first));

        try (Database run = Database.open(scratch.resolve("run"))) {
            assertThat(run.jobs(new JobQuery())).containsExactly(second);
            assertThat(run.jobs(new JobQuery().everyRun())).containsExactly(first, second);
            assertThat(run.jobs(new JobQuery().window(new TimeSpan(0, 25), List.of())))
                    .containsExactly(first);
        }
    }

    private static boolean admits(JobRecord job, TimeSpan window, List<JobState> states) {
        long from = window.start();
        long to = window.end();
        long eligible = orNever(job.eligible());
        long start = orNever(job.start());
        long end = orNever(job.end());
        if (states.isEmpty()) {
            return eligible < to && end >= from;
        }
        return states.stream().anyMatch(state -> switch (state) {
            case PENDING -> eligible < to && Math.min(start, end) > from;
            case RUNNING -> start < to && end > from;
            case SUSPENDED -> job.suspensions().stream().anyMatch(span -> span.start() <= to && span.end() >= from);
            default -> job.state() == state && from <= end && end <= to;
        });
    }

    private static long orNever(long time) {
        return time == Times.UNKNOWN ? Times.NEVER : time;
    }

    private JobRecord job(int id) {
        long submit = 1000 + length();
        long eligible = sometimesUnknown(submit + length());
        long start = eligible < 0 ? -1 : sometimesUnknown(eligible + length());
        long end = sometimesUnknown(Math.max(submit, Math.max(eligible, start)) + length());
        JobRecord.Builder job = Samples.job(id, submit, start, end).eligible(eligible);
        if (start >= 0 && random.nextBoolean()) {
            job.suspensions(List.of(new TimeSpan(start, orNever(end))));
        }
        return job.build();
    }

    // Lengths on the borders of the classes, and windows on the ends of spans, are where an index would go wrong.
    private long length() {
        return (1L << (2 * random.nextInt(16))) + random.nextInt(3) - 1;
    }

    private TimeSpan windowNear(JobRecord job) {
        long edge =
                List.of(job.submit(), job.eligible(), job.start(), job.end()).get(random.nextInt(4));
        long near = Math.max(edge, job.submit()) + random.nextInt(3) - 1;
        return random.nextBoolean() ? new TimeSpan(near, near + 1 + length()) : new TimeSpan(near - 100, near);
    }

    private long sometimesUnknown(long time) {
        return random.nextInt(8) == 0 ? Times.UNKNOWN : time;
    }
}
