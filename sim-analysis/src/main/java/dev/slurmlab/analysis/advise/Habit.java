package dev.slurmlab.analysis.advise;

import com.google.common.primitives.Longs;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.output.Percentiles;
import java.util.List;
import java.util.Optional;

/**
 * The time that one user asks for and uses under one job name. Times are in seconds.
 *
 * @param jobs those that ran and ended
 * @param asked the median limit; {@link Durations#UNLIMITED} for none
 * @param used the median run time of those that completed or timed out, as are the next two
 * @param wouldKill the jobs that ran longer than {@code suggested}, or were killed at a limit no shorter
 * @param unused the time asked for and not used, summed
 */
public record Habit(
        Key key,
        int jobs,
        long asked,
        long used,
        long usedP95,
        long usedMax,
        int timeouts,
        long suggested,
        int wouldKill,
        long unused) {
    private static final double MARGIN = 1.25;

    /** Whose jobs, and of which name. */
    public record Key(String user, String name) {}

    /** What is kept of one job. */
    record Use(long limit, long elapsed, JobState state, long longestAllowed) {
        boolean timedOut() {
            return state == JobState.TIMEOUT;
        }
    }

    /** Empty if all the jobs failed or were cancelled, which says nothing of the time that they need. */
    static Optional<Habit> of(Key key, List<Use> uses) {
        long[] needed = uses.stream()
                .filter(use -> use.state() == JobState.COMPLETED || use.timedOut())
                .mapToLong(Use::elapsed)
                .sorted()
                .toArray();
        if (needed.length == 0) {
            return Optional.empty();
        }
        long wanted = Durations.roundUpToMinute(Math.max(1, (long) Math.ceil(MARGIN * percentile(needed, 95))));
        long suggested = Math.min(
                wanted, uses.stream().mapToLong(Use::longestAllowed).max().orElse(wanted));
        return Optional.of(new Habit(
                key,
                uses.size(),
                percentile(uses.stream().mapToLong(Use::limit).sorted().toArray(), 50),
                percentile(needed, 50),
                percentile(needed, 95),
                needed[needed.length - 1],
                (int) uses.stream().filter(Use::timedOut).count(),
                suggested,
                (int) uses.stream()
                        .filter(use -> use.elapsed() > suggested || (use.timedOut() && use.limit() >= suggested))
                        .count(),
                uses.stream()
                        .filter(use -> use.limit() < Durations.UNLIMITED)
                        .mapToLong(use -> Math.max(0, use.limit() - use.elapsed()))
                        .sum()));
    }

    private static long percentile(long[] sorted, int percent) {
        return Percentiles.of(Longs.asList(sorted), percent);
    }
}
