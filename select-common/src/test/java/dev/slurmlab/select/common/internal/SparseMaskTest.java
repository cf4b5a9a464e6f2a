package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Allocation;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SparseMaskTest {
    @Test
    void agreesWithTheFullMask() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            NodeMask mask = FakeEngine.randomMask(random, 500, 0.005);
            mask.add(random.nextInt(500));
            NodeMask other = FakeEngine.randomMask(random, 500, 0.2);
            for (SparseMask sparse : List.of(
                    new SparseMask(mask), new SparseMask(Allocation.on(mask).build()))) {
                NodeMask copy = new NodeMask(500);
                sparse.addTo(copy.words());
                assertThat(copy).isEqualTo(mask);
                assertThat(sparse.countIn(other.words())).isEqualTo(mask.countShared(other));
                assertThat(sparse.intersects(other.words())).isEqualTo(mask.intersects(other));
            }
        }
    }
}
