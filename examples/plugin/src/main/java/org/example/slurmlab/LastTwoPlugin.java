package org.example.slurmlab;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.RunTimePredictor;
import java.util.HashMap;
import java.util.Map;

/** {@code PredictorPlugin=last_two}, after Tsafrir, Etsion and Feitelson (2007). A job that outlives it is planned to its limit. */
public final class LastTwoPlugin implements Plugin.Predict {
    @Override
    public String name() {
        return "predictor/last_two";
    }

    @Override
    public String description() {
        return "A job runs for the mean of its user's last two";
    }

    @Override
    public RunTimePredictor create(PluginContext context) {
        Map<String, long[]> lastTwo = new HashMap<>();
        return new RunTimePredictor() {
            @Override
            public long predict(Job job) {
                long[] runs = lastTwo.get(job.request().user());
                return runs == null || runs[0] < 0 ? Durations.UNLIMITED : (runs[0] + runs[1]) / 2;
            }

            @Override
            public void ended(Job job, long seconds) {
                long[] runs = lastTwo.get(job.request().user());
                lastTwo.put(job.request().user(), new long[] {runs == null ? -1 : runs[1], seconds});
            }
        };
    }
}
