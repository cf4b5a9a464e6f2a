package dev.slurmlab.api.workload;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import java.util.List;

/**
 * The stretch of a site's history over which a replay is true, in epoch seconds.
 *
 * @param since from when the history has every job; the associations' initial usage is as of then
 * @param from when scheduling and counting begin; until then jobs start and end as recorded
 * @param until when counting ends, or {@link Times#NEVER}; jobs submitted later still compete
 * @param stop when the run ends because nothing later is known, or {@link Times#NEVER} if every job can finish
 */
public record Window(long since, long from, long until, long stop) {
    public Window {
        if (from < since || until < from || stop < until) {
            throw new IllegalArgumentException("the times are not in order: " + List.of(since, from, until, stop));
        }
    }

    /** The time in which a job must be submitted to count, and over which use is averaged. */
    public TimeSpan counted() {
        return new TimeSpan(from, until);
    }

    /** Begins no earlier than {@code start}, and counts no later than {@code end}. */
    public Window narrowed(long start, long end) {
        long begins = Math.min(Math.max(from, start), until);
        return new Window(since, begins, Math.max(begins, Math.min(until, end)), stop);
    }
}
