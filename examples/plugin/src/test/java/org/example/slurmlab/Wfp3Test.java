package org.example.slurmlab;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.PriorityContract;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;

class Wfp3Test extends PriorityContract {
    @Override
    protected Plugin.Priority plugin() {
        return new Wfp3Plugin();
    }

    @Test
    void aShortJobSoonOvertakesALongOne() {
        Scenario.of("NodeName=n1\nPartitionName=batch Nodes=ALL Default=YES")
                .use(plugin())
                .job("0:00", "10:00", "-t 10")
                .job("0:10", "10:00", "-t 60")
                .job("5:00", "10:00", "-t 10")
                .run()
                .assertTimeline("""
                        1   0:00  10:00  n1  COMPLETED
                        2  20:00  30:00  n1  COMPLETED
                        3  10:00  20:00  n1  COMPLETED
                        """, 5);
    }
}
