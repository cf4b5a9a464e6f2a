package dev.slurmlab.formats.internal.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import org.junit.jupiter.api.Test;

class EventOrderTest {
    @Test
    void aJobWithTheNumberOfAnArrayHasOnePlaceAmongItsTasks() {
        EventReader reader = new EventReader() {
            @Override
            public WorkloadEvent next() {
                return null;
            }

            @Override
            public void close() {}
        };
        Submission task = Submission.builder(
                        0, JobRequest.builder("ann").array("3").build(), 1)
                .label(9)
                .arrayJob(7)
                .build();
        Submission rest = Submission.builder(0, JobRequest.builder("ann").build(), 1)
                .label(7)
                .build();

        assertThat(reader.order().compare(task, rest)).isPositive();
        assertThat(reader.order().compare(rest, task)).isNegative();
    }
}
