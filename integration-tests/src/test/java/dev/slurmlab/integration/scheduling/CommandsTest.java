package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.fate;
import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.testkit.Scenario;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** scancel, and scontrol on jobs, partitions and nodes. */
class CommandsTest {
    private static final String PARTITIONS = """
            PartitionName=a Nodes=n1 Default=YES
            PartitionName=b Nodes=n2
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1                            | 1
            99 2                         | 2
            4_2                          | 4_2
            4_[1,3]                      | 4_1 4_3
            4                            | 4_[1-3]
            --user=bob                   | 2
            --name=first                 | 1
            --partition=b                | 2 3
            --state=RUNNING              | 1 2
            --state=PD --user=alice      | 3 4_[1-3]
            --user=bob 1 2               | 2
            """)
    void scancelPicksJobs(String words, String cancelled) {
        Scenario scenario = nodes(2, PARTITIONS)
                .job("0", "5:00", "-n4 -J first")
                .job("0", "5:00", "-n4 -p b --uid=bob")
                .job("0", "5:00", "-n4 -p a,b")
                .job("0", "5:00", "-n4 -a 1-3")
                .command("1:00", "scancel " + words);

        assertThat(run(scenario).records())
                .filteredOn(job -> job.state() == JobState.CANCELLED)
                .allMatch(job -> job.columns().equals(Map.of("State", "CANCELLED by 0")))
                .map(JobRecord::displayId)
                .containsExactlyInAnyOrder(cancelled.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hold 2                                     | 0 -1 300
            hold 99,2                                  | 0 -1 300
            update JobId=2 Priority=0                  | 0 -1 300
            update JobId=2 Priority=5                  | 0 600 300
            update JobId=2 Nice=100                    | 0 600 300
            update JobId=2 Partition=b                 | 0 90 300
            update JobId=2 StartTime=now+1000          | 0 1140 300
            update JobId=2 Dependency=afterany:3       | 0 600 300
            update JobId=2 Partition=nowhere           | 0 300 600
            update JobId=1 TimeLimit=2                 | 0 120 420
            update JobId=1 TimeLimit=-8                | 0 120 420
            suspend 1                                  | 0 90 390
            requeuehold 1                              | 0 -1 90 390
            update PartitionName=a State=DOWN          | 0 -1 -1
            update PartitionName=a State=DRAIN         | 0 300 600
            update PartitionName=a MaxTime=5           | 0 -1 -1
            update NodeName=n1 State=DRAIN Reason=disk | 0 -1 -1
            """)
    void scontrolChangesWhoStartsWhen(String words, String expected) {
        assertThat(starts(threeInTurn().command("1:30", "scontrol " + words))).isEqualTo(expected);
    }

    private static Scenario threeInTurn() {
        return nodes(2, PARTITIONS)
                .job("0", "5:00", "-n4 -t 10")
                .job("0", "5:00", "-n4 -t 10")
                .job("0", "5:00", "-n4 -t 10");
    }

    @ParameterizedTest
    @CsvSource({"hold, JobHeldAdmin", "uhold, JobHeldUser"})
    void aHoldShowsWhoseItIs(String verb, String reason) {
        assertThat(fate(threeInTurn().command("1:00", "scontrol " + verb + " 2"), 2, 70))
                .isEqualTo(reason);
    }

    @Test
    void aSuspendedJobsClockStops() {
        run(nodes(1).job("0", "5:00", "-t 5")
                        .command("1:00", "scontrol suspend 1")
                        .command("11:00", "scontrol resume 1"))
                .assertTimeline("1  0:00  15:00  n1  COMPLETED", 0);
    }

    @Test
    void aRequeuedJobMeetsThePartitionAsItNowIs() {
        Scenario scenario = nodes(2, PARTITIONS)
                .job("0", "5:00", "-t 10")
                .command("1:00", "scontrol update PartitionName=a State=DOWN")
                .command("2:00", "scontrol requeue 1");

        assertThat(run(scenario).job(1).reason()).isEqualTo("PartitionDown");
    }

    @Test
    void anArraysThrottleCanBeRaised() {
        assertThat(starts(nodes(1).job("0", "5:00", "-a 1-3%1")
                        .command("1:30", "scontrol update JobId=1 ArrayTaskThrottle=3")))
                .isEqualTo("90 0 90");
    }

    @Test
    void whatSlurmWouldRefuseGetsAWarning() {
        assertThat(Examples.warnings(
                        threeInTurn().command("1:00", "scontrol resume 1").command("1:00", "scancel 99")))
                .filteredOn(warning -> warning.startsWith("Slurm refuses"))
                .hasSize(2);
    }
}
