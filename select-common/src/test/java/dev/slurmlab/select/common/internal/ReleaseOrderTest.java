package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Job;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReleaseOrderTest {
    @Test
    void agreesWithASortedListAfterManyChangesAtOnce() {
        Random random = new Random(1);
        FakeEngine engine = new FakeEngine(FakeEngine.nodes(200, node -> 8));
        ReleaseOrder order = engine.space.releaseOrder;
        for (int round = 0; round < 100; round++) {
            for (int change = random.nextInt(10); change >= 0; change--) {
                engine.changeAtRandom(random);
            }
            List<Job> jobs = engine.running.stream()
                    .sorted(Comparator.comparingLong(Job::expectedEnd).thenComparingLong(Job::id))
                    .toList();
            int size = jobs.size();
            assertThat(IntStream.range(0, order.size()).mapToObj(order::job).toList())
                    .isEqualTo(jobs);

            long time = random.nextInt(55);
            assertThat(order.countEndingBy(time, 0))
                    .isEqualTo(jobs.stream()
                            .filter(job -> job.expectedEnd() <= time)
                            .count());

            NodeMask nodes = FakeEngine.randomMask(random, 200, 0.02);
            int[] ranks = IntStream.range(0, size)
                    .filter(rank -> jobs.get(rank).allocation().nodes().intersects(nodes))
                    .toArray();
            assertThat(order.nextFreeing(0, size, nodes.words())).isEqualTo(ranks.length == 0 ? size : ranks[0]);
            assertThat(engine.space.lastToFree(nodes, size - 1, 0))
                    .isEqualTo(ranks.length == 0 ? -1 : ranks[ranks.length - 1]);
        }
    }
}
