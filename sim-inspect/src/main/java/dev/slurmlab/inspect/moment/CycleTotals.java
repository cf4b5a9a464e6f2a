package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.result.CycleStats;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Backfill cycles, summed.
 *
 * @param cutShort how many cycles each of the SchedulerParameters ended, by its name
 */
public record CycleTotals(long count, CycleStats last, double longestSeconds, Sums sums, Map<String, Long> cutShort) {
    public static final String STARTS = "bf_max_job_start";
    public static final String TESTS = "bf_max_job_test";
    public static final String TABLE = "bf_node_space_size";

    static final CycleTotals NONE =
            new CycleTotals(0, new CycleStats(0, 0, 0, 0, 0, 0, 0), 0, new Sums(0, 0, 0, 0, 0), Map.of());

    /** The sums of the like-named parts of {@link CycleStats}. */
    public record Sums(long queueLength, long depth, long tested, long tableSize, double seconds) {
        Sums plus(CycleStats cycle) {
            return new Sums(
                    queueLength + cycle.queueLength(),
                    depth + cycle.depth(),
                    tested + cycle.tested(),
                    tableSize + cycle.tableSize(),
                    seconds + cycle.seconds());
        }
    }

    CycleTotals plus(CycleStats cycle, Optional<String> endedBy) {
        Map<String, Long> ends = new TreeMap<>(cutShort);
        endedBy.ifPresent(limit -> ends.merge(limit, 1L, Long::sum));
        return new CycleTotals(count + 1, cycle, Math.max(longestSeconds, cycle.seconds()), sums.plus(cycle), ends);
    }

    /** No cycles, but the latest is still known. */
    CycleTotals cleared() {
        return new CycleTotals(0, last, 0, NONE.sums, Map.of());
    }
}
