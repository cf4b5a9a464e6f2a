package dev.slurmlab.engine.internal.nodes;

/** SuspendRate or ResumeRate: so many nodes may change state at once, and then so many a minute. */
final class PowerRate {
    private final int perMinute;

    /** When the allowance will be whole again. */
    private double restoredAt;

    PowerRate(int perMinute) {
        this.perMinute = perMinute;
    }

    /** The first time from {@code now} at which a node may change. */
    long next(long now) {
        return perMinute == 0 ? now : Math.max(now, (long) Math.ceil(restoredAt + 60.0 / perMinute - 60 - 1e-3));
    }

    /** Gives one node its turn, and returns when that is. */
    long take(long now) {
        long turn = next(now);
        restoredAt = perMinute == 0 ? 0 : Math.max(restoredAt, (double) now) + 60.0 / perMinute;
        return turn;
    }
}
