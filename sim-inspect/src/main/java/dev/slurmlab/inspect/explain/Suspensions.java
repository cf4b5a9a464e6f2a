package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.store.RunStore;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * How often and how long a run was suspended, and for which jobs.
 *
 * @param count empty for a history, which has only the total time
 * @param by the commonest first
 */
public record Suspensions(OptionalInt count, long seconds, List<JobRecord.Suspender> by) {
    private static final int MOST_NAMED = 5;

    public static Suspensions of(RunStore store, JobRecord job) {
        long end = job.end() == Times.UNKNOWN ? store.ended() : job.end();
        long seconds = job.suspensions().stream()
                .mapToLong(span -> Math.max(0, Math.min(end, span.end()) - span.start()))
                .sum();
        return new Suspensions(
                store.isImported() && seconds > 0
                        ? OptionalInt.empty()
                        : OptionalInt.of(job.suspensions().size()),
                seconds,
                job.suspenders().stream()
                        .sorted(Comparator.comparingInt(one -> -one.times()))
                        .toList());
    }

    Optional<String> text() {
        if (seconds == 0) {
            return Optional.empty();
        }
        String length = "for " + Figures.duration((double) seconds) + " in all";
        if (count.isEmpty()) {
            return Optional.of("It was then suspended " + length + "; a history does not say how often, or by whom.");
        }
        String whom = by.stream()
                .limit(MOST_NAMED)
                .map(one ->
                        "job " + one.jobId() + " of " + one.user() + " (" + Figures.count(one.times(), "time") + ")")
                .collect(Collectors.joining(", "));
        return Optional.of("It was then suspended " + Figures.count(count.getAsInt(), "time") + ", " + length
                + (by.isEmpty() ? "" : ", to make way for " + whom)
                + (by.size() > MOST_NAMED ? " and " + (by.size() - MOST_NAMED) + " more." : "."));
    }
}
