package dev.slurmlab.benchmarks;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One question to select/cons_tres, asked for each waiting job in turn while the cluster stands still. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class SelectionBenchmark {
    private final SplittableRandom dice = new SplittableRandom(1);
    private Fitter[] fitters = {};
    private NodeMask candidates = new NodeMask(0);
    private Estimate estimate = new Estimate(0);
    private long now;
    private int next;

    @Setup
    public void prepare(Backlog backlog) {
        fitters = backlog.queue().stream()
                .map(entry -> backlog.selector().prepare(entry.demand()))
                .toArray(Fitter[]::new);
        candidates = NodeMask.all(backlog.nodes);
        estimate = new Estimate(backlog.nodes);
        now = backlog.now();
    }

    private Fitter nextFitter() {
        next = next + 1 == fitters.length ? 0 : next + 1;
        return fitters[next];
    }

    @Benchmark
    public boolean mayFitNow() {
        return nextFitter().mayFitNow(candidates);
    }

    /** The candidates differ each time, so that no earlier placement can be used again. */
    @Benchmark
    public long willRun() {
        int left = dice.nextInt(candidates.size());
        int right = dice.nextInt(candidates.size());
        candidates.remove(left);
        candidates.remove(right);
        long start = willRunAgain();
        candidates.add(left);
        candidates.add(right);
        return start;
    }

    @Benchmark
    public long willRunAgain() {
        return nextFitter().willRun(candidates, List.of(), now, Times.NEVER, estimate);
    }

    /** Gathers offers and chooses nodes, as if the cluster were idle. */
    @Benchmark
    public boolean placement() {
        return nextFitter().canEverRun(candidates);
    }
}
