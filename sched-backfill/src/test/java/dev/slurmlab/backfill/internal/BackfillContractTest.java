package dev.slurmlab.backfill.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.Fairness;
import dev.slurmlab.testkit.FairnessProperty;
import dev.slurmlab.testkit.Scenario;
import dev.slurmlab.testkit.SchedulerContract;
import dev.slurmlab.testkit.Verdict;
import org.junit.jupiter.api.Test;

class BackfillContractTest extends SchedulerContract {
    @Override
    protected Plugin.Schedule plugin() {
        return new BackfillPlugin();
    }

    @Test
    void neverDelaysTheTopJob() {
        Scenario site =
                Scenario.of("NodeName=n1\nPartitionName=batch Nodes=ALL").use(plugin());

        assertThat(Fairness.of(site)
                        .check(FairnessProperty.TOP_JOB_IS_NOT_DELAYED)
                        .outcome())
                .isEqualTo(Verdict.Outcome.HOLDS);
    }
}
