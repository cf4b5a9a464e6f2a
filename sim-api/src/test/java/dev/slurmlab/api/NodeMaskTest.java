package dev.slurmlab.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class NodeMaskTest {
    @Property(seed = "1", tries = 200)
    void aMaskBehavesAsABitSet(@ForAll("sizes") int size, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] first = random.ints(random.nextInt(size + 1), 0, size).toArray();
        int[] second = random.ints(random.nextInt(4), 0, size).toArray();
        NodeMask mask = NodeMask.of(size, first);
        NodeMask other = NodeMask.of(size, second);
        int from = random.nextInt(size + 1);

        assertThat(NodeMask.all(size).count()).isEqualTo(size);
        assertThat(mask.next(from)).isEqualTo(bits(first).nextSetBit(from));
        assertThat(mask.intersects(other)).isEqualTo(bits(first).intersects(bits(second)));
        assertThat(mask.containsAll(other)).isEqualTo(Arrays.stream(second).allMatch(bits(first)::get));
        assertThat(mask.countShared(other)).isEqualTo(combined(first, second, BitSet::and).length);
        assertThat(combined(mask, other, NodeMask::and)).isEqualTo(combined(first, second, BitSet::and));
        assertThat(combined(mask, other, NodeMask::or)).isEqualTo(combined(first, second, BitSet::or));
        assertThat(combined(mask, other, NodeMask::andNot)).isEqualTo(combined(first, second, BitSet::andNot));
    }

    @Provide
    Arbitrary<Integer> sizes() {
        return Arbitraries.of(1, 5, 63, 64, 65, 128, 200);
    }

    private static int[] combined(NodeMask first, NodeMask second, BiConsumer<NodeMask, NodeMask> operation) {
        NodeMask result = first.copy();
        operation.accept(result, second);
        return result.toArray();
    }

    private static int[] combined(int[] first, int[] second, BiConsumer<BitSet, BitSet> operation) {
        BitSet result = bits(first);
        operation.accept(result, bits(second));
        return result.stream().toArray();
    }

    private static BitSet bits(int[] nodes) {
        BitSet bits = new BitSet();
        Arrays.stream(nodes).forEach(bits::set);
        return bits;
    }
}
