package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargestRunsTest {
    @Test
    void yieldsTheMostCpusFirstAndOfEqualsTheLowestRun() {
        Random random = new Random(1);
        LargestRuns heap = new LargestRuns(40);
        for (int runs = 1; runs <= 40; runs++) {
            long[] cpus = random.longs(runs, 1, 10).toArray();
            heap.fill(cpus, runs);
            for (int run : IntStream.range(0, runs)
                    .boxed()
                    .sorted(Comparator.comparing(at -> -cpus[at]))
                    .toList()) {
                assertThat(heap.first()).isEqualTo(run);
                heap.removeFirst();
            }
        }
    }
}
