package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** sched/backfill: plans the whole queue afresh in each cycle, and starts what delays no job ahead of it. */
public final class BackfillPlugin implements Plugin.Schedule {
    @Override
    public String name() {
        return "sched/backfill";
    }

    @Override
    public String description() {
        return "Starts jobs early where they delay no job of higher priority";
    }

    @Override
    public Set<String> options() {
        return Parameters.NAMES.stream()
                .map(name -> "SchedulerParameters." + name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @Override
    public Scheduler create(SchedulerContext context) {
        Parameters parameters = new Parameters(context.site());
        return parameters.interval < 0 ? () -> Times.NEVER : new Backfill(context, parameters);
    }
}
