package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static dev.slurmlab.integration.scheduling.Examples.withAccounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the main scheduler runs, and how far it looks. */
class MainPassTest {
    private static final String TWO_PARTITIONS = """
            PartitionName=a Nodes=n[1-2] Default=YES
            PartitionName=b Nodes=n[3-4]
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            default_queue_depth=100                 | 0 0 0 0
            default_queue_depth=1                   | 0 0 60 60
            default_queue_depth=1,sched_interval=20 | 0 0 20 20
            partition_job_depth=3                   | 0 0 0 60
            sched_max_job_start=1                   | 0 60 120 180
            sched_interval=-1                       | -1 -1 -1 -1
            """)
    void aPassStopsWhereItsParametersSay(String parameters, String expected) {
        Scenario scenario = nodes(1).set("SchedulerParameters=" + parameters);
        for (int i = 0; i < 4; i++) {
            scenario = scenario.job("0", "10:00", "-t 20");
        }

        assertThat(starts(scenario)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"batch_sched_delay=3, 63", "batch_sched_delay=10, 70", "defer, 63", "defer_batch, 63"})
    void aSubmissionWaitsForBatchSchedDelayAfterTheLastPass(String parameter, String expected) {
        assertThat(starts(nodes(1).set("SchedulerParameters=" + parameter).job("1:01", "1:00", "-t 5")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"sched_interval=60, 0 61", "defer, 0 63"})
    void anEndTriggersAPassUnlessDeferred(String parameter, String expected) {
        assertThat(starts(nodes(1).set("SchedulerParameters=" + parameter)
                        .job("0", "1:01", "-n4")
                        .job("0", "1:00", "-n4")))
                .isEqualTo(expected);
    }

    @Test
    void aBeginTimeTriggersNothing() {
        assertThat(starts(nodes(1).job("0", "1:00", "--begin=now+70"))).isEqualTo("120");
    }

    @ParameterizedTest
    @CsvSource({"sched/backfill, 70", "sched/builtin, -1"})
    void aRunWithoutMainPassesStillEnds(String scheduler, String expected) {
        assertThat(starts(withAccounts("add qos unused")
                        .set(
                                "SchedulerType=" + scheduler,
                                "PriorityType=priority/multifactor",
                                "SchedulerParameters=sched_interval=-1")
                        .job("0", "1:00", "--begin=now+70")))
                .isEqualTo(expected);
    }

    @Test
    void aBlockedPartitionWithholdsItsNodesFromOthers() {
        assertThat(starts(nodes(4, TWO_PARTITIONS + "PartitionName=c Nodes=n2")
                        .job("0", "5:00", "-n4 -w n1")
                        .job("0", "5:00", "-n8")
                        .job("0", "1:00", "-p c")
                        .job("0", "1:00", "-p b")))
                .isEqualTo("0 300 600 0");
    }

    @Test
    void aJobThatNamesItsNodesWithholdsOnlyThose() {
        assertThat(starts(nodes(2).job("0", "5:00", "-n3 -w n1")
                        .job("0", "5:00", "-N1 -n4 -w n1")
                        .job("0", "1:00", "-n1")))
                .isEqualTo("0 300 0");
    }

    @ParameterizedTest
    @CsvSource({"sched_interval=60, 61", "defer_batch, 63", "defer, 63"})
    void srunStartsAtOnce(String parameter, String expected) {
        assertThat(starts(nodes(1).set("SchedulerParameters=" + parameter).events(srun(""))))
                .isEqualTo(expected);
    }

    @Test
    void srunYieldsToAHigherPriorityInAnyPartition() {
        Scenario backlog = nodes(4, TWO_PARTITIONS + "PartitionName=urgent Nodes=n4 PriorityTier=2")
                .job("0", "5:00", "-n8")
                .job("0", "5:00", "-n8");

        assertThat(starts(backlog.events(srun("-p b")))).isEqualTo("0 300 63");
        assertThat(starts(backlog.events(srun("-p urgent")))).isEqualTo("0 300 63");
    }

    @Test
    void srunDoesNotYieldToAJobThatALimitHolds() {
        assertThat(starts(withAccounts("modify user where name=alice set MaxTRES=cpu=1")
                        .job("0", "5:00", "-n2")
                        .events(srun(""))))
                .isEqualTo("-1 61");
    }

    private static String srun(String options) {
        return "-dt 61 -e srun | -jid 9 -sim-walltime 60 --uid=bob " + options;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CompleteWait=0    | sched_interval=60      | 0 130 130
            CompleteWait=100  | sched_interval=60      | 0 180 180
            CompleteWait=100  | reduce_completing_frag | 0 180 130
            """)
    void completeWaitHoldsSchedulersBackForItsSecondsAtMost(String wait, String parameter, String expected) {
        // Under this seed, the first job completes for many minutes.
        assertThat(starts(nodes(4, TWO_PARTITIONS)
                        .set(wait, "CompletionLatency=3000", "SchedulerParameters=" + parameter)
                        .job("0", "1:10", "-w n1")
                        .job("2:10", "1:00", "-w n2")
                        .job("2:10", "1:00", "-p b")))
                .isEqualTo(expected);
    }

    @Test
    void timeStopLeavesJobsAsTheyAreAndSaysWhatItCutOff() {
        Scenario cut = nodes(1).set("TimeStop=2025-03-03T00:05:00")
                .job("0", "10:00", "-n4")
                .job("0", "10:00", "-n4")
                .job("6:00", "1:00", "-n4");

        run(cut).assertTimeline("""
                1  0:00  -  n1  RUNNING
                2     -  -  -   PENDING
                """, 0);
        assertThat(Examples.warnings(cut)).anyMatch(warning -> warning.startsWith("TimeStop ended the run"));
    }
}
