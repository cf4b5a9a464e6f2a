package dev.slurmlab.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.ClusterState;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The tests that a {@code PreemptType} plugin must pass. PreemptMode is REQUEUE unless your settings replace it. */
public abstract class PreemptContract extends PluginContract<Plugin.Preempt> {
    /** For a test class. */
    protected PreemptContract() {}

    /**
     * Under REQUEUE no two entries may preempt each other, an entry that may preempt says that it can, and no grace time is negative.
     */
    @Test
    public final void ordersJobsOneWay() {
        forAll(EnumSet.of(Feature.PREEMPTION), scenario -> {
            Watched watched = new Watched(plugin());
            scenario.use(watched).run(100, simulation -> watched.examine(simulation.state()));
        });
    }

    @Override
    final List<String> typeSettings() {
        return List.of("PreemptMode=REQUEUE");
    }

    private static final class Watched extends StandIn implements Plugin.Preempt {
        private final Plugin.Preempt plugin;
        private @Nullable PreemptPolicy created;

        Watched(Plugin.Preempt plugin) {
            super(plugin);
            this.plugin = plugin;
        }

        @Override
        public PreemptPolicy create(PluginContext context) {
            created = plugin.create(context);
            return created;
        }

        void examine(ClusterState state) {
            PreemptPolicy policy = requireNonNull(created);
            List<QueueEntry> entries =
                    state.jobs().stream().flatMap(job -> job.entries().stream()).toList();
            for (QueueEntry victim : entries) {
                assertThat(policy.graceTime(victim)).as("graceTime").isNotNegative();
                for (QueueEntry preemptor : entries) {
                    if (policy.mayPreempt(preemptor, victim)) {
                        String pair = "job " + preemptor.job().displayId() + " may preempt "
                                + victim.job().displayId();
                        assertThat(policy.mayPreempt(victim, preemptor))
                                .as(pair + ", and the reverse")
                                .isFalse();
                        // Jobs that can share no node never meet.
                        if (preemptor.possibleNodes().intersects(victim.possibleNodes())) {
                            assertThat(policy.canPreempt(preemptor))
                                    .as(pair + ": canPreempt")
                                    .isTrue();
                        }
                    }
                }
            }
        }
    }
}
