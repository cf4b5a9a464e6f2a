package dev.slurmlab.analysis.internal.study;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ReplicasTest {
    private static final Site SITE = SlurmFiles.read(
            Map.of(
                    "slurm.conf",
                    "NodeName=n1\nPartitionName=p Nodes=n1 Default=YES\n",
                    "sim.conf",
                    "TimeStart=1641013200\nSecondsBeforeFirstJob=137\n"),
            List.of(),
            ZoneOffset.UTC,
            Warnings.IGNORE);

    private static RunInputs inputs(Optional<Window> window) {
        List<WorkloadEvent> jobs = IntStream.range(0, 200)
                .<WorkloadEvent>mapToObj(job -> Submission.builder(
                                job / 2, JobRequest.builder("u").name("j" + job).build(), 1)
                        .build())
                .toList();
        return new RunInputs(SITE, Workload.of(jobs::stream, OptionalLong.of(1000), window), 1, List.of());
    }

    @Property(seed = "1", tries = 30)
    void submissionsMoveALittleInTheirOrderAndNeverAcrossTheWindow(@ForAll @IntRange(min = 1, max = 1000) int replica) {
        List<Long> times = Replicas.of(inputs(Optional.of(new Window(1000, 1010, 1050, Times.NEVER))), replica)
                .workload()
                .events()
                .map(WorkloadEvent::time)
                .toList();

        assertThat(times).isSorted();
        assertThat(IntStream.range(0, 200)
                        .mapToObj(job -> times.get(job) - job / 2)
                        .toList())
                .containsOnly(0L, 1L, 2L)
                .startsWith(new Long[] {0L, 0L, 0L, 0L});
        assertThat(times.stream().filter(time -> time < 10)).hasSize(20);
        assertThat(times.stream().filter(time -> time < 50)).hasSize(100);
    }

    @Test
    void timersMoveEvenWhereTheSiteFixesThem() {
        Set<Long> offsets = IntStream.range(0, 10)
                .mapToObj(replica -> Replicas.of(inputs(Optional.empty()), replica)
                        .site()
                        .settings()
                        .number("TimerOffset", 0, 0, 299))
                .collect(Collectors.toSet());

        assertThat(offsets).hasSizeGreaterThan(7);
    }

    @Test
    void threadsAreCutToTheHeap() {
        assertThat(Replicas.threads(16, 4L << 30, 10_000, 500)).isEqualTo(16);
        assertThat(Replicas.threads(16, 1L << 30, 10_000, 5_000_000)).isEqualTo(5);
        assertThat(Replicas.threads(16, 1L << 20, 10_000, 5_000_000)).isEqualTo(1);
    }

    @Test
    void resultsComeInOrderAndARunThatFindsNoMemoryIsTriedAgain() {
        AtomicInteger attempts = new AtomicInteger();
        List<Integer> results = new ArrayList<>();
        Replicas.run(
                30,
                3,
                index -> {
                    if (index == 2 && attempts.getAndIncrement() == 0) {
                        throw new OutOfMemoryError();
                    }
                    return index;
                },
                results::add);

        assertThat(results).isEqualTo(IntStream.range(0, 30).boxed().toList());
    }
}
