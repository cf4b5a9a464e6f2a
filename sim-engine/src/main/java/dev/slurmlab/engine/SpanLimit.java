package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses a run that would go on for ages. */
record SpanLimit(
        Clock clock, Timers timers, Changes changes, JobTable jobTable, NodeTable nodeTable, Eligibility eligibility) {

    /**
     * Checks a run that is about to move on to {@code time}, and would stop at {@code stop}. It is refused as soon as its
     * fate is plain: the next event is too late, or no job has done anything for a year and all that is awaited is too late.
     */
    void check(long time, long stop, @Nullable WorkloadEvent next) {
        long limit = clock.lastMoment();
        if (stop <= limit) {
            return;
        }
        if (next != null && clock.origin + next.time() > limit) {
            throw refusal(next.location(), "this event comes", "check its date");
        }
        boolean stalled = time - changes.lastActivity() > Durations.YEAR && next == null && timers.awaitsOnlyTooLate();
        if (time > limit || (stalled && eligibility.nextReview() > limit)) {
            Location place = Stream.concat(nodeTable.running().stream(), jobTable.all().stream())
                    .map(job -> job.submission.location())
                    .findFirst()
                    .orElse(Location.NONE);
            throw refusal(
                    place,
                    "this job would still be running or waiting",
                    "check its run time, its begin time and the reservations");
        }
    }

    private static InputException refusal(Location place, String what, String remedy) {
        return new InputException(
                place,
                what + " more than " + Clock.MOST_YEARS
                        + " years after the run began, which is the limit on simulated time",
                remedy + ", or end the run sooner with TimeStop");
    }
}
