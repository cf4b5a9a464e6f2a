package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that power down, and cloud nodes. */
class PowerSavingTest {
    private static Scenario sleepy(Scenario site) {
        return site.set("SuspendProgram=/bin/true", "ResumeProgram=/bin/true", "SuspendTime=100", "NodeBootTime=50");
    }

    @ParameterizedTest
    @CsvSource({"1:30, 90", "1:50, 230", "5:30, 380"})
    void aJobWaitsForItsNodeToPowerDownAndBoot(String submitted, String start) {
        assertThat(starts(sleepy(nodes(1)).job(submitted, "1:00", "-t 1"))).isEqualTo(start);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SuspendExcNodes=n2", "SuspendExcNodes=n[2-3]:1", "SuspendExcParts=awake"})
    void exemptNodesStayOnAndArePreferred(String exemption) {
        run(sleepy(nodes(3, "PartitionName=all Nodes=ALL Default=YES\nPartitionName=awake Nodes=n2"))
                        .set(exemption)
                        .job("5:30", "1:00", "-t 1"))
                .assertTimeline("1  5:30  6:30  n2  COMPLETED", 0);
    }

    @Test
    void theTimeLimitCountsFromTheBoot() {
        run(sleepy(Scenario.of("NodeName=c1 State=CLOUD\nPartitionName=cloud Nodes=ALL Default=YES\n"))
                        .job("0", "5:00", "-t 1"))
                .assertTimeline("1  0:50  2:00  c1  TIMEOUT", 0);
    }

    @Test
    void aNodeThatMissesResumeTimeoutGoesDown() {
        Scenario slow = sleepy(nodes(1)).set("ResumeTimeout=40").job("5:30", "1:00", "-t 1");

        run(slow).assertTimeline("""
                1  5:30  6:10  n1  NODE_FAIL
                1     -     -  -   PENDING
                """, 0);
        assertThat(Examples.warnings(slow)).anyMatch(warning -> warning.contains("longer than ResumeTimeout"));
    }
}
