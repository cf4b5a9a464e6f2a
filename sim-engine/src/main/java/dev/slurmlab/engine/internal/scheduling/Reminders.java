package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Where only events bring decisions, some jobs could wait for one that never comes: those that time alone lets preempt,
 * or frees from {@code --switches}. While one of them waits, each minute counts as a change.
 */
public final class Reminders {
    private static final long PERIOD = 60;

    private final Clock clock;
    private final Timers timers;
    private final Changes changes;

    private final Set<LiveJob> jobs = new LinkedHashSet<>();

    public Reminders(Clock clock, Timers timers, Changes changes, Eligibility eligibility) {
        this.clock = clock;
        this.timers = timers;
        this.changes = changes;

        eligibility.admitted.connect(job -> {
            if (job.entries.stream()
                    .anyMatch(entry -> entry.canPreempt || entry.demand().switches() > 0)) {
                if (jobs.isEmpty()) {
                    timers.inBackground(clock.now() + PERIOD, this::remind);
                }
                jobs.add(job);
            }
        });
    }

    private void remind() {
        jobs.removeIf(job -> job.state != JobState.PENDING);
        if (!jobs.isEmpty()) {
            changes.note(StateChange.ELIGIBILITY, null);
            timers.inBackground(clock.now() + PERIOD, this::remind);
        }
    }
}
