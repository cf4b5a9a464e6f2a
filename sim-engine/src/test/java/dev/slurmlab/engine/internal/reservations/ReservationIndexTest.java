package dev.slurmlab.engine.internal.reservations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The index and its cache against a walk through every reservation in order of creation. */
class ReservationIndexTest {
    private static final int NODES = 70;

    @Property(seed = "1", tries = 200)
    void theyAnswerAsAPlainWalkDoes(@ForAll Random random) {
        ReservationIndex index = new ReservationIndex(NODES);
        TrialCache cache = new TrialCache(index);
        List<AdvanceReservation> all = new ArrayList<>();
        for (int step = 0; step < 80; step++) {
            if (all.isEmpty() || random.nextInt(3) > 0) {
                all.add(new AdvanceReservation("r" + step, step, NODES));
                index.put(redraw(all.get(all.size() - 1), random));
            } else if (random.nextBoolean()) {
                index.put(redraw(all.get(random.nextInt(all.size())), random));
            } else {
                index.remove(all.remove(random.nextInt(all.size())));
            }
            cache.forget();
            long from = random.nextInt(100);
            long length = 1L + random.nextInt(40);
            NodeMask asked = someNodes(random, 8);
            for (long now : new long[] {0, 0, 7}) {
                List<AdvanceReservation> overlapping = all.stream()
                        .filter(one -> one.overlaps(now, from, length))
                        .toList();
                assertThat(index.overlapping(now, from, length)).containsExactlyInAnyOrderElementsOf(overlapping);
                assertTakes(overlapping, now, asked, nodes -> index.take(nodes, now, from, length, null));
                assertTakes(overlapping, now, asked, nodes -> cache.take(nodes, now, from, length));
                assertTakes(
                        overlapping.stream().filter(one -> one.maintenance).toList(),
                        now,
                        asked,
                        nodes -> index.take(nodes, now, from, length, one -> one.maintenance));
            }
            assertThat(index.nextStart(from))
                    .isEqualTo(all.stream()
                            .filter(one -> !one.floats && one.start >= from)
                            .mapToLong(one -> one.start)
                            .min()
                            .orElse(Times.NEVER));
        }
    }

    private static void assertTakes(
            List<AdvanceReservation> binding, long now, NodeMask asked, ToLongFunction<NodeMask> take) {
        NodeMask left = asked.copy();
        long earliestEnd = Times.NEVER;
        for (AdvanceReservation one : binding) {
            earliestEnd = one.nodes.intersects(left) ? Math.min(earliestEnd, one.end(now)) : earliestEnd;
            left.andNot(one.nodes);
        }
        NodeMask answer = asked.copy();
        assertThat(take.applyAsLong(answer)).isEqualTo(earliestEnd);
        assertThat(answer).isEqualTo(left);
    }

    private static AdvanceReservation redraw(AdvanceReservation reservation, Random random) {
        reservation.start = random.nextInt(100);
        reservation.duration = 1L + random.nextInt(30);
        reservation.floats = random.nextInt(30) == 0;
        reservation.maintenance = random.nextBoolean();
        reservation.nodes = someNodes(random, 3);
        return reservation;
    }

    /** Few nodes are in play, on both sides of a word's edge, so that reservations often share one. */
    private static NodeMask someNodes(Random random, int most) {
        return NodeMask.of(
                NODES, random.ints(random.nextInt(most + 1), 60, NODES).toArray());
    }
}
