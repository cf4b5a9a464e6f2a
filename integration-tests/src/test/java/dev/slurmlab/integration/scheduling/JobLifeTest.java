package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.fate;
import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.JobState;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures, requeues, dependencies and arrays. */
class JobLifeTest {
    @ParameterizedTest
    @CsvSource({"-sim-walltime 10 -sim-exit 1, -1", "-sim-walltime 10 -N 1 -c 99, 120"})
    void ofTwoJobsWithOneNumberTheLaterCountsUnlessItWasRefused(String later, long start) {
        Run run = run(nodes(2).job("0", "1:00", "")
                .events("-dt 1 -e submit_batch_job | -jid 1 --uid=alice " + later + " job.sh\n")
                .events("-dt 120 -e submit_batch_job | -jid 9 --uid=alice -sim-walltime 10 -d afterok:1 job.sh\n"));
        assertThat(run.job(9).started() ? run.job(9).start() - run.origin() : -1)
                .isEqualTo(start);
    }

    @Test
    void aFailureDecidesItsDependents() {
        Run run = run(nodes(1).job("0", "1:00", "-sim-exit 3")
                .job("0", "1:00", "-d afterok:1")
                .job("0", "1:00", "-d afternotok:1")
                .job("0", "1:00", "-d afterok:1 --kill-on-invalid-dep=yes")
                .job("0", "1:00", "-d afterok:1?afterany:3")
                .job("0", "1:00", "-d after:1+2 -sim-state OUT_OF_MEMORY"));

        run.assertTimeline("""
                1  0:00  1:00  n1  FAILED
                2     -     -  -   PENDING
                3  1:00  2:00  n1  COMPLETED
                4     -  1:00  -   CANCELLED
                5  2:00  3:00  n1  COMPLETED
                6  2:00  3:00  n1  OUT_OF_MEMORY
                """, 0);
        assertThat(run.job(1).exitCode()).isEqualTo(3);
        assertThat(run.job(2).reason()).isEqualTo("DependencyNeverSatisfied");
        assertThat(run.job(4).columns()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            after:1        | 120
            after:1_2      | 119
            after:1_1+3    | 180
            afterany:1     | 179
            afterany:1_*   | 179
            afterok:1_1    | 60
            afterok:1_2    | -1
            afterok:1      | -1
            afternotok:1   | 179
            afternotok:1_1 | -1
            """)
    void aDependencyNamesAnArrayOrOneTask(String dependency, long start) {
        // The tasks run one after another, and the second is cancelled at 119 s.
        Run run = run(nodes(2).job("0", "1:00", "-n4 -w n1 -a 1-3")
                .job("0", "1:00", "-w n2 -d " + dependency)
                .command("1:59", "scancel 1_2"));

        assertThat(run.job(2).started() ? run.job(2).start() - run.origin() : -1)
                .isEqualTo(start);
    }

    @Test
    void aftercorrPairsTasks() {
        run(nodes(2).job("0", "1:00", "-n4 -w n1 -a 1-2")
                        .events("-dt 0 -e sbatch | -jid 5 -sim-walltime 30 -w n2 -a 1-2 -d aftercorr:1"))
                .assertTimeline("""
                        1_2  1:00  2:00  n1  COMPLETED
                        5_2  2:00  2:30  n2  COMPLETED
                        5_1  1:00  1:30  n2  COMPLETED
                        1_1  0:00  1:00  n1  COMPLETED
                        """, 0);
    }

    @Test
    void singletonsOfOneUserTakeTurns() {
        assertThat(starts(nodes(1).job("0", "1:00", "-J a")
                        .job("0", "1:00", "-J a -d singleton")
                        .job("0", "1:00", "-J a -d singleton")
                        .job("0", "1:00", "-J a -d singleton --uid=bob")))
                .isEqualTo("0 60 120 0");
    }

    @ParameterizedTest
    @CsvSource({"22.05, None", "23.02, REJECTED job 99 is unknown"})
    void anUnknownTargetIsRefusedByNewerReleases(String release, String expected) {
        assertThat(fate(nodes(1).set("SlurmVersion=" + release).job("0", "1:00", "-d afterok:99"), 1, 5))
                .startsWith(expected);
    }

    @Test
    void theUnstartedTasksOfAMillionAreOneJob() {
        Scenario array = nodes(1).set("MaxArraySize=1000001", "MaxJobCount=2000000", "SchedulerType=sched/backfill")
                .job("0", "1:00", "-t 2 -a 1-1000000%2")
                .command("1:30", "scancel 1");

        run(array).assertTimeline("""
                1_[5-1000000%2]     -  1:30  -   CANCELLED
                1_1              0:00  1:00  n1  COMPLETED
                1_2              0:00  1:00  n1  COMPLETED
                1_3              1:00  1:30  n1  CANCELLED
                1_4              1:00  1:30  n1  CANCELLED
                """, 0);
        assertThat(fate(array, 1, 30)).isEqualTo("JobArrayTaskLimit");
    }

    @ParameterizedTest
    @CsvSource({"0, 1:30, TIMEOUT", "2, 3:30, TIMEOUT", "UNLIMITED, 10:10, COMPLETED"})
    void anOverdueJobEndsAtTheNextCheck(String overTime, String end, String state) {
        run(nodes(1).set("OverTimeLimit=" + overTime).job("0:10", "10:00", "-t 1"))
                .assertTimeline("1 0:10 " + end + " n1 " + state, 0);
    }

    @Test
    void anExitCodeRequeuesAJobButNotForEver() {
        Scenario scenario = nodes(1).set("RequeueExit=1-3,9")
                .job("0", "0:50", "-sim-exit 2")
                .job("0", "0:50", "-sim-exit 4");

        assertThat(starts(scenario)).isEqualTo("0 180 360 540 720 900 0");
        assertThat(run(scenario).job(1).state()).isEqualTo(JobState.FAILED);
        assertThat(Examples.warnings(scenario)).anyMatch(warning -> warning.contains("for ever"));
    }

    @Test
    void anExitCodeRequeuesAJobInAHeldState() {
        run(nodes(1).set("RequeueExitHold=2").job("0", "1:00", "-sim-exit 2").command("10:30", "scontrol release 1"))
                .assertTimeline("""
                        1   0:00   1:00  n1  REQUEUED
                        1  10:30  11:30  n1  REQUEUED
                        1      -      -  -   PENDING
                        """, 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --requeue    | n2 | NODE_FAIL COMPLETED
            --no-requeue | n2 | NODE_FAIL
            --no-kill    | n2 | RESIZING COMPLETED
            --no-kill    | n1 | RESIZING FAILED
            """)
    void aNodeThatGoesDownEndsItsJobs(String option, String node, String states) {
        Run run = run(nodes(3).job("0", "5:00", "-N2 " + option)
                .command("1:00", "scontrol update NodeName=" + node + " State=DOWN Reason=broken"));

        assertThat(run.records().stream().map(job -> job.state().name()).collect(Collectors.joining(" ")))
                .isEqualTo(states);
    }

    @ParameterizedTest
    @CsvSource({"22.05, 0 330 30 390", "24.05, 0 630 30 330"})
    void aRequeuedJobKeepsItsPlaceInOlderReleases(String release, String expected) {
        assertThat(starts(nodes(1).set("SlurmVersion=" + release)
                        .job("0", "1:00", "-n4")
                        .job("0", "5:00", "-n4")
                        .job("0", "5:00", "-n4")
                        .command("0:30", "scontrol requeue 1")))
                .isEqualTo(expected);
    }
}
