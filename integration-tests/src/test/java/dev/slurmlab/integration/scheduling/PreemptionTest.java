package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static dev.slurmlab.integration.scheduling.Examples.withAccounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.testkit.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who is preempted, and when. */
class PreemptionTest {
    private static Scenario tiers(int size, String low) {
        return nodes(size, """
                PreemptType=preempt/partition_prio
                PreemptMode=CANCEL
                PartitionName=high Nodes=ALL PriorityTier=3
                PartitionName=middle Nodes=ALL PriorityTier=2
                PartitionName=low Nodes=ALL Default=YES\s""" + low);
    }

    private static List<Long> victims(Scenario scenario) {
        return run(scenario).records().stream()
                .filter(job -> job.state() == JobState.PREEMPTED)
                .map(JobRecord::id)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "SchedulerParameters=sched_interval=60, 2",
        "SchedulerParameters=preempt_youngest_first, 3",
        "PreemptParameters=youngest_first, 3"
    })
    void theLowestTierAndSmallestJobGoesFirst(String setting, long victim) {
        assertThat(victims(tiers(4, "")
                        .set(setting)
                        .job("0", "10:00", "-n8")
                        .job("0:10", "10:00", "-n4")
                        .job("0:20", "10:00", "-n4 -p middle")
                        .job("1:30", "1:00", "-n4 -p high")))
                .containsExactly(victim);
    }

    @ParameterizedTest
    @CsvSource({"preempt_reorder_count=1", "preempt_strict_order", "preempt_reorder_count=0"})
    void aSecondSearchSparesVictimsThatWereNotNeeded(String parameter) {
        // The small job comes first in the order, but the large one makes enough room alone.
        assertThat(victims(tiers(3, "")
                        .set("SchedulerParameters=" + parameter)
                        .job("0", "10:00", "-n4")
                        .job("0", "10:00", "-n8")
                        .job("1:30", "1:00", "-n8 -p high")))
                .containsExactly(2L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PreemptMode=CANCEL  | --requeue    | 0 90
            PreemptMode=OFF     | --requeue    | 0 600
            PreemptMode=REQUEUE | --requeue    | 0 240 90
            PreemptMode=REQUEUE | --no-requeue | 0 90
            GraceTime=100       | --requeue    | 0 210
            """)
    void theVictimsPartitionSaysHow(String low, String option, String expected) {
        assertThat(starts(tiers(1, low).job("0", "10:00", "-n4 " + option).job("1:30", "1:00", "-n4 -p high")))
                .isEqualTo(expected);
    }

    @Test
    void nobodyIsPreemptedWhileThereIsRoom() {
        assertThat(victims(tiers(2, "").job("0", "10:00", "-n4").job("1:30", "1:00", "-n4 -p high")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Priority=1                 | 0 300
            PreemptExemptTime=00:02:00 | 0 120
            """)
    void aQosOverridesTheExemptTime(String victims, String expected) {
        assertThat(starts(withAccounts("modify qos where name=normal set " + victims + "\nadd qos high Preempt=normal")
                        .set("PreemptType=preempt/qos", "PreemptMode=CANCEL", "PreemptExemptTime=5")
                        .job("0", "10:00", "-n16")
                        .job("1:30", "1:00", "-n4 -q high")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"CANCEL | 0 600", "CANCEL,WITHIN | 0 90"})
    void withinLetsAQosPreemptItsOwnLowerJobs(String mode, String expected) {
        assertThat(starts(withAccounts("add qos unused")
                        .set("PreemptType=preempt/qos", "PreemptMode=" + mode)
                        .job("0", "10:00", "-n16 --nice=100")
                        .job("1:30", "1:00", "-n4")))
                .isEqualTo(expected);
    }
}
