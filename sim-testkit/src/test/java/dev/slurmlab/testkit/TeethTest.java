package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Site;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks catch what they are meant to catch. */
class TeethTest {
    private static final Scenario SITE = Scenario.of(
            "Licenses=solver:2\nNodeName=n[1-2] CPUs=4\nPartitionName=batch Nodes=ALL Default=YES",
            "add account lab\nadd user alice Account=lab");

    @Test
    void aGreedySchedulerDelaysTheTopJob() {
        Plugin greedy = Rogues.scheduler(context -> () -> {
            List.copyOf(context.queue()).forEach(entry -> context.start(entry, context.upNodes()));
            return Times.NEVER;
        });

        Verdict verdict = Fairness.of(SITE.use(greedy)).check(FairnessProperty.TOP_JOB_IS_NOT_DELAYED);

        assertThat(verdict.counterExample().orElseThrow().submissions()).hasSizeBetween(3, 4);
    }

    @Test
    void aShortcutThatChangesTheScheduleIsCaught() {
        Plugin hasty = Rogues.priority(
                context -> entry -> context.exhaustive() ? 1 : entry.job().id());
        Scenario scenario =
                SITE.use(hasty).job("0", "5", "-n8").job("1", "5", "-n8").job("2", "5", "-n8");

        assertThatThrownBy(() -> Invariants.assertAll(scenario)).hasMessageContaining("the exhaustive run differs");
    }

    @Test
    void stateThatOutlivesARunIsCaught() {
        long[] calls = {0};
        Scenario scenario =
                SITE.use(Rogues.priority(context -> entry -> ++calls[0])).job("0", "5", "-n8");

        assertThatThrownBy(() -> Invariants.assertAll(scenario)).hasMessageContaining("a second run differs");
    }

    @Test
    void aQuickTestThatDeniesTooMuchIsCaught() {
        Scenario scenario = SITE.use(new WatchedSelector(Rogues.pessimist())).job("0", "5", "-n1");

        assertThatThrownBy(scenario::run).hasMessageContaining("mayFitNow");
    }

    @Test
    void mutualPreemptionIsCaught() {
        class Mutual extends PreemptContract {
            @Override
            protected Plugin.Preempt plugin() {
                return Rogues.preempt(new PreemptPolicy() {
                    @Override
                    public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
                        return preemptor.job().id() != victim.job().id();
                    }

                    @Override
                    public PreemptMode mode(QueueEntry victim) {
                        return PreemptMode.CANCEL;
                    }
                });
            }
        }

        assertThatThrownBy(new Mutual()::ordersJobsOneWay).hasMessageContaining("and the reverse");
    }

    /** The engine refuses to break these, so a sound run is held against a stricter site instead. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Licenses=solver:1 | 2 of 1 licences",
                "NodeName.n1.CPUs=2 | of 2 CPUs",
                "QOS.normal.GrpJobs=1 | exceeds GrpJobs",
                "QOS.normal.MaxTRESPerUser=cpu=3 | exceeds MaxTRESPerUser",
                "QOS.normal.GrpTRESRunMins=cpu=30 | exceeds GrpTRESRunMins",
                "QOS.normal.MaxSubmitJobsPerUser=1 | exceed MaxSubmitJobsPerUser"
            })
    void aBrokenBoundIsCaught(String stricter, String message) {
        Scenario scenario = SITE.set("AccountingStorageEnforce=limits", "PartitionName.batch.QOS=normal")
                .job("0", "5", "-n2 -t10 -L solver")
                .job("0:10", "5", "-n2 -t10 -L solver");
        Run run = scenario.run();
        Invariants.assertAll(scenario);
        Site site = scenario.set(stricter).site();

        assertThatThrownBy(() -> {
                    new CapacityCheck(run, site).verify();
                    new LimitsRespected(run, site).verify();
                })
                .hasMessageContaining(message);
    }
}
