package dev.slurmlab.engine.internal.builtin;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;

/** priority/basic: each job gets one less than the last, minus its nice value. */
public final class BasicPriority implements Plugin.Priority {
    private static final long TOP = 4_294_901_760L;

    @Override
    public String name() {
        return "priority/basic";
    }

    @Override
    public String description() {
        return "First come, first served";
    }

    @Override
    public PriorityPolicy create(PriorityContext context) {
        return new PriorityPolicy() {
            private long counter = TOP;

            @Override
            public long priority(QueueEntry entry) {
                // All the entries of a job share one number.
                if (entry.job().entries().get(0).equals(entry)) {
                    counter--;
                }
                return counter - entry.job().request().nice();
            }

            @Override
            public long refreshed(QueueEntry entry) {
                return entry.priority();
            }
        };
    }
}
