package dev.slurmlab.engine.internal.scheduling;

import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.starting.NodeFinder;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Where only events bring decisions, some jobs could wait for one that never comes: those that time alone lets preempt,
 * or frees from {@code --switches} or a node filter. While one of them waits, each minute counts as a change.
 */
public final class Reminders {
    private static final long PERIOD = 60;

    private final Clock clock;
    private final Timers timers;
    private final Changes changes;
    private final NodeFinder finder;

    private final Set<LiveJob> jobs = new LinkedHashSet<>();
    private boolean anyFiltered;

    public Reminders(Clock clock, Timers timers, Changes changes, Eligibility eligibility, NodeFinder finder) {
        this.finder = finder;
        this.clock = clock;
        this.timers = timers;
        this.changes = changes;

        eligibility.admitted.connect(job -> {
            if (finder.hooks.filters() || goesByTime(job)) {
                if (jobs.isEmpty()) {
                    timers.inBackground(clock.now() + PERIOD, this::remind);
                }
                jobs.add(job);
                anyFiltered |= finder.isFilteredForGood(job);
            }
        });
    }

    private static boolean goesByTime(LiveJob job) {
        return job.entries.stream()
                .anyMatch(entry -> entry.canPreempt || entry.demand().switches() > 0);
    }

    private void remind() {
        jobs.removeIf(job -> job.state != JobState.PENDING);
        boolean wasFiltered = anyFiltered;
        anyFiltered = jobs.stream().anyMatch(finder::isFilteredForGood);
        if (wasFiltered || anyFiltered || jobs.stream().anyMatch(Reminders::goesByTime)) {
            changes.note(StateChange.ELIGIBILITY, null);
        }
        if (!jobs.isEmpty()) {
            timers.inBackground(clock.now() + PERIOD, this::remind);
        }
    }
}
