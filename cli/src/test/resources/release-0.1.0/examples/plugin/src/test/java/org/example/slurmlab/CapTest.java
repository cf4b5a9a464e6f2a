package org.example.slurmlab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import dev.slurmlab.testkit.SubmitFilterContract;
import java.util.List;
import org.junit.jupiter.api.Test;

class CapTest extends SubmitFilterContract {
    @Override
    protected Plugin.JobSubmit plugin() {
        return new CapPlugin();
    }

    @Override
    protected List<String> settings() {
        return List.of("TimeLimitCap=10");
    }

    @Test
    void cutsALongLimitAndRefusesAJobThatNeedsIt() {
        Run run = Scenario.of("""
                JobSubmitPlugins=cap
                TimeLimitCap=10
                NodeName=n1 CPUs=1
                PartitionName=batch Nodes=ALL Default=YES
                """)
                .use(plugin())
                .job("0:00", "5:00", "-t 60")
                .job("0:10", "5:00", "-t 60 --time-min=30")
                .run();

        assertThat(run.job(1).timeLimit()).isEqualTo(600);
        assertThat(run.rejections()).hasSize(1);
    }
}
