package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The tests that a {@code SchedulerType} plugin must pass. */
public abstract class SchedulerContract extends PluginContract<Plugin.Schedule> {
    /** For a test class. */
    protected SchedulerContract() {}

    /** With nothing left to start it stops asking for cycles, so that the run ends soon after its last job. */
    @Test
    public final void fallsSilentWhenNothingWaits() {
        forAll(Set.of(), scenario -> {
            List<Long> pauses = new ArrayList<>();
            Run run = scenario.run(
                    3600, simulation -> pauses.add(simulation.state().now()));
            long lastEnd = run.records().stream()
                    .mapToLong(job -> Math.max(job.submit(), job.end()))
                    .max()
                    .orElse(Times.NEVER);
            assertThat(pauses)
                    .as("the hours at which the run was still going")
                    .allMatch(time -> time < lastEnd + 86_400);
        });
    }
}
