package dev.slurmlab.engine;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides when pending jobs begin to gain age, under the limits on how many may do so at once. */
final class Accrual {
    private final Clock clock;
    private final boolean always;
    private final boolean holdsErase;
    /** The jobs that wait for a slot under each limit, oldest first. */
    private final Map<LimitCheck, NavigableSet<LiveJob>> waiting = new LinkedHashMap<>();

    private boolean slotFreed;

    Accrual(Site site, Clock clock) {
        this.clock = clock;
        always = site.settings().options("PriorityFlags").has("ACCRUE_ALWAYS");
        holdsErase = site.enforces("limits");
    }

    /** A job is submitted, or submitted anew by a requeue. */
    void submitted(LiveJob job) {
        job.accrueTime = always ? clock.now() : Times.UNKNOWN;
    }

    void becameEligible(LiveJob job) {
        LimitCheck limit = limit(job);
        if (job.accruing) {
            return;
        }
        if (limit != null && limit.usage().accruing >= limit.value()) {
            waiting.computeIfAbsent(limit, key -> new TreeSet<>(Comparator.comparingLong(LiveJob::id)))
                    .add(job);
        } else {
            grant(job, job.eligibleTime);
        }
    }

    private void grant(LiveJob job, long since) {
        job.accruing = true;
        job.entries.get(0).rules.counters.forEach(usage -> usage.accruing++);
        if (job.accrueTime == Times.UNKNOWN) {
            job.accrueTime = since;
        }
    }

    /** A job starts, ends or is about to get new entries. */
    void stop(LiveJob job) {
        if (job.accruing) {
            job.accruing = false;
            job.entries.get(0).rules.counters.forEach(usage -> usage.accruing--);
            slotFreed = !waiting.isEmpty();
        } else if (!waiting.isEmpty()) {
            Set<LiveJob> jobs = waiting.get(limit(job));
            if (jobs != null) {
                jobs.remove(job);
            }
        }
    }

    void held(LiveJob job) {
        stop(job);
        if (holdsErase && !always) {
            job.accrueTime = Times.UNKNOWN;
        }
    }

    /** A task has left an array. Under a limit, the next one must earn its own age. */
    void taskLeft(LiveJob array) {
        if (limit(array) != null) {
            stop(array);
            array.accrueTime = Times.UNKNOWN;
            array.eligibleTime = clock.now();
            becameEligible(array);
        }
    }

    /** Gives freed slots to the oldest jobs that wait for them. */
    void fillSlots() {
        if (slotFreed) {
            slotFreed = false;
            waiting.forEach((limit, jobs) -> {
                while (!jobs.isEmpty() && limit.usage().accruing < limit.value()) {
                    grant(requireNonNull(jobs.pollFirst()), clock.now());
                }
            });
            waiting.values().removeIf(Set::isEmpty);
        }
    }

    private @Nullable LimitCheck limit(LiveJob job) {
        return always ? null : job.entries.get(0).rules.accrual;
    }
}
