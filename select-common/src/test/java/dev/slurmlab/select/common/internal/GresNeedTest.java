package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Gres;
import java.util.List;
import org.junit.jupiter.api.Test;

class GresNeedTest {
    private static final List<Gres> GPUS = List.of(new Gres("gpu", "a100", 2), new Gres("gpu", "v100", 4));

    private final Machine machine =
            new FakeEngine(List.of(FakeEngine.node(0, 8).gres(GPUS).build())).space.machine;

    @Test
    void aRequestForAnyTypeGetsWhatTypedOnesLeave() {
        List<Gres> asked = List.of(new Gres("gpu", "", 3), new Gres("gpu", "a100", 1));
        GresNeed[] needs = GresNeed.of(Demand.builder(0).gresPerNode(asked).build(), machine);
        Free free = new Free(machine);
        free.setIdle(machine.kind(0));
        assertThat(needs).extracting(need -> need.available(0, free)).containsExactly(2L, 5L);
        for (GresNeed need : needs) {
            need.take(0, need.leastPerNode(), free);
        }
        assertThat(free.taken).containsExactly(2, 2);
    }

    @Test
    void aTotalOnOneNodeIsACountPerNode() {
        Demand.Builder demand = Demand.builder(0).gresPerJob(List.of(new Gres("gpu", "", 4)));
        assertThat(GresNeed.of(demand.maxNodes(1).build(), machine)[0])
                .extracting(GresNeed::leastPerNode, GresNeed::perJob)
                .containsExactly(4L, 0L);
        assertThat(GresNeed.of(demand.maxNodes(2).build(), machine)[0])
                .extracting(GresNeed::leastPerNode, GresNeed::perJob)
                .containsExactly(1L, 4L);
    }
}
