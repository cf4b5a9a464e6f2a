package dev.slurmlab.integration.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.testkit.Invariants;
import dev.slurmlab.testkit.Scenario;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cases that the properties once found. */
class ShrunkCasesTest {
    private static final Scenario TWO_NODES = Scenario.of("""
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            SchedulerType=sched/backfill
            NodeName=n[1-2] CPUs=2
            PartitionName=p1 Nodes=ALL Default=YES
            """, "add user alice,bob Account=root");

    @Test
    void minNodesRaisesTheLowEndOfANodeRange() {
        TWO_NODES
                .set("PartitionName.p1.MinNodes=2")
                .job("0", "1", "-N 1-3 -n 2 --use-min-nodes")
                .run()
                .assertTimeline("1 0:00 1:00 n[1-2] COMPLETED", 5);
    }

    @Test
    void aDeadlineShortensAJobUntilItFitsALimit() {
        Scenario scenario = TWO_NODES
                .set(
                        "SchedulerType=sched/builtin",
                        "AccountingStorageEnforce=limits",
                        "QOS.normal.MaxTRESMinsPerJob=cpu=12")
                .job("0", "1", "-n4 -t7 --time-min=1 --deadline=now+1500");

        Invariants.assertAll(scenario);
        assertThat(scenario.run().job(1).timeLimit()).isEqualTo(180);
    }

    @Test
    void aRunEndsOnceDecayCanFreeNothingMore() {
        Scenario scenario = TWO_NODES
                .set("PriorityType=priority/multifactor", "PriorityDecayHalfLife=5", "AccountingStorageEnforce=safe")
                .set("QOS.normal.GrpTRESMins=cpu=10")
                .job("0", "4", "-n2 -t5")
                .job("1", "1", "-n2 -t5")
                .command("2", "scontrol update NodeName=n[1-2] State=DRAIN Reason=test");
        List<Long> days = new ArrayList<>();

        scenario.run(86_400, simulation -> days.add(simulation.state().now()));

        assertThat(days).hasSize(1);
    }
}
