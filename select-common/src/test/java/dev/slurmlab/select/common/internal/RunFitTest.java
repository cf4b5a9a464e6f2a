package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Demand;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunFitTest {
    /** The nodes that best fit takes, or none if they are not enough. */
    private static int[] fit(FakeEngine engine, RunFit.Style style, Demand.Builder demand, NodeMask candidates) {
        Workspace space = engine.space;
        OfferRule rule = engine.rule(demand);
        boolean fits = space.offers.gather(rule, candidates.words())
                && space.choice.begin(rule)
                && new RunFit(space, style).fill(rule);
        return fits ? space.choice.nodes().toArray() : new int[0];
    }

    private static Demand.Builder nodes(int count) {
        return Demand.builder(0).cpus(count).minNodes(count).wantedNodes(count).maxNodes(count);
    }

    @Test
    void takesTheTightestRunOrElseTheLargest() {
        FakeEngine engine = new FakeEngine(FakeEngine.nodes(11, node -> 1));
        NodeMask idle = NodeMask.of(11, 0, 1, 2, 4, 5, 7, 8, 9, 10);
        assertThat(fit(engine, RunFit.Style.LINEAR, nodes(2), idle)).containsExactly(4, 5);
        assertThat(fit(engine, RunFit.Style.LINEAR, nodes(5), idle)).containsExactly(4, 7, 8, 9, 10);
        assertThat(fit(engine, RunFit.Style.LINEAR, nodes(3).contiguous(true), idle))
                .containsExactly(0, 1, 2);
        assertThat(fit(engine, RunFit.Style.LINEAR, nodes(5).contiguous(true), idle))
                .isEmpty();
    }

    @Test
    void goesUpwardsFromARequiredNodeAndThenDownwards() {
        FakeEngine engine = new FakeEngine(FakeEngine.nodes(6, node -> 1));
        for (boolean contiguous : List.of(false, true)) {
            Demand.Builder demand = nodes(3).requiredNodes(List.of(4)).contiguous(contiguous);
            assertThat(fit(engine, RunFit.Style.CONS_RES, demand, NodeMask.all(6)))
                    .containsExactly(3, 4, 5);
        }
    }

    @Test
    void onlyConsTresEndsARunWhereTheWeightChanges() {
        FakeEngine engine = new FakeEngine(IntStream.range(0, 130)
                .mapToObj(node -> FakeEngine.node(node, 1)
                        .weight(node >= 62 && node < 66 ? 1 : 2)
                        .build())
                .toList());
        assertThat(fit(engine, RunFit.Style.CONS_TRES, nodes(5), NodeMask.all(130)))
                .containsExactly(0, 62, 63, 64, 65);
        assertThat(fit(engine, RunFit.Style.CONS_RES, nodes(5), NodeMask.all(130)))
                .containsExactly(0, 1, 2, 3, 4);
    }

    @Test
    void agreesWithBestFitNodeByNode() {
        Random random = new Random(1);
        for (int size : List.of(50, 128, 200)) {
            FakeEngine engine = new FakeEngine(FakeEngine.nodes(size, node -> 2 + 2 * random.nextInt(2)));
            for (int trial = 0; trial < 200; trial++) {
                engine.changeAtRandom(random);
                NodeMask candidates = FakeEngine.randomMask(random, size, 0.5 + random.nextDouble() / 2);
                int cpus = 1 + random.nextInt(size);
                int[] expected = plainBestFit(
                        IntStream.range(0, size)
                                .map(node -> candidates.contains(node) ? engine.freeCores(node, 0) : 0)
                                .toArray(),
                        cpus);
                engine.exhaustive = trial % 2 == 0;
                assertThat(fit(
                                engine,
                                RunFit.Style.LINEAR,
                                Demand.builder(0).cpus(cpus).maxNodes(size),
                                candidates))
                        .isEqualTo(expected);
            }
        }
    }

    /** Uses up the offers that it takes. */
    private static int[] plainBestFit(int[] offers, int cpus) {
        NodeMask taken = new NodeMask(offers.length);
        int left = cpus;
        while (left > 0) {
            int best = -1;
            int bestSum = 0;
            for (int first = 0; first < offers.length; first++) {
                int sum = Arrays.stream(offers, first, offers.length)
                        .takeWhile(offer -> offer > 0)
                        .sum();
                boolean beginsRun = first == 0 || offers[first - 1] == 0;
                if (beginsRun && (bestSum >= left ? sum >= left && sum < bestSum : sum > bestSum)) {
                    best = first;
                    bestSum = sum;
                }
            }
            if (best < 0) {
                return new int[0];
            }
            for (int node = best; left > 0 && node < offers.length && offers[node] > 0; node++) {
                taken.add(node);
                left -= offers[node];
                offers[node] = 0;
            }
        }
        return taken.toArray();
    }
}
