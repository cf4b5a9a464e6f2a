package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeysTest {
    @Test
    void agreesWithALinearSearch() {
        Random random = new Random(1);
        for (int trial = 0; trial < 2000; trial++) {
            long[] keys = random.longs(random.nextInt(20), 0, 15).sorted().toArray();
            int from = random.nextInt(keys.length + 1);
            int to = random.nextInt(from, keys.length + 1);
            long key = trial % 50 == 0 ? Long.MAX_VALUE : random.nextInt(16);
            int expected = IntStream.range(from, to)
                    .filter(at -> keys[at] > key)
                    .findFirst()
                    .orElse(to);
            assertThat(Keys.firstAbove(keys, from, to, key)).isEqualTo(expected);
        }
    }
}
