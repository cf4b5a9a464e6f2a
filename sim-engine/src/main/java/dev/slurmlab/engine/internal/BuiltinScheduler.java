package dev.slurmlab.engine.internal;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;

/** sched/builtin: the main pass alone. */
public final class BuiltinScheduler implements Plugin.Schedule {
    @Override
    public String name() {
        return "sched/builtin";
    }

    @Override
    public String description() {
        return "Strict priority order: the main scheduling pass alone";
    }

    @Override
    public Scheduler create(SchedulerContext context) {
        return () -> Times.NEVER;
    }
}
