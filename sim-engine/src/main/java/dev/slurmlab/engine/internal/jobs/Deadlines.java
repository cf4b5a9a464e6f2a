package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;

/** How {@code --deadline} bounds a job. */
public final class Deadlines {
    private static final long MINUTE = 60;

    private Deadlines() {}

    /** The seconds that must be left before the deadline for the job to be worth starting. */
    public static long needs(LiveJob job) {
        long asked = job.request.timeMin() > 0 ? job.request.timeMin() : job.request.timeLimit();
        return asked == 0 || asked >= Durations.UNLIMITED ? MINUTE : Durations.roundUpToMinute(asked);
    }

    /** A limit, cut to the whole minutes that are left. */
    public static long cut(LiveJob job, long timeLimit, long now) {
        return job.deadline == Times.NEVER
                ? timeLimit
                : Math.min(timeLimit, Math.max(1, (job.deadline - now) / MINUTE) * MINUTE);
    }
}
