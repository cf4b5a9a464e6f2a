package dev.slurmlab.engine.internal.time;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.StateChange;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Every change that a scheduler can see passes through here. While there is none, a pass would only repeat itself. */
public final class Changes {
    /** The changes after which Slurm asks for a main pass, by {@code queue_job_scheduler}. */
    public final Signal<StateChange> passWanted = new Signal<>();

    private final Clock clock;
    private BiConsumer<StateChange, @Nullable Job> hearer = (change, job) -> {};
    private long count;
    private long inVain;
    private long lastActivity;
    private long lastUpdate;
    private long updateBefore;

    public Changes(Clock clock) {
        this.clock = clock;
        lastActivity = clock.began;
        lastUpdate = clock.began;
        updateBefore = Times.UNKNOWN;
    }

    public void tell(BiConsumer<StateChange, @Nullable Job> scheduler) {
        hearer = scheduler;
    }

    public void note(StateChange change, @Nullable Job job) {
        count++;
        stamp(clock.now());
        hearer.accept(change, job);
    }

    /** Notes a change that does not wake Slurm's backfill. */
    public void noteUnstamped(StateChange change) {
        count++;
        hearer.accept(change, null);
    }

    /** Tells the scheduler of a change that there might have been, but that is known not to have happened. */
    public void noteInVain(StateChange change) {
        inVain++;
        note(change, null);
    }

    /** Slurm sets {@code last_job_update} here, whether or not anything is different. */
    public void stamp(long time) {
        if (lastUpdate < time) {
            updateBefore = lastUpdate;
            lastUpdate = time;
        }
    }

    /** The latest stamp up to {@code time}, which is this second or the one before. */
    public long lastStamp(long time) {
        return lastUpdate <= time ? lastUpdate : updateBefore;
    }

    /** Has the run last at least until now, although nothing has changed. */
    public void idleActivity() {
        lastActivity = clock.now();
    }

    /** Notes what a job or the workload did, so that the run lasts at least until now. */
    public void activity(StateChange change, @Nullable Job job) {
        lastActivity = clock.now();
        note(change, job);
    }

    public void wantPass(StateChange change, @Nullable Job job) {
        note(change, job);
        passWanted.send(change);
    }

    public long count() {
        return count;
    }

    /** The same, without those {@link #noteInVain noted in vain}. */
    public long realCount() {
        return count - inVain;
    }

    public long lastActivity() {
        return lastActivity;
    }
}
