package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LayersTest {
    private final Layers layers = new Layers();

    @Test
    void aLayerWithoutJobsIsEmpty() {
        layers.add(1, 4);
        assertThat(layers.emptiest(2, 4)).isZero();
    }

    @Test
    void jobsFillTheFirstLayerWithRoomInOrderOfStart() {
        layers.add(3, 2);
        layers.add(2, 1);
        layers.add(1, 3);
        // 3 + 1 and then 2. In the order of adding it would be 2 + 1 and then 3.
        assertThat(layers.emptiest(2, 4)).isEqualTo(2);
    }

    @Test
    void theLastLayerTakesWhatFitsNowhere() {
        for (int job = 0; job < 20; job++) {
            layers.add(job, 3);
        }
        assertThat(layers.emptiest(1, 4)).isEqualTo(60);
        assertThat(layers.emptiest(2, 4)).isEqualTo(3);
    }
}
