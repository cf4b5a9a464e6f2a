package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Demand;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The ledger and the caches over it, against sums over the running jobs, while jobs come and go. */
class LedgerTest {
    private static final int SIZE = 150;

    private final Random random = new Random(1);
    private final FakeEngine engine = new FakeEngine(FakeEngine.nodes(SIZE, node -> node % 7 == 0 ? 2 : 4));
    private final Ledger ledger = engine.space.ledger;

    /** Few times, so that cached answers are asked for again after a change. */
    private void afterEachChange(LongConsumer checkAtTime) {
        for (int change = 0; change < 150; change++) {
            engine.changeAtRandom(random);
            checkAtTime.accept(10L * random.nextInt(6));
        }
    }

    private static long[] where(IntPredicate test) {
        return NodeMask.of(SIZE, IntStream.range(0, SIZE).filter(test).toArray())
                .words();
    }

    @Test
    void tellsWhatEachNodeWillHaveFree() {
        afterEachChange(time -> {
            for (int node = 0; node < SIZE; node += 3) {
                int place = ledger.freeAt(node, ReleaseOrder.lastKeyAt(time));
                assertThat(ledger.lastRead[place + Ledger.FREE_CORES]).isEqualTo(engine.freeCores(node, time));
                assertThat(ledger.lastRead[place + Ledger.FREE_MEMORY]).isEqualTo(engine.freeMemory(node, time));
            }
        });
    }

    @Test
    void futureMasksShowTheIdleAndThePartlyUsedNodes() {
        FutureMasks masks = new FutureMasks(ledger, new WordSpan(ledger.wordVersions.length));
        int[] cores = engine.space.machine.cores;
        afterEachChange(time -> {
            FutureMasks.Future future = masks.after(ReleaseOrder.lastKeyAt(time));
            assertThat(future.idle()).isEqualTo(where(node -> engine.freeCores(node, time) == cores[node]));
            assertThat(future.open()).isEqualTo(where(node -> engine.freeCores(node, time) % cores[node] != 0));
        });
    }

    @Test
    void readinessShowsTheNodesThatOfferSomething() {
        OfferRule rule = engine.rule(Demand.builder(0).minCpusPerNode(3).memoryPerNode(950));
        Readiness readiness = new Readiness.Pool(engine.space.machine, ledger).of(rule);
        afterEachChange(time -> {
            long[] ready = where(node -> engine.freeCores(node, time) >= 3 && engine.freeMemory(node, time) >= 950);
            long[] asked = FakeEngine.randomMask(random, SIZE, 0.5).words();
            long[] idle = new FutureMasks(ledger, new WordSpan(asked.length))
                    .after(ReleaseOrder.lastKeyAt(time))
                    .idle();
            for (int word = 0; word < asked.length; word++) {
                asked[word] &= ~idle[word];
                assertThat(readiness.readyBy(ReleaseOrder.lastKeyAt(time), word, asked[word]))
                        .isEqualTo(ready[word] & asked[word]);
            }
        });
    }

    @Test
    void offersSufficeExactlyUpToTheFreeCores() {
        afterEachChange(time -> {
            NodeMask candidates = FakeEngine.randomMask(random, SIZE, 0.5);
            int free = Arrays.stream(candidates.toArray())
                    .map(node -> engine.freeCores(node, time))
                    .sum();
            engine.space.view.showAt(time);
            for (int cpus = free; cpus <= free + 1; cpus++) {
                OfferRule rule = engine.rule(Demand.builder(0).cpus(cpus).maxNodes(SIZE));
                assertThat(engine.space.offers.suffice(rule, candidates.words()))
                        .isEqualTo(cpus == free);
                assertThat(engine.space.offers.gather(rule, candidates.words())).isEqualTo(cpus == free);
            }
        });
    }
}
