package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.at;
import static dev.slurmlab.integration.scheduling.Examples.fate;
import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static dev.slurmlab.integration.scheduling.Examples.withAccounts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.testkit.Scenario;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limits of associations and QOS. */
class LimitsTest {
    private static final String QOS = "modify qos where name=normal set ";
    private static final String USER = "modify user where name=alice set ";
    private static final String ACCOUNT = "modify account where name=lab set ";
    private static final String MULTIFACTOR = "PriorityType=priority/multifactor";

    /** Each has 4 CPUs and 1000 MB on one node for 10 minutes. */
    private static Scenario twoJobs(Scenario site) {
        return site.set("SelectTypeParameters=CR_Core_Memory")
                .job("0", "9:00", "-N1 -n4 --mem=1000 -t 10")
                .job("0:10", "9:00", "-N1 -n4 --mem=1000 -t 10");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GrpJobs=1              | QOSGrpJobsLimit                | AssocGrpJobsLimit
            GrpJobs=2              | None                           | None
            GrpJobs=0              | QOSGrpJobsLimit                | AssocGrpJobsLimit
            MaxJobs=1              | QOSMaxJobsPerUserLimit         | AssocMaxJobsLimit
            MaxWall=9              | QOSMaxWallDurationPerJobLimit  | AssocMaxWallDurationPerJobLimit
            MaxWall=10             | None                           | None
            GrpWall=0              | QOSGrpWallLimit                | AssocGrpWallLimit
            GrpTRES=cpu=7          | QOSGrpCpuLimit                 | AssocGrpCpuLimit
            GrpTRES=cpu=8          | None                           | None
            GrpTRES=mem=1999       | QOSGrpMemLimit                 | AssocGrpMemLimit
            GrpTRES=node=1         | QOSGrpNodeLimit                | AssocGrpNodeLimit
            GrpTRES=billing=7      | QOSGrpBilling                  | AssocGrpBilling
            GrpTRES=mem=1,cpu=1    | QOSGrpCpuLimit                 | AssocGrpCpuLimit
            GrpTRESMins=cpu=0      | QOSGrpCPUMinutesLimit          | AssocGrpCPUMinutesLimit
            GrpTRESRunMins=cpu=79  | QOSGrpCPURunMinutesLimit       | AssocGrpCPURunMinutesLimit
            GrpTRESRunMins=cpu=80  | None                           | None
            MaxTRESMins=cpu=39     | QOSMaxCpuMinutesPerJobLimit    | AssocMaxCpuMinutesPerJobLimit
            MaxTRES=cpu=3          | QOSMaxCpuPerJobLimit           | AssocMaxCpuPerJobLimit
            MaxTRES=mem=999        | QOSMaxMemoryPerJob             | AssocMaxMemPerJob
            MaxTRESPerNode=cpu=3   | QOSMaxCpuPerNode               | AssocMaxCpuPerNode
            GrpSubmitJobs=1        | REJECTED QOSGrpSubmitJobsLimit | REJECTED AssocGrpSubmitJobsLimit
            MaxSubmitJobs=1        | REJECTED QOSMaxSubmitJobPerUserLimit | REJECTED AssocMaxSubmitJobLimit
            """)
    void eachLimitGivesItsReason(String limit, String onQos, String onAssociation) {
        assertThat(fate(twoJobs(withAccounts(QOS + limit)), 2, 15)).isEqualTo(onQos);
        assertThat(fate(twoJobs(withAccounts(ACCOUNT + limit)), 2, 15)).isEqualTo(onAssociation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaxJobsPerAccount=1                | MaxJobsPerAccount
            MaxSubmitJobsPerAccount=1          | REJECTED MaxSubmitJobsPerAccount
            MaxTRESPerUser=cpu=7               | QOSMaxCpuPerUserLimit
            MaxTRESPerUser=mem=1999            | QOSMaxMemoryPerUser
            MaxTRESPerUser=node=1              | QOSMaxNodePerUserLimit
            MaxTRESPerAccount=cpu=7            | MaxCpuPerAccount
            MinTRES=cpu=5                      | QOSMinCpuNotSatisfied
            MaxTRESRunMinsPerUser=cpu=79       | None
            MaxWall=9 Flags=DenyOnLimit        | REJECTED QOSMaxWallDurationPerJobLimit
            GrpTRES=cpu=3 Flags=DenyOnLimit    | REJECTED QOSGrpCpuLimit
            GrpTRES=cpu=7 Flags=DenyOnLimit    | QOSGrpCpuLimit
            MaxWall=15 UsageFactor=2           | None
            MaxWall=15 UsageFactor=2 Flags=UsageFactorSafe | QOSMaxWallDurationPerJobLimit
            GrpTRESRunMins=cpu=40 UsageFactor=0 | None
            GrpTRES=cpu=49 Flags=Relative      | QOSGrpCpuLimit
            GrpTRES=cpu=50 Flags=Relative      | None
            Flags=RequiresReservation          | REJECTED the QOS needs a reservation
            """)
    void aQosHasFurtherLimitsAndFlags(String settings, String expected) {
        assertThat(fate(twoJobs(withAccounts(QOS + settings)), 2, 15)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # partition QOS     | job QOS                         | user          | account             | second job
            MaxJobs=2           | MaxJobs=1                       | MaxJobs=1     |                     | None
            MaxJobs=2           | MaxJobs=1 Flags=OverPartQOS     |               |                     | QOSMaxJobsPerUserLimit
            MaxJobs=2           | GrpJobs=1                       |               |                     | QOSGrpJobsLimit
            MaxJobsPerAccount=2 |                                 | MaxJobs=1     |                     | None
                                | GrpTRES=cpu=8                   |               | GrpTRES=cpu=4       | None
                                | GrpTRES=node=8                  |               | GrpTRES=cpu=4       | AssocGrpCpuLimit
                                | MaxTRESPerUser=cpu=8            | MaxTRES=cpu=3 |                     | AssocMaxCpuPerJobLimit
                                |                                 | MaxJobs=2     | MaxJobs=1           | None
                                |                                 | GrpJobs=2     | GrpJobs=1           | AssocGrpJobsLimit
                                |                                 |               | GrpJobs=1 MaxJobs=1 | AssocMaxJobsLimit
                                | GrpTRES=cpu=4                   | MaxJobs=1     |                     | AssocMaxJobsLimit
                                | LimitFactor=2                   |               | GrpTRES=cpu=4       | None
            Flags=DenyOnLimit   |                                 | MaxWall=9     |                     | REJECTED AssocMaxWallDurationPerJobLimit
            """)
    void theFirstLevelThatDefinesALimitWins(
            String partition, String qos, String user, String account, String expected) {
        String script = "add qos part\n" + line("modify qos where name=part set ", partition) + line(QOS, qos)
                + line(USER, user) + line(ACCOUNT, account);

        assertThat(fate(twoJobs(nodes(4, "PartitionName=batch Nodes=ALL Default=YES QOS=part", script)), 2, 15))
                .isEqualTo(expected);
    }

    private static String line(String command, String settings) {
        return settings == null ? "" : command + settings + "\n";
    }

    @ParameterizedTest
    @CsvSource({"MaxJobs=1, 0 0", "GrpJobs=1, 0 300"})
    void anAccountsMaximumIsForEachUserAndItsGroupLimitForAll(String limit, String expected) {
        assertThat(starts(
                        withAccounts(ACCOUNT + limit).job("0", "5:00", "-t 10").job("0", "5:00", "-t 10 --uid=bob")))
                .isEqualTo(expected);
    }

    @Test
    void limitsCountWhatIsAllocatedAndEachNodeOnce() {
        assertThat(fate(withAccounts(QOS + "MaxTRES=cpu=3").job("0", "1:00", "--exclusive"), 1, 5))
                .isEqualTo("QOSMaxCpuPerJobLimit");
        assertThat(starts(withAccounts(QOS + "GrpTRES=node=1")
                        .job("0", "1:00", "-w n1")
                        .job("0", "1:00", "-w n1")))
                .isEqualTo("0 0");
        assertThat(run(withAccounts(QOS + "MaxTRES=node=2").job("0", "1:00", "-N 1-4"))
                        .job(1)
                        .nodeList())
                .isEqualTo("n[1-2]");
    }

    @Test
    void noLimitAppliesUnlessEnforced() {
        assertThat(fate(twoJobs(withAccounts(QOS + "GrpJobs=1").set("AccountingStorageEnforce=qos")), 2, 15))
                .isEqualTo("None");
    }

    @Test
    void anArrayThatPassesASubmitLimitIsRejectedWhole() {
        assertThat(fate(withAccounts(USER + "MaxSubmitJobs=3").job("0", "1:00", "-a 1-4"), 1, 0))
                .isEqualTo("REJECTED AssocMaxSubmitJobLimit");
    }

    @ParameterizedTest
    @CsvSource({"MaxWall=30, 1800", "MaxWall=30 GrpWall=20, 1200", "MaxTRESMins=cpu=20 Flags=DenyOnLimit, 600"})
    void aJobWithoutATimeLimitGetsWhatTheLimitsAllow(String limits, long seconds) {
        assertThat(run(withAccounts(QOS + limits).job("0", "1:00", "-n2"))
                        .job(1)
                        .timeLimit())
                .isEqualTo(seconds);
    }

    @Test
    void aSpentBudgetKillsUnlessSafeKeptTheJobFromStarting() {
        Scenario budget = withAccounts(ACCOUNT + "GrpTRESMins=cpu=30")
                .set(MULTIFACTOR, "PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=MONTHLY")
                .job("0", "60:00", "-n4 -t 60");

        run(budget).assertTimeline("1  0:00  10:00  n1  TIMEOUT", 0);
        assertThat(fate(budget.set("AccountingStorageEnforce=safe"), 1, 60)).isEqualTo("AssocGrpCPUMinutesLimit");
    }

    @ParameterizedTest
    @CsvSource({"limits, 15:00", "safe, 40:00"})
    void aJobInOverTimeIsKilledAtItsOwnTresMinutes(String enforce, String end) {
        run(withAccounts(USER + "MaxTRESMins=cpu=60")
                        .set("OverTimeLimit=30", "AccountingStorageEnforce=" + enforce)
                        .job("0", "60:00", "-n4 -t 10"))
                .assertTimeline("1 0:00 " + end + " n1 TIMEOUT", 0);
    }

    @ParameterizedTest
    @CsvSource({"23.11, None", "24.05, MaxCpuRunMinsPerUser"})
    void runningMinutesPerUserAreLimitedByNewerReleases(String release, String expected) {
        Scenario site = withAccounts(QOS + "MaxTRESRunMinsPerUser=cpu=79").set("SlurmVersion=" + release);

        assertThat(fate(twoJobs(site), 2, 15)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1, None", "2000, QOSUsageThreshold"})
    void aUsageThresholdIsComparedWithTheWeightedFairShare(int threshold, String expected) {
        Scenario site = withAccounts(QOS + "Flags=EnforceUsageThreshold UsageThreshold=" + threshold)
                .set(MULTIFACTOR, "PriorityWeightFairshare=1000");

        assertThat(fate(twoJobs(site), 2, 15)).isEqualTo(expected);
    }

    @Test
    void budgetsAreNeverSpentUnderBasicPriority() {
        assertThat(starts(withAccounts(ACCOUNT + "GrpTRESMins=cpu=1 GrpWall=1")
                        .job("0", "10:00", "-t 20")
                        .job("15:30", "10:00", "-t 20")))
                .isEqualTo("0 930");
    }

    @Test
    void aBudgetRefillsAtItsReset() {
        assertThat(starts(withAccounts(ACCOUNT + "GrpWall=3")
                        .set(MULTIFACTOR, "PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=DAILY")
                        .job("0", "4:00", "-t 5")
                        .job("15:30", "1:00", "-t 2")))
                .isEqualTo("0 86400");
    }

    @ParameterizedTest
    @CsvSource({"priority/multifactor, 0 600", "priority/basic, 0 1140"})
    void committedMinutesShrinkAtPriorityTicks(String plugin, String expected) {
        assertThat(starts(withAccounts(ACCOUNT + "GrpTRESRunMins=cpu=30")
                        .set("PriorityType=" + plugin)
                        .job("0", "19:00", "-t 20")
                        .job("0", "1:00", "-t 20")))
                .isEqualTo(expected);
    }

    @Test
    void aLongerTimeLimitCommitsOnlyTheMinutesAdded() {
        assertThat(starts(withAccounts(ACCOUNT + "GrpTRESRunMins=cpu=30")
                        .set(MULTIFACTOR)
                        .job("0", "24:00", "-t 20")
                        .command("10:10", "scontrol update JobId=1 TimeLimit=25")
                        .job("10:30", "1:00", "-t 15")))
                .isEqualTo("0 630");
    }

    @ParameterizedTest
    @CsvSource({"sched_interval=60, 0 300 0", "assoc_limit_stop, 0 300 300"})
    void aLimitBlocksThePartitionOnlyOnRequest(String parameter, String expected) {
        assertThat(starts(withAccounts(USER + "GrpTRES=cpu=4")
                        .set("SchedulerParameters=" + parameter)
                        .job("0", "5:00", "-n3 -t 10")
                        .job("0", "5:00", "-n3 -t 10")
                        .job("0", "5:00", "-t 10 --uid=bob")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"qos, normal, 0 300 300", "account, lab, 0 300 30"})
    void underAssocLimitStopAQosGroupLimitDelaysThatQosInBackfill(String level, String name, String expected) {
        assertThat(starts(withAccounts("modify " + level + " where name=" + name + " set GrpTRES=cpu=4")
                        .set("SchedulerType=sched/backfill", "SchedulerParameters=assoc_limit_stop")
                        .job("0", "5:00", "-n3 -t 10")
                        .job("0", "5:00", "-n3 -t 10")
                        .job("0", "1:00", "-t 2 --uid=bob")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaxJobsAccruePerUser=1                 | 22.05 | 0 300 -1
            MaxJobsAccruePerAccount=2              | 22.05 | 0 0 300
            GrpJobsAccrue=3 MaxJobsAccruePerUser=1 | 22.05 | 0 0 0
            GrpJobsAccrue=3 MaxJobsAccruePerUser=1 | 26.05 | 0 300 -1
            """)
    void aFreedAccrualSlotGoesToTheOldestJob(String limits, String release, String expected) {
        assertThat(accrueTimes(withAccounts(QOS + limits).set("SlurmVersion=" + release)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1, 300, false", "2, 0, false", "5, 0, true"})
    void anArrayTakesAnAccrualSlotForEachTask(int limit, long nextTaskAgesFrom, boolean laterJobAges) {
        // The first task starts 300 s after the submission.
        Scenario scenario = withAccounts(USER + "MaxJobsAccrue=" + limit)
                .job("0", "6:00", "-n16 -t 10 --uid=bob")
                .job("1:00", "5:00", "-n16 -t 10 -a 1-4")
                .job("1:00", "5:00", "-n16 -t 10")
                .job("6:00", "1:00", "--hold");
        List<Job> jobs = at(scenario, 425, state -> List.of(Examples.job(state, 2), Examples.job(state, 3)));

        assertThat(jobs.get(0).accrueTime() - jobs.get(0).submitTime())
                .isBetween(nextTaskAgesFrom, nextTaskAgesFrom + 60);
        assertThat(jobs.get(1).accrueTime() != Times.UNKNOWN).isEqualTo(laterJobAges);
    }

    @Test
    void ofSeveralQosNewerReleasesTakeTheHighest() {
        Scenario scenario = withAccounts("add qos high Priority=5").job("0", "1:00", "-q normal,high");

        assertThat(run(scenario.set("SlurmVersion=24.11")).job(1).qos()).isEqualTo("high");
        assertThat(fate(scenario, 1, 0)).isEqualTo("REJECTED Invalid qos specification");
    }

    @Test
    void accrueAlwaysLiftsTheAccrualLimits() {
        assertThat(accrueTimes(withAccounts(USER + "MaxJobsAccrue=1"))).isEqualTo("0 300 -1");
        assertThat(accrueTimes(withAccounts(USER + "MaxJobsAccrue=1").set("PriorityFlags=ACCRUE_ALWAYS")))
                .isEqualTo("0 0 0");
    }

    /** When three jobs began to age, counted from their submission, just after the first has started at 300 s. */
    private static String accrueTimes(Scenario site) {
        Scenario queue = site.job("0", "5:30", "-n16 -t 10 --uid=bob");
        for (int i = 0; i < 3; i++) {
            queue = queue.job("0:30", "5:00", "-n16 -t 10");
        }
        // The slot is given out by the next pass, here the one that a further submission asks for.
        return at(
                queue.job("5:30", "1:00", "--hold"),
                360,
                state -> LongStream.of(2, 3, 4)
                        .mapToObj(id -> Examples.job(state, id))
                        .map(job -> job.accrueTime() < 0 ? -1 : (job.accrueTime() - job.submitTime()) / 60 * 60)
                        .map(String::valueOf)
                        .collect(Collectors.joining(" ")));
    }

    @Test
    void aJobBelowItsPriorityThresholdBlocksNobody() {
        assertThat(starts(withAccounts(USER + "MinPrioThreshold=4294901760")
                        .job("0", "5:00", "-n12 -t 10")
                        .job("0", "5:00", "-n16 -t 10")
                        .job("0", "9:00", "-t 10 --uid=bob")))
                .isEqualTo("0 540 0");
    }
}
