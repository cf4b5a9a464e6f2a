package org.example.slurmlab;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.util.Set;

/** {@code SchedulerType=sched/easy}. {@code SchedulerParameters=easy_depth=N} has it look at the first N jobs only. */
public final class EasyPlugin implements Plugin.Schedule {
    @Override
    public String name() {
        return "sched/easy";
    }

    @Override
    public String description() {
        return "EASY backfilling: any job may start that does not delay the first";
    }

    @Override
    public Set<String> options() {
        return Set.of("SchedulerParameters.easy_depth", "BackfillOrderPlugin");
    }

    @Override
    public boolean decidesEveryStart() {
        return true;
    }

    @Override
    public Set<String> promises() {
        return Set.of("top_job_is_not_delayed");
    }

    @Override
    public Scheduler create(SchedulerContext context) {
        Settings options = context.site().settings().options("SchedulerParameters");
        return new Easy(context, options.count("easy_depth", Integer.MAX_VALUE));
    }
}
