package org.example.slurmlab;

import dev.slurmlab.api.plugin.Gauge;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import java.util.Map;

/** {@code ListenerPlugins=accuracy}: a column {@code accuracy.ratio}, and a metric {@code accuracy.outlived}. */
public final class AccuracyPlugin implements Plugin.Listen {
    @Override
    public String name() {
        return "listener/accuracy";
    }

    @Override
    public String description() {
        return "How near planned run times come to real ones";
    }

    @Override
    public Gauge create(PluginContext context) {
        return new Gauge() {
            private double outlived;

            @Override
            public Map<String, Double> columns(Job job) {
                double ran = (double) Math.max(1, context.now() - job.startTime());
                double planned = (double) job.entry().plannedTime();
                outlived += ran > planned ? 1 : 0;
                return Map.of("ratio", Math.min(ran, planned) / Math.max(ran, planned));
            }

            @Override
            public Map<String, Double> metrics() {
                return Map.of("outlived", outlived);
            }
        };
    }
}
