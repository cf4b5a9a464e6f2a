package dev.slurmlab.inspect.predict;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.Submission;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Draws run times from those seen so far, preferring the jobs that are most like the one in question. */
final class RunTimes {
    private static final int MOST_REMEMBERED = 200;
    private static final int ENOUGH = 3;
    private static final long HOUR = 3600;

    /** One past run. An {@code open} one was still going, so it only shows that a job can last this long. */
    private record Sample(long used, long limit, boolean timedOut, boolean open) {
        /** The same share of another limit. */
        long scaledTo(long otherLimit) {
            return isLimit(limit) && isLimit(otherLimit) ? Math.round((double) used / limit * otherLimit) : used;
        }
    }

    private final Map<List<Object>, Deque<Sample>> pools = new HashMap<>();

    /** Learns from a job as it stood at {@code now}. Give the oldest first. */
    void add(JobRecord job, long now) {
        if (!job.started() || job.requeued()) {
            return;
        }
        Sample sample = new Sample(
                job.elapsed(now),
                job.timeLimit(),
                job.state() == JobState.TIMEOUT,
                !job.state().isEnded());
        for (List<Object> key : keys(job)) {
            Deque<Sample> pool = pools.computeIfAbsent(key, absent -> new ArrayDeque<>());
            pool.addLast(sample);
            if (pool.size() > MOST_REMEMBERED) {
                pool.removeFirst();
            }
        }
    }

    /**
     * A run time above {@code elapsed}, or {@link Submission#UNTIL_KILLED}, which is also the answer if no job has lasted
     * as long. Drawing again above each open sample gives the Kaplan-Meier distribution: finished jobs alone are too short.
     */
    long draw(JobRecord job, long elapsed, RandomGenerator random) {
        long least = elapsed;
        while (true) {
            List<Sample> longer = longerThan(least, job);
            if (longer.isEmpty()) {
                // Without a limit to go by, a job is taken to be halfway through.
                return isLimit(job.timeLimit()) ? Submission.UNTIL_KILLED : Math.max(HOUR, 2 * least);
            }
            Sample sample = longer.get(random.nextInt(longer.size()));
            least = sample.scaledTo(job.timeLimit());
            if (!sample.open()) {
                return sample.timedOut() && isLimit(job.timeLimit()) ? Submission.UNTIL_KILLED : least;
            }
        }
    }

    private List<Sample> longerThan(long least, JobRecord job) {
        List<Sample> longer = List.of();
        for (List<Object> key : keys(job)) {
            longer = pools.getOrDefault(key, new ArrayDeque<>(0)).stream()
                    .filter(sample -> sample.scaledTo(job.timeLimit()) > least)
                    .toList();
            if (longer.stream().filter(sample -> !sample.open()).count() >= ENOUGH) {
                break;
            }
        }
        return longer;
    }

    private static List<List<Object>> keys(JobRecord job) {
        return List.of(
                List.of(job.user(), job.timeLimit(), job.name()),
                List.of(job.user(), job.timeLimit()),
                List.of(job.user()),
                List.of());
    }

    private static boolean isLimit(long limit) {
        return limit > 0 && limit < Durations.UNLIMITED;
    }
}
