package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.fate;
import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Tres;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What partitions and the controller's table accept, and what an accepted job is billed. */
class AdmissionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaxTime=5          | -t 6       | PartitionTimeLimit
            MaxNodes=1         | -N2        | PartitionNodeLimit
            MinNodes=2         | -N1        | PartitionNodeLimit
            MaxTime=5          | -N3        | PartitionNodeLimit
            MaxTime=5          | -n9        | PartitionConfig
            MaxMemPerNode=1000 | --mem=2000 | MaxMemPerLimit
            DenyAccounts=lab   | -t 1       | Job's account not permitted to use this partition (small denies lab)
            AllowQos=high      | -t 1       | Job's QOS not permitted to use this partition (small allows high not normal)
            """)
    void enforcePartLimitsDecidesWhetherAMisfitWaits(String bound, String options, String reason) {
        Scenario site =
                nodes(4, "PartitionName=small Nodes=n[1-2] " + bound + "\nPartitionName=big Nodes=ALL", "add qos high");
        Scenario alone = site.job("0", "1:00", "-p small " + options);
        Scenario either = site.job("0", "1:00", "-p small,big " + options);

        assertThat(fate(alone, 1, 5)).isEqualTo(reason);
        assertThat(fate(alone.set("EnforcePartLimits=ANY"), 1, 5)).startsWith("REJECTED");
        assertThat(run(either.set("EnforcePartLimits=ANY")).job(1).partition()).isEqualTo("big");
        assertThat(fate(either.set("EnforcePartLimits=ALL"), 1, 5)).startsWith("REJECTED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaxTime=5      | PartitionTimeLimit | -t 6              | None
            MaxNodes=1     | PartitionMaxNodes  | -N2               | None
            MinNodes=2     | PartitionMinNodes  | -N1               | None
            MaxTime=5      | NoDecay            | -t 9 --time-min=6 | REJECTED Requested time limit
            DefaultTime=0  | NoDecay            | -n1               | REJECTED Time limit specification required
            RootOnly=YES   | NoDecay            | -n1               | REJECTED Access/permission denied
            ReqResv=YES    | NoDecay            | -n1               | REJECTED the partition needs a reservation
            State=DOWN     | NoDecay            | -n1               | PartitionDown
            State=DRAIN    | NoDecay            | -n1               | REJECTED Required partition not available
            State=INACTIVE | NoDecay            | -n1               | REJECTED Required partition not available
            """)
    void aPartitionsBoundsYieldOnlyToTheirQosFlag(String bound, String flag, String options, String expected) {
        Scenario site = nodes(
                2,
                "PartitionName=batch Nodes=ALL Default=YES " + bound,
                "modify qos where name=normal set Flags=" + flag);

        assertThat(fate(site.job("0", "1:00", options), 1, 5)).startsWith(expected);
    }

    @Test
    void maxJobCountCountsTasksAndJobsThatEndedWithinMinJobAge() {
        run(nodes(1).set("MaxJobCount=3")
                        .job("0", "1:00", "-a 1-4")
                        .job("0", "1:00", "-a 1-3")
                        .events(
                                "-dt 359 -e sbatch | -jid 10 -sim-walltime 60\n-dt 360 -e sbatch | -jid 11 -sim-walltime 60"))
                .assertTimeline("""
                        2_3  0:00  1:00  n1  COMPLETED
                        2_1  0:00  1:00  n1  COMPLETED
                        2_2  0:00  1:00  n1  COMPLETED
                        11   6:00  7:00  n1  COMPLETED
                        1       -     -  -   REJECTED
                        10      -     -  -   REJECTED
                        """, 0);
    }

    @ParameterizedTest
    @CsvSource({"22.05, -1", "23.02, 0"})
    void accountListsCoverSubAccountsInNewerReleases(String release, String start) {
        Scenario site = nodes(
                1,
                "PartitionName=batch Nodes=ALL Default=YES AllowAccounts=lab",
                "add account team Parent=lab\nadd user carol Account=team");

        assertThat(starts(site.set("SlurmVersion=" + release).job("0", "1:00", "--uid=carol")))
                .isEqualTo(start);
    }

    @Test
    void maxArraySizeBoundsTheIndex() {
        assertThat(fate(nodes(1).job("0", "1:00", "-a 1001"), 1, 0)).isEqualTo("REJECTED MaxArraySize is 1001");
        assertThat(starts(nodes(1).job("0", "1:00", "-a 1000"))).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource({"1, 60, 16, 15", "16, 1, 16.25, 16", "16, 60, 31, 16", "15, 1, 15.25, 15", "16, 64, 32, 16"})
    void billingWeightsAreSummedOrTheLargestIsTaken(int cpus, int gigabytes, double sum, double largest) {
        Scenario job = Scenario.of("""
                        SelectType=select/cons_tres
                        SelectTypeParameters=CR_Core_Memory
                        NodeName=n1 CPUs=16 RealMemory=65536
                        PartitionName=batch Nodes=ALL Default=YES TRESBillingWeights="CPU=1.0,Mem=0.25G"
                        """).job("0", "1:00", "-n" + cpus + " --mem=" + gigabytes + "G");

        assertThat(billing(job)).isEqualTo(sum);
        assertThat(billing(job.set("PriorityFlags=MAX_TRES"))).isEqualTo(largest);
        assertThat(job.run().job(1).allocated().get(Tres.BILLING)).isEqualTo((long) sum);
    }

    @ParameterizedTest
    @CsvSource({"NO_FAIR_TREE, 17", "MAX_TRES, 13", "MAX_TRES_GRES, 17"})
    void licencesAreAlwaysAddedAndGresOnRequest(String flag, double expected) {
        assertThat(billing(
                        Scenario.of("""
                                SelectType=select/cons_tres
                                GresTypes=gpu
                                Licenses=solver:2
                                AccountingStorageTRES=gres/gpu,license/solver
                                NodeName=n1 CPUs=16 Gres=gpu:2
                                PartitionName=batch Nodes=ALL Default=YES TRESBillingWeights="CPU=1,GRES/gpu=5,License/solver=3"
                                """).set("PriorityFlags=" + flag).job("0", "1:00", "-n4 --gres=gpu:2 -L solver")))
                .isEqualTo(expected);
    }

    private static double billing(Scenario scenario) {
        return Examples.at(scenario, 5, state -> Examples.job(state, 1).billing());
    }
}
