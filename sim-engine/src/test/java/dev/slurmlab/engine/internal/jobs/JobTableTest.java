package dev.slurmlab.engine.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class JobTableTest {
    private final Clock clock = new Clock(
            Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
                    .build(),
            OptionalLong.empty(),
            0,
            new Latencies(1));
    private final JobTable table = new JobTable(Settings.of("FirstJobId=10", "MaxJobCount=3"), clock);

    private Family submit(long label) {
        return table.familyFor(
                Submission.builder(0, JobRequest.builder("alice").build(), 1)
                        .label(label)
                        .build(),
                1);
    }

    @Test
    void aLabelIsTheIdUnlessThatIsTaken() {
        assertThat(List.of(submit(0).id, submit(10).id, submit(20).id)).containsExactly(10L, 11L, 20L);
    }

    @Test
    void aTraceMeansALabelBeforeAnId() {
        submit(0);
        Family labelled = submit(10);
        assertThat(table.find(10)).isSameAs(labelled);
        assertThat(table.find(labelled.id)).isNull();
    }

    @Test
    void aFullTableRefuses() {
        submit(0);
        table.requireRoom(2);
        assertThatThrownBy(() -> table.requireRoom(3)).hasMessageContaining("MaxJobCount is 3");
    }
}
