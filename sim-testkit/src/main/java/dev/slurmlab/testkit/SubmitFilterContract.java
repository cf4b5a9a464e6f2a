package dev.slurmlab.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.workload.Submission;
import org.junit.jupiter.api.Test;

/** The tests that a plugin of {@code JobSubmitPlugins} must pass. */
public abstract class SubmitFilterContract extends PluginContract<Plugin.JobSubmit> {
    /** For a test class. */
    protected SubmitFilterContract() {}

    /** A request stays its user's, and a refusal says why. */
    @Test
    public final void keepsTheUserAndExplainsRefusals() {
        forAll(features(), scenario -> {
            Run run = scenario.run();
            for (Submission job : scenario.submissions()) {
                assertThat(run.recordsOf(job.label()))
                        .as("the records of job %s", job.label())
                        .allMatch(record -> record.user().equals(job.request().user()), "belong to its user");
            }
            assertThat(run.rejections())
                    .allMatch(rejection -> !rejection.message().isBlank(), "have a message");
        });
    }
}
