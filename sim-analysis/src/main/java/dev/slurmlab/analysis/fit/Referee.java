package dev.slurmlab.analysis.fit;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.slurmlab.analysis.validate.RealJobs;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Replays a history on versions of its site, and says which comes nearer to what happened. */
final class Referee {
    private static final int REPLICAS = 2;

    /** An error within this factor of the replicas' distance from each other is Slurm's own chaos. */
    private static final double CHAOS = 1.3;

    private static final int LEAST_JOBS = 30;

    /** The replicas of one version. */
    record Replayed(Site site, List<RealJobs.Starts> replicas) {}

    private final RunInputs inputs;
    private final RealJobs real;
    private final AtomicInteger runs = new AtomicInteger();
    private final Map<Site, Replayed> known = new HashMap<>();

    Referee(RunInputs inputs, RealJobs real) {
        this.inputs = inputs.withWorkload(real.workload());
        this.real = real;
    }

    RunInputs inputs() {
        return inputs;
    }

    int runs() {
        return runs.get();
    }

    Replayed replay(Site site) {
        return known.computeIfAbsent(
                site,
                absent -> new Replayed(site, Replicas.run(REPLICAS, site, index -> {
                    runs.incrementAndGet();
                    return real.replay(Replicas.of(inputs.withSite(site), index).simulation());
                })));
    }

    /** The positions of the jobs that were submitted at such moments, pass a test, and are accepted by a replay. */
    int[] jobs(LongPredicate submitted, Predicate<JobRecord> test, Replayed accepting) {
        return real.comparable()
                .filter(position -> {
                    JobRecord job = real.records().get(position);
                    return submitted.test(job.submit())
                            && test.test(job)
                            && !accepting.replicas.get(0).wasRefused(position);
                })
                .toArray();
    }

    /** The same, with only a few jobs of each burst, so that no one user decides. */
    int[] sample(LongPredicate submitted, Predicate<JobRecord> test, Replayed accepting) {
        return Bursts.thinned(Ints.asList(jobs(submitted, test, accepting)), real.records()::get)
                .mapToInt(Integer::intValue)
                .toArray();
    }

    Closeness closeness(Replayed replayed, int[] jobs) {
        return Closeness.of(realWaits(jobs), Lists.transform(replayed.replicas, starts -> waits(starts, jobs)));
    }

    /** Whether the replay is as near to the history as to itself, so that nothing is left to explain. */
    boolean agrees(Replayed replayed, int[] jobs) {
        return jobs.length < LEAST_JOBS || closeness(replayed, jobs).error() <= CHAOS * chaos(replayed, jobs);
    }

    /** Whether the error falls by that share, and by more than chance would move it. */
    boolean helps(Replayed before, Replayed after, int[] jobs, ToDoubleFunction<Closeness> measure, double leastGain) {
        if (agrees(before, jobs)) {
            return false;
        }
        double error = measure.applyAsDouble(closeness(before, jobs));
        return error - measure.applyAsDouble(closeness(after, jobs))
                > Math.max(leastGain * error, spread(before, jobs, measure) + spread(after, jobs, measure));
    }

    private double chaos(Replayed replayed, int[] jobs) {
        return Closeness.of(waits(replayed.replicas.get(0), jobs), List.of(waits(replayed.replicas.get(1), jobs)))
                .error();
    }

    private double spread(Replayed replayed, int[] jobs, ToDoubleFunction<Closeness> measure) {
        DoubleSummaryStatistics errors = replayed.replicas.stream()
                .map(starts -> Closeness.of(realWaits(jobs), List.of(waits(starts, jobs))))
                .mapToDouble(measure)
                .summaryStatistics();
        return errors.getMax() - errors.getMin();
    }

    private long[] realWaits(int[] jobs) {
        return Arrays.stream(jobs)
                .mapToLong(job -> real.records().get(job).waitSeconds())
                .toArray();
    }

    private static long[] waits(RealJobs.Starts starts, int[] jobs) {
        return Arrays.stream(jobs).mapToLong(starts::waitOf).toArray();
    }
}
