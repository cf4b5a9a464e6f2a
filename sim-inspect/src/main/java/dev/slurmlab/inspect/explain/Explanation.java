package dev.slurmlab.inspect.explain;

import com.google.common.collect.ImmutableMap;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobRecord;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Why one run of a job waited. The components of the nested records are the keys of {@code explain --json}.
 *
 * @param until when the wait ended: the start, a cancellation, or the run's last moment
 * @param resolution the seconds between the moments at which the cause was read
 * @param standings its place in the queue when it became eligible, and when it last waited
 * @param outcome what ended the wait
 */
public record Explanation(
        JobRecord job,
        long until,
        long resolution,
        List<Spell> spells,
        List<Standing> standings,
        List<Obstacle> obstacles,
        List<Overtaker> overtakers,
        Outcome outcome) {

    /** A stretch of the wait with one cause, which is squeue's reason. */
    public record Spell(long from, long to, String reason, String detail) {}

    /** A place in the queue of the job's partition, with the weighted parts of its priority. */
    public record Standing(long time, String partition, long priority, int rank, int queued, Map<String, Long> parts) {}

    /** How a job stood in the way. */
    public enum Role {
        HELD_NODES("held nodes that it could use"),
        AHEAD("was ahead in the queue"),
        HELD_LIMIT("counted towards the limit"),
        HELD_LICENSES("held the licences");

        final String text;

        Role(String text) {
            this.text = text;
        }
    }

    /** A job that stood in the way for about {@code seconds}. */
    public record Obstacle(String jobId, String user, Role role, long seconds) {}

    /** A job that came later or ranked lower, yet started first on nodes that this one could use. */
    public record Overtaker(String jobId, String user, long start, long priority, Cause cause, String detail) {}

    /** Why a job could overtake. */
    public enum Cause {
        HIGHER_TIER,
        HIGHER_PRIORITY,
        BACKFILL,
        NOT_RUNNABLE,
        OTHER
    }

    /** What ended the wait, with the jobs whose end made room. */
    public record Outcome(String text, List<String> freedBy) {}

    /** The seconds of each cause, the longest first. */
    Map<String, Long> secondsByReason() {
        Map<String, Long> totals = new LinkedHashMap<>();
        spells.forEach(spell -> totals.merge(spell.reason(), spell.to() - spell.from(), Long::sum));
        return ImmutableMap.<String, Long>builder()
                .putAll(totals)
                .orderEntriesByValue(Comparator.reverseOrder())
                .buildOrThrow();
    }

    /** The seconds for which it was eligible and did not run. */
    public long waited() {
        return job.eligible() == Times.UNKNOWN ? 0 : Math.max(0, until - job.eligible());
    }
}
