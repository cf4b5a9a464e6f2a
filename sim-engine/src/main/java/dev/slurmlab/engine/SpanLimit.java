package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.WorkloadEvent;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses a run that would go on for ages. Usage decays period by period, so even idle time has a price. */
final class SpanLimit {
    private static final int YEARS = 100;

    private final Controller controller;
    private final Clock clock;

    SpanLimit(Controller controller) {
        this.controller = controller;
        clock = controller.clock;
    }

    /** The last moment of any run that begins at a time. */
    static long after(long began) {
        return began + YEARS * Durations.YEAR;
    }

    /**
     * Checks a run that is about to move on to {@code time}, and would stop at {@code stop}. It is refused as soon as its
     * fate is plain: the next event is too late, or no job has done anything for a year and all that is awaited is too late.
     */
    void check(long time, long stop, @Nullable WorkloadEvent next) {
        long limit = after(clock.began);
        if (stop <= limit) {
            return;
        }
        if (next != null && clock.origin + next.time() > limit) {
            throw refusal(next.location(), "this event comes", "check its date");
        }
        boolean stalled = time - clock.lastActivity() > Durations.YEAR && next == null && clock.awaitsOnlyTooLate();
        if (time > limit || (stalled && controller.eligibility.nextReview() > limit)) {
            Location place = Stream.concat(controller.nodes.running().stream(), controller.jobs.all().stream())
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
                what + " more than " + YEARS + " years after the run began, which is the limit on simulated time",
                remedy + ", or end the run sooner with TimeStop");
    }
}
