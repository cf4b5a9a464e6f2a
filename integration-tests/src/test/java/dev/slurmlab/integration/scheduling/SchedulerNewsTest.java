package dev.slurmlab.integration.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.testkit.Scenario;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a scheduler plugin and a paused run are told. */
class SchedulerNewsTest {
    @Test
    void aSchedulerHearsEachJobsLifeInOrder() {
        List<String> heard = new ArrayList<>();
        Plugin listening = new Plugin.Schedule() {
            @Override
            public String name() {
                return "sched/listening";
            }

            @Override
            public Scheduler create(SchedulerContext context) {
                return new Scheduler() {
                    @Override
                    public long cycle() {
                        return Times.NEVER;
                    }

                    @Override
                    public void heard(StateChange change, Job job) {
                        if (job != null && change != StateChange.ELIGIBILITY) {
                            heard.add(job.id() + " " + change);
                        }
                    }
                };
            }
        };

        Examples.nodes(1)
                .use(listening)
                .job("0", "1:00", "-n4")
                .job("0:10", "1:00", "-n4")
                .simulation()
                .run();

        assertThat(heard)
                .containsExactly(
                        "1 SUBMITTED",
                        "1 STARTED",
                        "2 SUBMITTED",
                        "1 ENDED",
                        "1 NODES",
                        "2 STARTED",
                        "2 ENDED",
                        "2 NODES");
    }

    @Test
    void diagnosticsGiveEstimatesAndLeaveTheShortcutsOn() {
        Scenario scenario = Examples.nodes(1)
                .set("SchedulerType=sched/backfill")
                .job("0", "50:00", "-n4 -t60")
                .job("0:10", "1:00", "-n4 -t5");
        List<Boolean> exhaustive = new ArrayList<>();
        Plugin watching = new Plugin.JobSubmit() {
            @Override
            public String name() {
                return "job_submit/watching";
            }

            @Override
            public SubmitFilter create(PluginContext context) {
                return request -> {
                    exhaustive.add(context.exhaustive());
                    return request;
                };
            }
        };

        try (Simulation simulation = scenario.use(watching).simulation().build()) {
            simulation.setDiagnostics(true);
            simulation.runUntil(simulation.origin() + 120);

            ClusterState state = simulation.state();
            assertThat(state.plan(state.jobs().get(1)).orElseThrow().start())
                    .isEqualTo(state.jobs().get(0).expectedEnd());
        }
        assertThat(exhaustive).containsExactly(false, false);
    }
}
