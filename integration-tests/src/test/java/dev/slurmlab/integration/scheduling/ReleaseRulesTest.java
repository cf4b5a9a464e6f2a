package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.at;
import static dev.slurmlab.integration.scheduling.Examples.fate;
import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static dev.slurmlab.integration.scheduling.Examples.warnings;
import static dev.slurmlab.integration.scheduling.Examples.withAccounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules that differ between releases and that no recording shows, or shows for only one. */
class ReleaseRulesTest {
    @ParameterizedTest
    @CsvSource({"--nodes=1-4:3, n1", "'--nodes=1,2,4', n[1-2]", "'--nodes=2,3 --use-min-nodes', n[1-2]"})
    void aListOfSizesGetsOneOfThem(String size, String nodes) {
        assertThat(run(nodes(3).set("SlurmVersion=23.02").job("0", "1:00", size))
                        .records())
                .singleElement()
                .extracting(JobRecord::nodeList)
                .isEqualTo(nodes);
    }

    @Test
    void testOnlySubmitsNothing() {
        assertThat(run(nodes(1).job("0", "1:00:00", "-n4 --test-only").job("0:10", "1:00", "-n4"))
                        .records())
                .singleElement()
                .extracting(JobRecord::waitSeconds)
                .isEqualTo(0L);
    }

    @ParameterizedTest
    @CsvSource({
        "22.05, defer_batch, false",
        "23.02, defer_batch, true",
        "23.02, 'defer,defer_batch', true",
        "23.02, defer, false"
    })
    void deferBatchSparesSrunFrom2302(String release, String options, boolean atOnce) {
        Scenario scenario = nodes(1).set(
                        "SlurmVersion=" + release, "SchedulerParameters=batch_sched_delay=20," + options)
                .job("0", "9:00", "-n1")
                .events("-dt 5 -e srun | --uid=alice -n1 -sim-walltime 10 hostname");
        assertThat(starts(scenario)).isEqualTo(atOnce ? "0 5" : "0 20");
    }

    @ParameterizedTest
    @CsvSource({"24.05, 0 540 20", "24.11, 0 540 5"})
    void from2411SrunIgnoresJobsThatShareNoNodeWithIt(String release, String starts) {
        Scenario scenario = nodes(2, "PartitionName=one Nodes=n1 Default=YES\nPartitionName=two Nodes=n2")
                .set("SlurmVersion=" + release, "SchedulerParameters=batch_sched_delay=20")
                .job("0", "9:00", "-n4")
                .job("0", "1:00", "-n4")
                .events("-dt 5 -e srun | --uid=alice -p two -n1 -sim-walltime 10 hostname");
        assertThat(starts(scenario)).isEqualTo(starts);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "22.05 | WEEKLY | DAILY,WEEKLY",
                "23.02 | DAILY | refused",
                "23.11 | DAILY | DAILY",
                "23.11 | WEEKLY | refused",
                "23.11 | -DAILY,+WEEKLY | WEEKLY",
                "23.11 | -DAILY | ''"
            })
    void anUpdateAddsToARecurrence(String release, String flags, String outcome) {
        Scenario scenario = nodes(2).set("SlurmVersion=" + release)
                .command(
                        "0",
                        "scontrol create reservation ReservationName=r Users=bob Nodes=n1 StartTime=now+3600 Duration=10 Flags=DAILY")
                .command("0:10", "scontrol update ReservationName=r Flags=" + flags)
                .job("0", "1:00", "-n1");
        String after =
                at(scenario, 20, state -> state.reservations().get(0).options().text("Flags", ""));
        assertThat(
                        warnings(scenario).stream().anyMatch(warning -> warning.contains("Slurm refuses"))
                                ? "refused"
                                : after)
                .isEqualTo(outcome);
    }

    @Test
    void theLatenciesAreExact() {
        assertThat(starts(nodes(1).set("LaunchLatency=60", "CompletionLatency=20")
                        .job("0", "1:40", "-n4")
                        .job("0", "1:00", "-n4")))
                .isEqualTo("0 180");
    }

    @Test
    void backfillLeavesTheReasonOfALimitOnAJobThatThePassSkips() {
        Scenario scenario = withAccounts("modify user alice set MaxJobs=1")
                .set("SchedulerType=sched/backfill")
                .job("0", "20:00", "--uid=alice -n4 -t30")
                .job("0", "1:00", "--uid=bob -n16 -t5")
                .job("0", "1:00", "--uid=alice -n4 -t5");
        assertThat(fate(scenario, 3, 100)).isEqualTo("AssocMaxJobsLimit");
    }

    @Test
    void allowZeroLicLetsAJobWaitForMoreLicencesThanThereAre() {
        Scenario scenario = nodes(1).set("Licenses=solver:1").job("0", "1:00", "-L solver:2");
        assertThat(fate(scenario, 1, 10)).startsWith("REJECTED");
        assertThat(fate(scenario.set("SchedulerParameters=allow_zero_lic"), 1, 10))
                .isEqualTo("Licenses");
    }
}
