package dev.slurmlab.priority.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.testkit.Scenario;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultifactorTest {
    /** Time 0 is a Monday's midnight. The first job keeps the second waiting. */
    private static final Scenario SITE = Scenario.of("""
                    PriorityType=priority/multifactor
                    SelectTypeParameters=CR_Core_Memory
                    DefMemPerCPU=100
                    Licenses=solver:10
                    NodeName=n[1-4] CPUs=16 RealMemory=65536
                    PartitionName=batch Nodes=ALL Default=YES PriorityJobFactor=2
                    PartitionName=small Nodes=n1 PriorityJobFactor=8
                    """, """
                    add qos high Priority=40
                    add qos half Priority=10 UsageFactor=0.5
                    add account lab Priority=3
                    add user alice Account=lab
                    add user bob Account=lab Priority=12
                    """);

    private static final Scenario FULL = SITE.job("0", "2-0", "-n64 --uid=bob");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    PriorityWeightAge=0                                   | -n1                  | 1
                    PriorityWeightAge=1000 PriorityMaxAge=100             | -n1                  | 490
                    PriorityWeightAge=1000 PriorityMaxAge=10              | -n1                  | 1000
                    PriorityWeightAge=1000 PriorityMaxAge=100             | -n1 --begin=now+1140 | 300
                    PriorityWeightAge=1000 PriorityMaxAge=100 PriorityFlags=ACCRUE_ALWAYS | -n1 --begin=now+1140 | 490
                    PriorityWeightAssoc=1000                              | -n1                  | 250
                    PriorityWeightAssoc=1000 PriorityFlags=NO_NORMAL_ASSOC | -n1                 | 3000
                    PriorityWeightJobSize=1000                            | -N2 -n16             | 375
                    PriorityWeightJobSize=1000 PriorityFavorSmall=YES     | -N2 -n16             | 625
                    PriorityWeightJobSize=1000 PriorityFlags=SMALL_RELATIVE_TO_TIME | -N2 -n16 -t10 | 50
                    PriorityWeightPartition=1000                          | -n1                  | 250
                    PriorityWeightPartition=1000 PriorityFlags=NO_NORMAL_PART | -n1 -p small     | 8000
                    PriorityWeightQOS=1000                                | -n1 -q half          | 250
                    PriorityWeightQOS=1000 PriorityFlags=NO_NORMAL_ALL    | -n1 -q half          | 10000
                    PriorityWeightTRES=CPU=1000,License/solver=100        | -n4 -p small -L solver:5 | 300
                    PriorityWeightTRES=Mem=2G PriorityFlags=NO_NORMAL_TRES | -N1 --mem=8G        | 16
                    PriorityWeightQOS=3 PriorityWeightPartition=3 PriorityWeightAssoc=3 | -n1 -q half | 2
                    PriorityWeightQOS=1000                                | -n1 -q high --nice=30 | 970
                    PriorityWeightQOS=4294967295 PriorityWeightAssoc=1000 | -n1 -q high          | 4294967295
                    """)
    void priorityAtTheTickOfMinuteFifty(String settings, String options, long expected) {
        Scenario scenario = FULL.set(settings.split(" ")).job("1", "1", options);

        assertThat(at(scenario, 3200, state -> state.jobs().get(1).entry().priority())
                        .longValue())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"'', 333", "INCR_ONLY, 1000"})
    void priorityFallsWithUsageUnlessItOnlyRises(String flags, long expected) {
        Scenario scenario = SITE.set("PriorityWeightFairshare=1000", "PriorityFlags=" + flags)
                .job("0", "60", "-n64")
                .job("1", "1", "-n1");

        long priority = at(scenario, 400, state -> state.jobs().get(1).entry().priority());
        assertThat(priority).isEqualTo(expected);
    }

    @Test
    void aJobThatChangesItsAccountCountsAsPendingOnlyInTheNewOne() {
        Scenario site = Scenario.of("""
        PriorityType=priority/multifactor
        PriorityFlags=NO_FAIR_TREE
        PriorityWeightFairshare=1000
        NodeName=n[1-2] CPUs=1
        PartitionName=batch Nodes=ALL Default=YES
        """, "add account a,b\nadd user alice,bob Account=a,b\n")
                .job("0", "60", "-n1 -A b");
        Function<Scenario, Double> factorInA = waiting -> at(
                waiting.job("0:20", "60", "-n1 -A a"),
                700,
                state -> state.shares().get(state.jobs().get(2).association()).fairShare());

        Scenario moved = site.job("0:10", "1", "-n1 -H -A a").command("0:30", "scontrol update JobId=2 Account=b");
        assertThat(factorInA.apply(moved))
                .isEqualTo(factorInA.apply(site.job("0:10", "1", "-n1 -H -A b")))
                .isLessThan(factorInA.apply(site.job("0:10", "1", "-n1 -H -A a")));
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "CALCULATE_RUNNING, 500"})
    void aRunningJobKeepsItsPriorityUnlessItIsRecomputed(String flags, long expected) {
        Scenario scenario = FULL.set("PriorityWeightAge=1000", "PriorityMaxAge=100", "PriorityFlags=" + flags);

        long priority = at(scenario, 3200, state -> state.jobs().get(0).entry().priority());
        assertThat(priority).isEqualTo(expected);
    }

    @Test
    void updatingOnePartitionRescalesTheOthers() {
        Scenario scenario = FULL.set("PriorityWeightPartition=1000")
                .job("1", "1", "-n1")
                .command("10", "scontrol update PartitionName=small PriorityJobFactor=20");

        long priority = at(scenario, 3200, state -> state.jobs().get(1).entry().priority());
        assertThat(priority).isEqualTo(100);
    }

    @Test
    void tenCpusForOnePeriodAreChargedWithThatPeriodsDecay() {
        Scenario scenario = SITE.job("0", "60", "-n10");

        assertThat(usage(scenario, 600) - usage(scenario, 300) * 0.9996563089).isCloseTo(2998.9689, within(1e-4));
    }

    @Test
    void oneCpuRunningForEverApproachesALimit() {
        assertThat(usage(SITE.job("0", "300-0", "-n1"), 250 * 86_400)).isCloseTo(872_576.8, within(0.1));
    }

    @ParameterizedTest
    @CsvSource({
        "'', 1, 60, 16", "'', 16, 1, 16.25", "'', 16, 60, 31", "'', 15, 1, 15.25", "'', 16, 64, 32",
        "MAX_TRES, 1, 60, 15", "MAX_TRES, 16, 1, 16", "MAX_TRES, 16, 60, 16", "MAX_TRES, 15, 1, 15",
                "MAX_TRES, 16, 64, 16"
    })
    void usageFollowsBillingWeights(String flags, int cpus, int gigabytes, double rate) {
        Scenario scenario = undecayed("NONE")
                .set("PartitionName.batch.TRESBillingWeights=CPU=1.0,Mem=0.25G", "PriorityFlags=" + flags)
                .job("0", "60", "-N1 -n" + cpus + " --mem=" + gigabytes + "G");

        assertThat(usage(scenario, 600) - usage(scenario, 300)).isEqualTo(300 * rate);
    }

    @ParameterizedTest
    @CsvSource({"associations, 0", "limits, 120"})
    void aJobBetweenTwoTicksIsFreeUnlessLimitsAreEnforced(String enforce, double expected) {
        Scenario scenario =
                undecayed("NONE").set("AccountingStorageEnforce=" + enforce).job("1", "2", "-n2 -q half");

        assertThat(usage(scenario.job("20", "1", "--uid=bob"), 600)).isEqualTo(expected);
    }

    @Test
    void aResetLeavesOnlyThePeriodThatItCloses() {
        Scenario scenario = undecayed("DAILY").job("0", "2-0", "-n1");

        assertThat(usage(scenario, 86_399)).isGreaterThan(86_000);
        assertThat(usage(scenario, 86_400)).isEqualTo(300);
    }

    private static Scenario undecayed(String reset) {
        return SITE.set("PriorityDecayHalfLife=0", "PriorityUsageResetPeriod=" + reset);
    }

    /** Only Alice's jobs have run, so hers is the root's usage. */
    private static double usage(Scenario scenario, long second) {
        return at(scenario, second, state -> state.shares().get(ShareTree.ROOT).rawUsage());
    }

    private static <T> T at(Scenario scenario, long second, Function<ClusterState, T> reader) {
        try (Simulation simulation = scenario.simulation().build()) {
            simulation.runUntil(simulation.origin() + second);
            return reader.apply(simulation.state());
        }
    }
}
