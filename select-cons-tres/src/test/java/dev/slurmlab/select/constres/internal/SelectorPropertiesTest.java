package dev.slurmlab.select.constres.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.Victim;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SelectorPropertiesTest {
    private static final int STEPS = 40;
    private static final String[] RELEASES = {"19.05", "22.05", "26.05"};

    @Property(seed = "1", tries = 150)
    void shortcutsChangeNoAnswer(@ForAll long seed) {
        RandomBench drawn = new RandomBench(seed, RELEASES);
        Bench bench = drawn.bench;
        Fitter kept = bench.selector.prepare(drawn.demand());
        for (int step = 0; step < STEPS; step++) {
            drawn.step();
            Fitter fitter = step % 2 == 0 ? kept : bench.selector.prepare(drawn.demand());
            NodeMask candidates = drawn.candidates();
            List<Victim> victims = drawn.victims();
            long trialTime = step % 3 == 0 ? drawn.time() : bench.now;
            long giveUpAfter = Math.max(trialTime, drawn.time());
            bench.exhaustive = true;
            // From 24.11 that time is no mere shortcut: it cuts the last batch.
            boolean bounds = bench.site().release().has(Release.Behaviour.WILL_RUN_FROM_TRIAL_TIME);
            List<Object> slow = answers(
                    bench, fitter, candidates, victims, trialTime, bounds ? giveUpAfter : Times.NEVER, giveUpAfter);
            bench.exhaustive = false;
            assertThat(answers(bench, fitter, candidates, victims, trialTime, giveUpAfter, giveUpAfter))
                    .isEqualTo(slow);
        }
    }

    private static List<Object> answers(
            Bench bench,
            Fitter fitter,
            NodeMask candidates,
            List<Victim> victims,
            long trialTime,
            long giveUpAfter,
            long horizon) {
        Estimate estimate = new Estimate(candidates.size());
        long start = fitter.willRun(candidates, victims, trialTime, giveUpAfter, estimate);
        return List.of(
                fitter.mayFitNow(candidates),
                fitter.canEverRun(candidates),
                bench.describe(fitter.place(candidates, victims)),
                start > horizon ? "later" : List.of(start, estimate.nodes(), estimate.cpus(), estimate.memory()));
    }

    @Property(seed = "1", tries = 150)
    void anEstimateComesTrueWhenJobsEndOnTime(@ForAll long seed) {
        RandomBench drawn = new RandomBench(seed, "19.05", "22.05");
        Bench bench = drawn.bench;
        for (int step = 0; step < STEPS; step++) {
            drawn.step();
            drawn.step();
            Fitter fitter = bench.selector.prepare(drawn.demand());
            NodeMask candidates = drawn.candidates();
            Estimate estimate = new Estimate(candidates.size());
            long start = fitter.willRun(candidates, List.of(), bench.now, Times.NEVER, estimate);
            List<Victim> ended = bench.running().stream()
                    .filter(job -> job.expectedEnd() <= start)
                    .map(job -> new Victim(job, PreemptMode.CANCEL))
                    .toList();
            Allocation placed = fitter.place(candidates, ended);
            assertThat(placed == null).isEqualTo(start == Times.NEVER);
            if (placed != null) {
                assertThat(List.of(estimate.nodes(), estimate.cpus(), estimate.memory()))
                        .isEqualTo(List.of(placed.nodes(), placed.totalCpus(), placed.totalMemory()));
            }
        }
    }

    @Property(seed = "1", tries = 150)
    void aRefusalByCountsSurvivesFurtherStartsAndFewerNodes(@ForAll long seed) {
        RandomBench drawn = new RandomBench(seed, RELEASES);
        for (int step = 0; step < STEPS; step++) {
            drawn.step();
            Fitter fitter = drawn.bench.selector.prepare(drawn.demand());
            NodeMask candidates = drawn.candidates();
            if (!fitter.mayFitNow(candidates)) {
                drawn.startOne();
                assertThat(fitter.mayFitNow(candidates)).isFalse();
                candidates.and(drawn.candidates());
                assertThat(fitter.mayFitNow(candidates)).isFalse();
                assertThat(fitter.place(candidates, List.of())).isNull();
            }
        }
    }

    @Property(seed = "1", tries = 150)
    void aPlacementMeetsTheDemandWithinWhatIsFree(@ForAll long seed) {
        RandomBench drawn = new RandomBench(seed, "26.05");
        Bench bench = drawn.bench;
        for (int step = 0; step < STEPS; step++) {
            Demand demand = drawn.demand().toBuilder().jobsPerResource(1).build();
            Allocation placed = bench.selector.prepare(demand).place(drawn.candidates(), List.of());
            if (placed != null) {
                assertMeets(demand, placed);
                bench.start(placed, drawn.time());
            }
        }
        for (int node = 0; node < bench.cluster.size(); node++) {
            assertNotOverbooked(bench, node);
        }
    }

    private static void assertMeets(Demand demand, Allocation placed) {
        assertThat(placed.size()).isBetween(demand.minNodes(), demand.maxNodes());
        assertThat(demand.requiredNodes()).allMatch(placed.nodes()::contains);
        if (demand.contiguous()) {
            assertThat(placed.node(placed.size() - 1) - placed.node(0) + 1).isEqualTo(placed.size());
        }
        if (demand.cpusPerTask() == 1) {
            assertThat(placed.totalCpus()).isGreaterThanOrEqualTo(demand.cpus());
        }
        long gpus = IntStream.range(0, placed.size())
                .mapToLong(i -> placed.gres(i, 0) + placed.gres(i, 1))
                .sum();
        if (!demand.gresPerJob().isEmpty() || !demand.gresPerTask().isEmpty()) {
            assertThat(gpus).isEqualTo(demand.tasks());
        }
    }

    private static void assertNotOverbooked(Bench bench, int node) {
        long[] used = new long[4];
        for (Job job : bench.running()) {
            Allocation held = job.allocation();
            int position = Arrays.binarySearch(held.nodes().toArray(), node);
            if (position >= 0) {
                used[0] += held.cpus(position);
                used[1] += held.memory(position);
                used[2] += held.gres(position, 0);
                used[3] += held.gres(position, 1);
            }
        }
        assertThat(used[0]).isLessThanOrEqualTo(bench.cluster.node(node).usableCpus());
        assertThat(used[1]).isLessThanOrEqualTo(bench.cluster.node(node).usableMemory());
        assertThat(Math.max(used[2], used[3])).isLessThanOrEqualTo(2);
    }
}
