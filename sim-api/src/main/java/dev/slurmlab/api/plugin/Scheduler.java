package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts jobs beyond those of the main pass, as Slurm's {@code SchedulerType} does. The main pass, which starts jobs in
 * strict order, runs too unless the plugin {@link Plugin.Schedule#decidesEveryStart}. The shortest scheduler is a {@link #cycle} that returns {@link Times#NEVER}:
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
     * Says what changes, as it happens and before {@link #changed}, for a scheduler that keeps a plan between cycles. The
     * engine is in the midst of it: take note, and ask the context nothing.
     *
     * @param job the one concerned, if there is just one
     */
    default void heard(StateChange change, @Nullable Job job) {}

    /**
     * The run is paused, and someone asks for start estimates. A scheduler whose cycles make none may give them now,
     * through {@link SchedulerContext#planned}. It must start nothing, and not call {@link SchedulerContext#queue}.
     */
    default void estimate(List<QueueEntry> queue) {}
}
