package dev.slurmlab.engine.internal.accounts;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.JobPart;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides when pending jobs begin to gain age, under the limits on how many may do so at once. */
public final class Accrual {
    /** Slots that a job got at one time. An array needs one for each task, and its lowest task has the oldest. */
    private record Grant(long since, long slots) {}

    private final Clock clock;
    private final boolean always;
    private final boolean holdsErase;

    /** The jobs that wait for a slot under each limit, oldest first. */
    private final Map<LimitCheck, NavigableSet<LiveJob>> waiting = new LinkedHashMap<>();

    private final Map<LiveJob, Deque<Grant>> granted = new HashMap<>();
    /** How many slots a job has. */
    private final JobPart<Long> slotsOf;

    private boolean slotFreed;

    public Accrual(Site site, Clock clock, JobTable jobTable) {
        slotsOf = jobTable.newPart(0L);
        this.clock = clock;
        always = site.settings().options("PriorityFlags").has("ACCRUE_ALWAYS");
        holdsErase = site.enforces("limits");
    }

    /** A job is submitted, or submitted anew by a requeue. */
    public void submitted(LiveJob job) {
        job.accrueTime = always ? clock.now() : Times.UNKNOWN;
    }

    public void becameEligible(LiveJob job) {
        LimitCheck limit = limit(job);
        if (limit == null) {
            job.accrueTime = job.accrueTime == Times.UNKNOWN ? job.eligibleTime : job.accrueTime;
        } else if (!claim(job, limit, job.eligibleTime)) {
            waiting.computeIfAbsent(limit, key -> new TreeSet<>(Comparator.comparingLong(LiveJob::id)))
                    .add(job);
        }
    }

    /** Takes the free slots that a job needs, and says whether it has them all. */
    private boolean claim(LiveJob job, LimitCheck limit, long since) {
        long slots = Math.min(job.count() - slotsOf.of(job), limit.value() - limit.usage().accruing);
        if (slots > 0) {
            granted.computeIfAbsent(job, key -> new ArrayDeque<>(1)).add(new Grant(since, slots));
            count(job, slots);
            job.accrueTime = job.accrueTime == Times.UNKNOWN ? since : job.accrueTime;
        }
        return slotsOf.of(job) >= job.count();
    }

    private void count(LiveJob job, long slots) {
        slotsOf.set(job, slotsOf.of(job) + slots);
        job.entries.get(0).rules.counters.forEach(usage -> usage.accruing += slots);
        slotFreed |= slots < 0 && !waiting.isEmpty();
    }

    /** A job starts, ends or is about to get new entries. */
    public void stop(LiveJob job) {
        if (slotsOf.of(job) > 0) {
            granted.remove(job);
            count(job, -slotsOf.of(job));
        }
        Set<LiveJob> jobs = waiting.isEmpty() ? null : waiting.get(limit(job));
        if (jobs != null) {
            jobs.remove(job);
        }
    }

    public void held(LiveJob job) {
        stop(job);
        if (holdsErase && !always) {
            job.accrueTime = Times.UNKNOWN;
        }
    }

    /** A task has left an array, with its slot. The next one has the age of the next slot, if there is one. */
    public void taskLeft(LiveJob array) {
        if (slotsOf.of(array) > 0) {
            Deque<Grant> grants = requireNonNull(granted.get(array));
            Grant oldest = grants.remove();
            if (oldest.slots > 1) {
                grants.push(new Grant(oldest.since, oldest.slots - 1));
            } else {
                array.accrueTime = grants.isEmpty() ? Times.UNKNOWN : grants.element().since;
            }
            if (grants.isEmpty()) {
                granted.remove(array);
            }
            count(array, -1);
        }
    }

    /** Gives freed slots to the oldest jobs that wait for them. */
    public void fillSlots() {
        if (slotFreed) {
            slotFreed = false;
            waiting.forEach((limit, jobs) -> {
                while (!jobs.isEmpty() && claim(jobs.first(), limit, clock.now())) {
                    jobs.pollFirst();
                }
            });
            waiting.values().removeIf(Set::isEmpty);
        }
    }

    private @Nullable LimitCheck limit(LiveJob job) {
        return always ? null : job.entries.get(0).rules.accrual;
    }
}
