package org.example.slurmlab;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import java.util.Set;

/** {@code PriorityType=priority/wfp3}, after Tang, Lan, Desai and Buettner (2009). */
public final class Wfp3Plugin implements Plugin.Priority {
    @Override
    public String name() {
        return "priority/wfp3";
    }

    @Override
    public String description() {
        return "The highest (wait / limit)^3 times CPUs goes first";
    }

    @Override
    public Set<String> promises() {
        return Set.of("older_job_first", "ageing_ends_starvation");
    }

    @Override
    public PriorityPolicy create(PriorityContext context) {
        return new PriorityPolicy() {
            @Override
            public long priority(QueueEntry entry) {
                double ratio = (double) (context.now() - entry.job().submitTime()) / (double) entry.timeLimit();
                return PriorityPolicy.ofScore(
                        ratio * ratio * ratio * entry.demand().cpus());
            }

            @Override
            public boolean refreshesEveryPass() {
                return true;
            }
        };
    }
}
