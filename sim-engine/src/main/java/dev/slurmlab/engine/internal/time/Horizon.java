package dev.slurmlab.engine.internal.time;

import dev.slurmlab.api.Times;

/** Collects, during a pass or a cycle, the first moment at which time alone would change one of its answers. */
public final class Horizon {
    private long time = Times.NEVER;

    public void reset() {
        time = Times.NEVER;
    }

    public void answerExpires(long when) {
        time = Math.min(time, when);
    }

    public long time() {
        return time;
    }
}
