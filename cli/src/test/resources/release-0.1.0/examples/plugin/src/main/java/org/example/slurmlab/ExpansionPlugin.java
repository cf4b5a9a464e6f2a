package org.example.slurmlab;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import java.util.Set;

/**
 * {@code PriorityType=priority/expansion}: the job with the largest (wait + limit) / limit goes first. Short jobs rise
 * quickly, and long ones rise too. No limit counts as less than {@code PriorityParameters=expansion_floor=MINUTES}.
 */
public final class ExpansionPlugin implements Plugin.Priority {
    private static final long SCALE = 10_000;

    @Override
    public String name() {
        return "priority/expansion";
    }

    @Override
    public String description() {
        return "Largest expansion factor first";
    }

    @Override
    public Set<String> options() {
        return Set.of("PriorityCalcPeriod", "PriorityParameters.expansion_floor");
    }

    @Override
    public PriorityPolicy create(PriorityContext context) {
        Settings settings = context.site().settings();
        long period = Math.max(60, settings.duration("PriorityCalcPeriod", 300));
        long floor = Math.max(1, settings.options("PriorityParameters").duration("expansion_floor", 600));
        return new PriorityPolicy() {
            @Override
            public long priority(QueueEntry entry) {
                long wait = context.now() - entry.job().submitTime();
                return SCALE + SCALE * wait / Math.max(floor, entry.timeLimit());
            }

            @Override
            public long refresh() {
                return context.now() + period;
            }
        };
    }
}
