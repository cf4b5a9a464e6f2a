package dev.slurmlab.testkit;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.engine.Simulation;
import java.util.List;
import org.junit.jupiter.api.Nested;

/** The engine's own plugins, the reference selector and a small submit filter pass their contracts. */
class BuiltInContractsTest {
    private static <P extends Plugin> P builtIn(Class<P> type, String name) {
        return Simulation.findPlugins(List.of(), Warnings.IGNORE).stream()
                .filter(plugin -> plugin.name().equals(name))
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }

    @Nested
    class Reference extends SelectorContract {
        @Override
        protected Plugin.Select plugin() {
            return new ReferenceSelector();
        }
    }

    @Nested
    class Builtin extends SchedulerContract {
        @Override
        protected Plugin.Schedule plugin() {
            return builtIn(Plugin.Schedule.class, "sched/builtin");
        }

        @Override
        protected long seed() {
            return 2;
        }
    }

    @Nested
    class Basic extends PriorityContract {
        @Override
        protected Plugin.Priority plugin() {
            return builtIn(Plugin.Priority.class, "priority/basic");
        }

        @Override
        protected long seed() {
            return 3;
        }
    }

    @Nested
    class ByPartition extends PreemptContract {
        @Override
        protected Plugin.Preempt plugin() {
            return builtIn(Plugin.Preempt.class, "preempt/partition_prio");
        }
    }

    @Nested
    class ByQos extends PreemptContract {
        @Override
        protected Plugin.Preempt plugin() {
            return builtIn(Plugin.Preempt.class, "preempt/qos");
        }
    }

    @Nested
    class Filter extends SubmitFilterContract {
        @Override
        protected Plugin.JobSubmit plugin() {
            return Rogues.filter(request -> {
                if (request.tasks() == 7) {
                    throw new SubmitFilter.Refusal("seven tasks fit no node well");
                }
                return request.toBuilder().comment("seen").build();
            });
        }
    }
}
