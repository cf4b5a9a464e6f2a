package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BitsTest {
    @Test
    void findsTheLowestAndHighestNodeAtEveryPosition() {
        Random random = new Random(1);
        for (int bit = 0; bit < 64; bit++) {
            long noise = random.nextLong();
            assertThat(Bits.lowest(3, (noise | 1) << bit)).isEqualTo(192 + bit);
            assertThat(Bits.highest(3, (noise | Long.MIN_VALUE) >>> bit)).isEqualTo(255 - bit);
        }
    }

    @Test
    void theWordsOfARangeHoldExactlyItsNodes() {
        for (int from = 0; from < 192; from++) {
            for (int to = from + 1; to <= 192; to++) {
                long[] words = new long[3];
                for (int word = from / 64; word <= (to - 1) / 64; word++) {
                    words[word] = Bits.range(word, from, to);
                }
                assertThat(words)
                        .isEqualTo(NodeMask.of(192, IntStream.range(from, to).toArray())
                                .words());
            }
        }
    }

    @Test
    void keysThatDifferOnlyInTheirHighBitsSpreadOverTheSlots() {
        int[] slots = IntStream.range(0, 512)
                .map(time -> Bits.slot(ReleaseOrder.lastKeyAt(time), 10))
                .distinct()
                .sorted()
                .toArray();
        assertThat(slots).hasSizeGreaterThan(256);
        assertThat(slots[0]).isNotNegative();
        assertThat(slots[slots.length - 1]).isLessThan(1024);
    }
}
