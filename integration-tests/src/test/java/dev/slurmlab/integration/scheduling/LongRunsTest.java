package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;

/** Lines of singletons, and the limit on simulated time. */
class LongRunsTest {
    private static final String CENTURIES = 300 * 365 + "-0";

    @Test
    void singletonsRunInOrderOfIdWhateverLeavesTheLine() {
        Scenario scenario = nodes(4);
        for (int job = 0; job < 5; job++) {
            scenario = scenario.job("0", "1:00", "-t 5 -J s -d singleton");
        }
        Scenario changed = scenario.command("0:10", "scancel 2")
                .command("0:20", "scontrol hold 4")
                .command("10:00", "scancel 4");

        assertThat(starts(changed)).isEqualTo("0 -1 60 -1 600");
    }

    @Test
    void anEventPastTheLimitIsRefused() {
        assertRefused(nodes(1).job("0", "1:00", "-t 5").job(CENTURIES, "1:00", "-t 5"), "this event comes");
    }

    @Test
    void aJobThatRunsPastTheLimitIsRefused() {
        assertRefused(nodes(1).job("0", CENTURIES, "").job("0:01", "1:00", "-t 5"), "running or waiting");
    }

    @Test
    void aJobThatWaitsPastTheLimitIsRefused() {
        assertRefused(nodes(1).job("0", "1:00", "--begin=2999-01-01"), "running or waiting");
    }

    @Test
    void aJobThatIsStoppedInTimeIsNotRefused() {
        Scenario endless = nodes(1).job("0", CENTURIES, "");

        assertThat(endless.command("1000-0", "scancel 1").run().job(1).state()).isEqualTo(JobState.CANCELLED);
        assertThat(endless.set("TimeStop=2030-01-01").run().job(1).state()).isEqualTo(JobState.RUNNING);
    }

    private static void assertRefused(Scenario scenario, String cause) {
        assertThatThrownBy(() -> Simulation.of(scenario.site(), scenario.workload())
                        .warnings(Warnings.IGNORE)
                        .run())
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(cause, "100 years", "TimeStop");
    }
}
