package dev.slurmlab.inspect.explain;
import java.util.stream.Collectors;
import java.util.Comparator;
import dev.slurmlab.formats.output.Figures;
import java.util.HashSet;
import dev.slurmlab.api.result.JobRecord;
import java.util.List;
import dev.slurmlab.inspect.run.NodeLists;
import java.util.Optional;
import java.util.OptionalInt;
import dev.slurmlab.store.RunStore;
import java.util.Set;
import java.util.stream.Stream;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;

/**
 * How often and how long a run was suspended, and which jobs ran on its nodes in its place.
 *
 * @param count empty for a history, which has only the total time
 * @param by the longest first
 */
public record Suspensions(OptionalInt count, long seconds, List<Suspender> by) {
    private static final int MOST_NAMED = 5;

    /** A job that started or resumed on the run's nodes while that was suspended, and how long it ran meanwhile. */
    public record Suspender(String jobId, String user, long seconds) {}

    public static Suspensions of(RunStore store, JobRecord job) {
        long end = job.end() == Times.UNKNOWN ? store.ended() : job.end();
        RangeSet<Long> suspended = suspended(job, end);
        if (suspended.isEmpty() || store.isImported()) {
            return new Suspensions(suspended.isEmpty() ? OptionalInt.of(0) : OptionalInt.empty(), length(suspended), List.of());
        }
        Set<String> nodes = new HashSet<>(NodeLists.expand(job.nodeList()));
        try (Stream<JobRecord> present = store.jobsDuring(new TimeSpan(job.start(), end))) {
            List<Suspender> by = present.filter(other -> other.started() && other.id() != job.id() && NodeLists.expand(other.nodeList()).stream().anyMatch(nodes::contains))
                    .map(other -> new Suspender(other.displayId(), other.user(), inItsPlace(other, suspended, end)))
                    .filter(one -> one.seconds > 0)
                    .sorted(Comparator.comparingLong(Suspender::seconds).reversed())
                    .toList();
            return new Suspensions(OptionalInt.of(job.suspensions().size()), length(suspended), by);
        }
    }

    /** A neighbour that was running all along took nothing. */
    private static long inItsPlace(JobRecord other, RangeSet<Long> suspended, long end) {
        long until = other.end() == Times.UNKNOWN ? Math.max(end, other.start()) : other.end();
        return suspended(other, until).complement().subRangeSet(Range.closedOpen(other.start(), until)).asRanges().stream()
                .filter(running -> suspended.contains(running.lowerEndpoint()))
                .mapToLong(running -> length(suspended.subRangeSet(running)))
                .sum();
    }

    private static RangeSet<Long> suspended(JobRecord job, long end) {
        RangeSet<Long> spans = TreeRangeSet.create();
        job.suspensions().forEach(span -> spans.add(Range.closedOpen(span.start(), Math.max(span.start(), Math.min(end, span.end())))));
        return spans;
    }

    private static long length(RangeSet<Long> spans) {
        return spans.asRanges().stream().mapToLong(span -> span.upperEndpoint() - span.lowerEndpoint()).sum();
    }

    Optional<String> text() {
        if (seconds == 0) {
            return Optional.empty();
        }
        String whom = by.stream().limit(MOST_NAMED)
                .map(one -> one.jobId + " of " + one.user + " (" + Figures.duration((double) one.seconds) + ")")
                .collect(Collectors.joining(", "));
        return Optional.of("It was then suspended " + (count.isPresent() ? Figures.count(count.getAsInt(), "time") + ", " : "") + "for "
                + Figures.duration((double) seconds) + " in all"
                + (count.isEmpty() ? "; a history does not say how often, or by whom" : by.isEmpty() ? ", and no job took its place" : ", to make way for " + (by.size() == 1 ? "job " : "jobs ") + whom)
                + (by.size() > MOST_NAMED ? " and " + (by.size() - MOST_NAMED) + " more." : "."));
    }
}
