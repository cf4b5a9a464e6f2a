package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.result.ClusterState;
import java.util.Map;

/**
 * What sdiag counts.
 *
 * @param since when the counts began: the last midnight UTC, or the start of the run
 * @param counts those of {@link ClusterState#counters}, since then
 * @param allBackfilled the jobs that backfill has started since the run began
 */
public record Statistics(long since, Map<String, Long> counts, long allBackfilled, CycleTotals cycles) {
    private static final long DAY = 86_400;

    /** The last midnight UTC, at which Slurm starts its counts afresh. */
    static long lastReset(long now) {
        return now - Math.floorMod(now, DAY);
    }

    public static long nextReset(long now) {
        return lastReset(now) + DAY;
    }

    public long count(String name) {
        return counts.getOrDefault(name, 0L);
    }
}
