package dev.slurmlab.benchmarks;

import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** What happens every PriorityCalcPeriod: usage is decayed and charged, and every waiting job gets a new priority. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class FairShareBenchmark {
    @Benchmark
    public long refresh(Backlog backlog) {
        PriorityPolicy policy = backlog.priority();
        long sum = policy.refresh();
        for (QueueEntry entry : backlog.queue()) {
            sum += policy.refreshed(entry);
        }
        return sum;
    }
}
