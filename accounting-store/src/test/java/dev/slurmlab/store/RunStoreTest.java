package dev.slurmlab.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunStoreTest {
    @TempDir
    Path scratch;

    @Test
    void keepsEveryFieldOfARecord() {
        JobRecord full = Samples.job(7, 100, 120, 500)
                .displayId("5_2")
                .label(9)
                .name("'); DROP TABLE jobs; -- é")
                .user("ann")
                .uid(0)
                .group("users")
                .gid(100)
                .account("physics")
                .partition("all")
                .qos("high")
                .reservation("course")
                .eligible(110)
                .suspensions(List.of(new TimeSpan(130, 140), new TimeSpan(400, Times.NEVER)))
                .timeLimit(Durations.UNLIMITED)
                .state(JobState.PREEMPTED)
                .exitCode(3)
                .signal(15)
                .reason("Dependency")
                .priority(4_294_901_759L)
                .requested(Tres.parse("cpu=4,mem=62.5G"))
                .allocated(Tres.parse("cpu=8,gres/gpu:a100=2"))
                .nodeList("n[1-2]")
                .constraints("a|b")
                .startedBy(JobRecord.StartedBy.BACKFILL)
                .restarts(1)
                .requeued(true)
                .columns(Map.of("WorkDir", "/a \"b\"\n"))
                .build();
        List<JobRecord> jobs =
                new ArrayList<>(List.of(full, JobRecord.builder(8).build()));
        IntStream.range(10, 210)
                .forEach(id ->
                        jobs.add(Samples.job(id, id, id, id).user("u" + id % 70).build()));
        Path dir = scratch.resolve("odd ?name#%20");

        Samples.store(dir, jobs);

        assertThat(Samples.read(dir)).isEqualTo(jobs);
        try (RunStore store = RunStore.open(dir)) {
            assertThat(store.jobs(5)).containsExactly(full);
            assertThat(store.jobs(7)).containsExactly(full);
            assertThat(store.jobsDuring(new TimeSpan(300, 300))).containsExactly(full);
        }
    }

    @Test
    void keepsTheSiteAndTheOtherEvents() {
        NodeOutage outage = new NodeOutage("n1", new TimeSpan(5, Times.NEVER), "DOWN", "fan");
        Reservation reservation = new Reservation("r", new TimeSpan(1, 2), "n1", Settings.of("Users=ann"));
        CycleStats cycle = new CycleStats(1, 2, 3, 4, 5, 6, 0.5);
        try (RunStore.Writer writer = RunStore.create(scratch.resolve("run"), false)) {
            writer.began(Samples.site(), 10);
            writer.outage(outage);
            writer.reservation(reservation);
            writer.cycle(cycle);
            writer.meta("seed", "4");
            writer.ended(99);
            writer.commit();
        }

        try (RunStore store = RunStore.open(scratch.resolve("run"))) {
            assertThat(List.of(store.began(), store.ended(), store.jobCount())).containsExactly(10L, 99L, 0L);
            assertThat(store.clusterName()).isEqualTo("lab");
            assertThat(store.total()).isEqualTo(Samples.site().cluster().total());
            assertThat(store.partitionTotals()).isEqualTo(Map.of("all", store.total()));
            assertThat(store.outages()).containsExactly(outage);
            assertThat(store.reservations()).containsExactly(reservation);
            assertThat(store.cycles()).containsExactly(cycle);
            assertThat(store.meta("seed")).contains("4");
            assertThat(store.isImported()).isFalse();
        }
    }

    @Test
    void threadsReadOneLongInputAtOnce() throws IOException {
        byte[] bytes = new byte[(2 << 20) + 17];
        new Random(1).nextBytes(bytes);
        try (RunStore.Writer writer = RunStore.create(scratch.resolve("run"), false)) {
            try (OutputStream out = writer.input("workload")) {
                out.write(bytes);
            }
            writer.input("empty").close();
            writer.commit();
        }

        try (RunStore store = RunStore.open(scratch.resolve("run"))) {
            assertThat(store.inputNames()).containsExactly("empty", "workload");
            assertThat(store.input("empty").read()).isEqualTo(-1);
            assertThat(IntStream.range(0, 4).parallel().mapToObj(i -> Arrays.equals(readAll(store), bytes)))
                    .containsOnly(true);
        }
    }

    @Test
    void anImportKeepsTheMostAdvancedRecordOfEachRunAndLinksTheRuns() {
        JobRecord ended = Samples.job(1, 10, 20, 30).build();
        JobRecord requeued = Samples.job(1, 30, 40, 50).build();
        JobRecord lastTask = Samples.job(2, 10, 20, -1).displayId("2_4").build();
        try (RunStore.Writer writer = RunStore.create(scratch.resolve("run"), false)) {
            writer.markImported();
            writer.recorded(ended);
            writer.markImported();
            writer.recorded(ended);
            writer.markImported();
            writer.recorded(Samples.job(1, 10, 20, -1).build());
            writer.recorded(requeued);
            writer.recorded(lastTask);
            writer.recorded(Samples.job(2, 10, -1, -1).displayId("2_[1-4]").build());
            writer.commit();
        }

        try (RunStore store = RunStore.open(scratch.resolve("run"))) {
            assertThat(store.jobs())
                    .containsExactly(
                            ended.toBuilder().requeued(true).build(),
                            requeued.toBuilder().restarts(1).build(),
                            lastTask);
            assertThat(List.of(store.began(), store.ended(), store.jobCount())).containsExactly(10L, 50L, 3L);
        }
    }

    private static byte[] readAll(RunStore store) {
        try (InputStream in = store.input("workload")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
