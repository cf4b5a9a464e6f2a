package org.example.slurmlab;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.SubmitFilter;
import java.util.Set;

/** {@code JobSubmitPlugins=cap}: cuts time limits down to {@code TimeLimitCap}, unless {@code --time-min} forbids it. */
public final class CapPlugin implements Plugin.JobSubmit {
    @Override
    public String name() {
        return "job_submit/cap";
    }

    @Override
    public String description() {
        return "Cuts time limits down to TimeLimitCap";
    }

    @Override
    public Set<String> options() {
        return Set.of("TimeLimitCap");
    }

    @Override
    public SubmitFilter create(PluginContext context) {
        long cap = context.site().settings().duration("TimeLimitCap", Durations.UNLIMITED);
        return request -> {
            if (request.timeMin() > cap) {
                throw new SubmitFilter.Refusal("no job may run for longer than " + Durations.format(cap));
            }
            return request.timeLimit() > cap
                    ? request.toBuilder().timeLimit(cap).build()
                    : request;
        };
    }
}
