package dev.slurmlab.backfill.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.testkit.Scenario;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The map against a plain table of minutes, on clusters of one word, of many, and of several words to a block. */
class NodeSpaceTest {
    private static final int MINUTES = 40;

    @ParameterizedTest
    @ValueSource(ints = {5, 64, 300, 4096, 4097, 10_000})
    void itAgreesWithATableOfMinutes(int nodes) {
        Site site = Scenario.of("NodeName=n1\nPartitionName=p Nodes=ALL\n")
                .set("SlurmVersion=26.05", "SchedulerParameters=bf_window=" + MINUTES)
                .site();
        NodeSpace space = new NodeSpace(new Parameters(site), nodes, new int[] {8, 20, 64});
        Random dice = new Random(nodes);
        for (int cycle = 0; cycle < 20; cycle++) {
            space.reset(0, NodeMask.all(nodes));
            List<NodeMask> table =
                    Stream.generate(() -> NodeMask.all(nodes)).limit(MINUTES).toList();
            NodeMask held = some(nodes, dice);
            for (int hold = 0; hold < 30; hold++) {
                // The same nodes again make slices that overlap and merge.
                held = dice.nextBoolean() ? held : some(nodes, dice);
                int from = dice.nextInt(MINUTES);
                int to = from + 1 + dice.nextInt(15);
                space.hold(held, 60L * from, 60L * to);
                for (int minute = from; minute < Math.min(to, MINUTES); minute++) {
                    table.get(minute).andNot(held);
                }
                int first = dice.nextInt(MINUTES);
                int last = first + dice.nextInt(MINUTES - first);
                compare(space, table, dice.nextBoolean() ? held : some(nodes, dice), first, last);
            }
        }
    }

    private static void compare(NodeSpace space, List<NodeMask> table, NodeMask asked, int from, int to) {
        List<Long> changes = IntStream.range(0, MINUTES)
                .filter(minute -> minute == 0 || !table.get(minute).equals(table.get(minute - 1)))
                .mapToObj(minute -> 60L * minute)
                .toList();
        assertThat(IntStream.rangeClosed(0, space.sliceAt(space.end())).mapToObj(space::begin))
                .isEqualTo(changes);

        int first = space.sliceAt(60L * from);
        int last = space.sliceAt(60L * to);
        NodeMask unheld = asked.copy();
        space.keepUnheld(unheld, first, last);
        assertThat(unheld).isEqualTo(freeThroughout(table, asked, from, to));

        int release = space.nextRelease(asked, first, last, Times.NEVER);
        assertThat(release == NodeSpace.NONE ? -1 : space.begin(release) / 60)
                .isEqualTo(IntStream.range(from + 1, MINUTES)
                        .filter(minute ->
                                !table.get(minute - 1).containsAll(freeThroughout(table, asked, minute, minute)))
                        .filter(minute -> space.sliceAt(60L * minute) <= last + 2)
                        .findFirst()
                        .orElse(last + 3 < changes.size() ? (int) (changes.get(last + 3) / 60) : -1));

        assertThat(space.firstConflict(asked, 60L * from, 60L * to + 60))
                .isEqualTo(IntStream.rangeClosed(from, to)
                        .filter(minute -> !table.get(minute).containsAll(asked))
                        .mapToLong(minute -> space.begin(space.sliceAt(60L * minute)))
                        .findFirst()
                        .orElse(Times.NEVER));

        int needed = (asked.count() + 1) / 2;
        assertThat(space.blockingSlice(asked.copy(), first, last, needed))
                .isEqualTo(IntStream.rangeClosed(from, to)
                        .filter(minute ->
                                freeThroughout(table, asked, minute, to).count() < needed)
                        .map(minute -> space.sliceAt(60L * minute))
                        .max()
                        .orElse(first));
    }

    private static NodeMask freeThroughout(List<NodeMask> table, NodeMask asked, int from, int to) {
        NodeMask free = asked.copy();
        table.subList(from, to + 1).forEach(free::and);
        return free;
    }

    private static NodeMask some(int nodes, Random dice) {
        NodeMask mask = new NodeMask(nodes);
        for (int runs = 1 + dice.nextInt(3); runs > 0; runs--) {
            int first = dice.nextInt(nodes);
            IntStream.range(first, Math.min(nodes, first + 1 + dice.nextInt(1 + nodes / 8)))
                    .forEach(mask::add);
        }
        return mask;
    }
}
