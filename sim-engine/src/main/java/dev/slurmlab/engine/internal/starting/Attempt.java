package dev.slurmlab.engine.internal.starting;

import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt to start a job ended.
 *
 * @param reason what squeue shows if a limit refused it
 * @param qos the QOS whose group limit that was, or empty
 * @param job the one that started; of an array, the task
 */
public record Attempt(
        Outcome outcome,
        String reason,
        String qos,
        @Nullable LiveJob job) {
    static final Attempt NO_LICENSES = new Attempt(Outcome.NO_LICENSES, "", "", null);
    public static final Attempt BUSY = new Attempt(Outcome.BUSY, "", "", null);
    static final Attempt PREEMPTING = new Attempt(Outcome.PREEMPTING, "", "", null);
    static final Attempt LEFT = new Attempt(Outcome.LEFT, "", "", null);

    public enum Outcome {
        STARTED,
        LIMITED,
        NO_LICENSES,
        BUSY,
        PREEMPTING,
        /** It would have started, but never ran in its history. */
        LEFT
    }

    static Attempt started(LiveJob job) {
        return new Attempt(Outcome.STARTED, "", "", job);
    }

    static Attempt limited(LimitCheck limit) {
        return new Attempt(Outcome.LIMITED, limit.reason(), limit.limit().isGroup() ? limit.qos() : "", null);
    }
}
