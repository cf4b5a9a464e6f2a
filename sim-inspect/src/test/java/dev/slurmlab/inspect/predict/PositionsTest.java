package dev.slurmlab.inspect.predict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PositionsTest {
    @Test
    void countingTheSubmissionsIsNotTakenForReadingThem() {
        Submission job =
                Submission.builder(0, JobRequest.builder("alice").build(), 60).build();
        AtomicInteger readings = new AtomicInteger();
        Workload source = new Workload() {
            @Override
            public Stream<WorkloadEvent> events() {
                readings.incrementAndGet();
                return Stream.of(job);
            }

            @Override
            public long submissions() {
                return 1;
            }
        };
        Site site = Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
                .build();

        Workload followed = new Positions()
                .follow(new RunInputs(site, source, 1, List.of()))
                .workload();

        assertThat(followed.submissions()).isEqualTo(1);
        assertThat(readings).hasValue(0);
    }
}
