package org.example.slurmlab;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.Scenario;
import dev.slurmlab.testkit.SchedulerContract;
import org.junit.jupiter.api.Test;

class EasyTest extends SchedulerContract {
    private final Scenario scenario = Scenario.of("""
            SchedulerType=sched/easy
            NodeName=n[1-4] CPUs=1
            PartitionName=batch Nodes=ALL Default=YES
            """)
            .use(plugin())
            .job("0:00", "10:00", "-N2 -t 10")
            .job("0:10", "10:00", "-N3 -t 10")
            .job("0:20", "30:00", "-N2 -t 30")
            .job("0:30", "5:00", "-N2 -t 5");

    @Override
    protected Plugin.Schedule plugin() {
        return new EasyPlugin();
    }

    @Test
    void aJobJumpsTheQueueOnlyIfTheFirstIsNotDelayed() {
        scenario.run().assertTimeline("""
                1   0:00  10:00  *  COMPLETED
                2  10:00  20:00  *  COMPLETED
                3  20:00  50:00  *  COMPLETED
                4   0:30   5:30  *  COMPLETED
                """, 5);
    }

    @Test
    void jobsBeyondTheDepthWait() {
        scenario.set("SchedulerParameters=easy_depth=2").run().assertTimeline("""
                1   0:00  10:00  *  COMPLETED
                2  10:00  20:00  *  COMPLETED
                3  20:00  50:00  *  COMPLETED
                4  20:00  25:00  *  COMPLETED
                """, 5);
    }
}
