package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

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
        Set<String> options = new TreeSet<>(Set.of(PluginKind.ORDER.key()));
        Stream.concat(Parameters.NAMES.stream(), ControllerSpeed.NAMES.stream())
                .forEach(name -> options.add("SchedulerParameters." + name));
        return options;
    }

    @Override
    public Scheduler create(SchedulerContext context) {
        Parameters parameters = new Parameters(context.site());
        ControllerSpeed speed = new ControllerSpeed(context.site(), parameters, context.warnings());
        if (parameters.interval < 0 || speed.isStarved()) {
            return () -> Times.NEVER;
        }
        if (!context.site().isTextbook()) {
            return new Backfill(context, parameters, speed);
        }
        Cycle cycle = new Cycle(context, parameters, speed);
        return () -> {
            cycle.run(context.queue());
            return Times.NEVER;
        };
    }
}
