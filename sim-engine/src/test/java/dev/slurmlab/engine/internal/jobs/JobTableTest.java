package dev.slurmlab.engine.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class JobTableTest {
    private final Site site = Site.builder(
                    new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
            .build();
    private final Clock clock = new Clock(site, OptionalLong.empty(), 0, new Latencies(1));
    private final JobTable table = new JobTable(site.settings(), clock);

    private Family submitAndEnd(long label) {
        JobRequest request = JobRequest.builder("alice").build();
        Submission submission = Submission.builder(0, request, 1).label(label).build();
        Family family = table.familyFor(submission, 1, false);
        table.remove(table.newJob(family, submission, null, request, 0));
        return family;
    }

    /** The replay of a history never asks whether there is room. */
    @Test
    void endedJobsAreForgottenAfterMinJobAgeThoughNobodyAsks() {
        WeakReference<Family> first = new WeakReference<>(submitAndEnd(1));
        clock.advanceTo(clock.now() + SlurmDefaults.MIN_JOB_AGE);
        submitAndEnd(2);
        System.gc();
        assertThat(first.get()).isNull();
        assertThat(table.find(2)).isNotNull();
    }
}
