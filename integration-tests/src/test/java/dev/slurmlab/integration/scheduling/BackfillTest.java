package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.at;
import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static dev.slurmlab.integration.scheduling.Examples.withAccounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Backfill's map and its parameters. */
class BackfillTest {
    private static Scenario backfill(Scenario site, String parameters) {
        return site.set("SchedulerType=sched/backfill", "SchedulerParameters=" + parameters);
    }

    /** One node is free for 59 minutes. Job 2 needs all four, job 3 would delay it, and job 4 would not. */
    private static Scenario gap(Scenario site, String parameters) {
        return backfill(site, parameters)
                .job("0", "58:00", "-n12 -t 59")
                .job("0", "9:00", "-n16 -t 10")
                .job("0", "20:00", "-n4 -t 120")
                .job("0", "4:00", "-n4 -t 5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bf_interval=30                                   | 4 at 30
            bf_interval=100                                  | 4 at 100
            bf_interval=-1                                   | none
            bf_window=30                                     | 3 at 30
            bf_resolution=3600                               | none
            bf_max_job_test=2                                | none
            bf_max_job_test=3,bf_node_space_size=9           | 4 at 30
            bf_node_space_size=2                             | none
            bf_node_space_size=2,bf_job_part_count_reserve=1 | 4 at 30
            bf_max_job_user=2                                | none
            bf_max_job_user=3                                | 4 at 30
            bf_max_job_assoc=2                               | none
            bf_max_job_assoc=3,bf_max_job_user=2             | 4 at 30
            bf_max_job_part=2                                | none
            bf_max_job_user_part=2                           | none
            bf_min_age_reserve=600                           | 3 at 0
            bf_min_prio_reserve=4294901760                   | 3 at 0
            """)
    void theParametersDecideWhatFillsAGap(String parameters, String expected) {
        assertThat(filler(gap(nodes(4), parameters))).isEqualTo(expected);
    }

    @Test
    void aQosWithNoReserveHoldsNothing() {
        assertThat(filler(gap(withAccounts("modify qos where name=normal set Flags=NoReserve"), "bf_interval=30")))
                .isEqualTo("3 at 30");
    }

    private static String filler(Scenario gap) {
        Run run = run(gap);
        return run.records().stream()
                .filter(job -> job.id() > 1 && job.start() < run.origin() + 200)
                .map(job -> job.id() + " at " + (job.start() - run.origin()))
                .findAny()
                .orElse("none");
    }

    @ParameterizedTest
    @CsvSource({"22.05, 7200", "26.05, 7260"})
    void touchingAHoldConflicts(String release, long secondPlan) {
        // The cycle runs at 2:00, and the first job's limit is 3630 s later.
        Scenario scenario = backfill(nodes(4), "bf_interval=30")
                .set("SlurmVersion=" + release)
                .job("1:30", "61:00", "-n8 -t 61")
                .job("1:40", "60:00", "-n16 -t 60")
                .job("1:40", "60:00", "-n8 -t 60")
                .job("1:40", "59:00", "-n8 -t 59");

        assertThat(plannedIn(scenario, 2, 120)).isEqualTo(3630);
        assertThat(plannedIn(scenario, 3, 120)).isEqualTo(secondPlan);
        assertThat(starts(scenario)).endsWith(" 120");
    }

    @Test
    void aHoldTakesWholeNodes() {
        Scenario scenario = backfill(Scenario.of("""
                                SelectType=select/cons_tres
                                SelectTypeParameters=CR_Core
                                NodeName=n[1-2] CPUs=8
                                PartitionName=batch Nodes=ALL Default=YES
                                """), "bf_interval=30")
                .set("SlurmVersion=22.05")
                .job("0", "60:00", "-n6 -w n1 -t 60")
                .job("0", "120:00", "-n6 -w n2 -t 120")
                .job("0", "120:00", "-N1 -n4 -t 120")
                .job("0", "120:00", "-N1 -n2 -t 120")
                .job("0", "120:00", "-N1 -n2 -t 120");

        assertThat(run(scenario).job(4).nodeList()).isEqualTo("n2");
        assertThat(30 + plannedIn(scenario, 3, 30)).isEqualTo(3600);
        assertThat(30 + plannedIn(scenario, 5, 30)).isBetween(7200L, 7230L);
    }

    private static long plannedIn(Scenario scenario, long id, long second) {
        return at(
                scenario,
                second,
                state -> state.plan(Examples.job(state, id)).orElseThrow().start() - state.now());
    }

    @Test
    void bfMaxJobStartEndsTheCycle() {
        assertThat(starts(backfill(nodes(1), "sched_interval=-1,bf_max_job_start=2")
                        .job("0", "9:00", "-a 1-3")))
                .isEqualTo("60 30 30");
    }

    @ParameterizedTest
    @CsvSource({"bf_interval=30, 20", "bf_max_job_array_resv=3, 3"})
    void onlySomeTasksOfAnArrayHoldNodes(String parameter, int tasks) {
        Scenario array =
                backfill(nodes(1), parameter).job("0", "1:00", "-n4 -t 5").job("0", "0:01", "-n4 -t 5 -a 1-30");

        assertThat(firstCycle(array).tested()).isEqualTo(tasks);
    }

    @ParameterizedTest
    @CsvSource({"bf_interval=30, 3", "bf_running_job_reserve, 5"})
    void runningJobsEnterTheMapOnRequest(String parameter, int slices) {
        Scenario scenario = backfill(nodes(2), parameter)
                .job("0", "1:00", "--exclusive -t 5")
                .job("0", "1:00", "--exclusive -t 9")
                .job("0", "1:00", "-n8 -t 5");

        assertThat(firstCycle(scenario).tableSize()).isEqualTo(slices);
    }

    private static CycleStats firstCycle(Scenario scenario) {
        List<CycleStats> cycles = new ArrayList<>();
        scenario.simulation()
                .exhaustive(true)
                .listener(new RunListener() {
                    @Override
                    public void cycle(CycleStats cycle) {
                        cycles.add(cycle);
                    }
                })
                .run();
        return cycles.get(0);
    }

    @ParameterizedTest
    @CsvSource({"bf_interval=30, 0 0 540 540", "bf_one_resv_per_job, 0 0 540 30"})
    void aJobHoldsNodesInEachOfItsPartitions(String parameter, String expected) {
        assertThat(starts(backfill(nodes(4, "PartitionName=a Nodes=n[1-2]\nPartitionName=b Nodes=n[3-4]"), parameter)
                        .job("0", "9:00", "-p a -n4 -t 10")
                        .job("0", "9:00", "-p b -n4 -t 10")
                        .job("0", "9:00", "-p a,b -n8 -t 10")
                        .job("0", "9:00", "-p b -n4 -t 60")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"17.11, 540", "22.05, 180", "25.05, 540"})
    void timeMinIsStretchedExceptInSomeReleases(String release, long limit) {
        Scenario scenario = backfill(nodes(2), "bf_interval=30")
                .set("SelectType=select/linear", "SelectTypeParameters=CR_Memory", "SlurmVersion=" + release)
                .job("0", "9:00", "-N1 -t 10")
                .job("0", "9:00", "-N2 -t 10")
                .job("0", "1:00", "-N1 -t 60 --time-min=3");

        assertThat(run(scenario).job(3).timeLimit()).isEqualTo(limit);
    }
}
