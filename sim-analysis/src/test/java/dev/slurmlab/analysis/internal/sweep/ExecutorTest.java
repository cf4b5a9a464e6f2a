package dev.slurmlab.analysis.internal.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutorTest {
    private static Manifest manifest(long jobs) {
        Manifest.Inputs inputs = new Manifest.Inputs("s", "w", "", List.of(), jobs, 10_000);
        return new Manifest(
                1,
                "1",
                "UTC",
                1,
                7,
                List.of(),
                List.of(),
                List.of(new Manifest.Entry("a", "a", List.of(), inputs, "")),
                0,
                true);
    }

    @Test
    void threadsAreCutToTheHeap() {
        assertThat(LocalExecutor.threads(manifest(500), 16, 4L << 30)).isEqualTo(16);
        assertThat(LocalExecutor.threads(manifest(5_000_000), 16, 1L << 30)).isEqualTo(5);
        assertThat(LocalExecutor.threads(manifest(5_000_000), 16, 1L << 20)).isEqualTo(1);
    }

    @Test
    void aRunThatFindsNoMemoryIsTriedAgainAlone(@TempDir Path temp) throws Exception {
        SweepFolder folder = new SweepFolder(temp);
        List<RunId> runs = manifest(1).runs();
        AtomicInteger attempts = new AtomicInteger();

        new LocalExecutor(folder, run -> {
                    if (run.replica() == 1 || (run.replica() == 2 && attempts.getAndIncrement() == 0)) {
                        throw new OutOfMemoryError();
                    }
                    return new RunResult(Map.of(), Map.of(), List.of(), "", false, 0, null);
                })
                .execute(runs, 2, done -> {});

        assertThat(folder.result(runs.get(1)).orElseThrow().error()).contains("out of memory");
        assertThat(folder.clearUnfinished(runs)).containsExactly(runs.get(1));
    }

    @Test
    void theTasksOfAnArrayShareOutEveryRunOnce() {
        List<RunId> runs = manifest(1).runs();

        assertThat(IntStream.range(0, 3).boxed().flatMap(task -> SlurmExecutor.part(runs, task, 3).stream()))
                .containsExactlyInAnyOrderElementsOf(runs);
        assertThat(SlurmExecutor.ranges(new int[] {0, 1, 2, 5, 7, 8})).isEqualTo("0-2,5,7-8");
    }
}
