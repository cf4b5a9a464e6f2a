package org.example.slurmlab;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.testkit.PriorityContract;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;

class ExpansionTest extends PriorityContract {
    @Override
    protected Plugin.Priority plugin() {
        return new ExpansionPlugin();
    }

    @Test
    void aShortJobOvertakesALongOne() {
        Scenario.of("""
                PriorityType=priority/expansion
                NodeName=n1 CPUs=1
                PartitionName=batch Nodes=ALL Default=YES
                """)
                .use(plugin())
                .job("0:00", "20:00", "-t 20")
                .job("1:00", "10:00", "-t 600")
                .job("2:00", "10:00", "-t 10")
                .run()
                .assertTimeline("""
                        1   0:00  20:00  n1  COMPLETED
                        2  30:00  40:00  n1  COMPLETED
                        3  20:00  30:00  n1  COMPLETED
                        """, 5);
    }
}
