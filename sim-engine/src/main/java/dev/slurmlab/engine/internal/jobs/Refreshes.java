package dev.slurmlab.engine.internal.jobs;

import java.util.function.ToLongFunction;

/** The refreshes of priorities, for entries that catch up with them only when they are read. */
public final class Refreshes {
    final ToLongFunction<Entry> latestPriority;
    int count;

    public Refreshes(ToLongFunction<Entry> latestPriority) {
        this.latestPriority = latestPriority;
    }

    public void next() {
        count++;
    }
}
