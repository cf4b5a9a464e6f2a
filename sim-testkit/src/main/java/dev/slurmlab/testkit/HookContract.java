package dev.slurmlab.testkit;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.util.Collections;
import java.util.List;

/**
 * The tests that a node filter, node score, predictor, backfill order, site factor or listener must pass. Its scenarios
 * have a scheduler and a priority that ask all of those.
 */
public abstract class HookContract extends PluginContract<Plugin> {
    /** For a test class. */
    protected HookContract() {}

    @Override
    final Scenario equip(Scenario scenario, Plugin plugin) {
        return scenario.use(new Greedy()).use(new Adding()).use(plugin);
    }

    /** Starts whatever fits. */
    private static final class Greedy implements Plugin.Schedule {
        @Override
        public String name() {
            return "sched/hooks";
        }

        @Override
        public Scheduler create(SchedulerContext context) {
            return () -> {
                for (QueueEntry entry : context.backfillOrder(context.queue())) {
                    List<QueueEntry> parts = context.components(entry);
                    context.startTogether(parts, Collections.nCopies(parts.size(), context.upNodes()));
                }
                return Times.NEVER;
            };
        }
    }

    private static final class Adding implements Plugin.Priority {
        @Override
        public String name() {
            return "priority/hooks";
        }

        @Override
        public PriorityPolicy create(PriorityContext context) {
            return entry -> PriorityPolicy.MAX_PRIORITY / 2
                    + context.siteFactor().map(factor -> factor.points(entry)).orElse(0L);
        }
    }
}
