package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Times;
import java.util.List;

/**
 * Starts jobs beyond those of the main pass, as Slurm's {@code SchedulerType} does. The main pass, which starts jobs in
 * strict order, runs under every scheduler. The shortest scheduler is a {@link #cycle} that returns {@link Times#NEVER}:
 * it then runs once in each second in which something has changed.
 */
@FunctionalInterface
public interface Scheduler {
    /**
     * Runs one cycle, after any main pass of the same second.
     *
     * @return when to run the next if nothing changes meanwhile: a time after now, or {@link Times#NEVER}
     */
    long cycle();

    /**
     * Something has changed: the queue or its order, a job, a node or a reservation. It is not called for the
     * scheduler's own starts.
     *
     * @return when to run the next cycle, now or later; this replaces the earlier answer
     */
    default long changed(long now) {
        return now;
    }

    /**
     * {@link PluginContext#exhaustive} has become true while the run was paused after the second {@code now}. A scheduler
     * that skips cycles returns the time of the next one that it would otherwise skip.
     */
    default long stopSkipping(long now, long nextCycle) {
        return nextCycle;
    }

    /**
     * The run is paused, and someone asks for start estimates. A scheduler whose cycles make none may give them now,
     * through {@link SchedulerContext#planned}. It must start nothing, and not call {@link SchedulerContext#queue}.
     */
    default void estimate(List<QueueEntry> queue) {}
}
