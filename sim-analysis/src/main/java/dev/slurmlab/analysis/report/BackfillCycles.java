package dev.slurmlab.analysis.report;

import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.inspect.run.RunProgress;
import dev.slurmlab.store.RunStore;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The backfill cycles of a run, averaged over bins of time, with a sentence on where they came from. */
final class BackfillCycles {
    private static final int MOMENTS = 60;
    private static final int MOST_BINS = 200;

    /** What is counted of a cycle. */
    enum Measure {
        QUEUE("Queue length", "queue_length"),
        DEPTH("Depth", "depth"),
        TESTED("Tested for a start", "tested"),
        SECONDS("Cycle time", "cycle_s");

        final String title;
        final String key;

        Measure(String title, String key) {
            this.title = title;
            this.key = key;
        }

        double of(CycleStats cycle) {
            return switch (this) {
                case QUEUE -> cycle.queueLength();
                case DEPTH -> cycle.depth();
                case TESTED -> cycle.tested();
                case SECONDS -> cycle.seconds();
            };
        }
    }

    private final Bins bins;
    private final long[] counts;
    private final Map<Measure, double[]> sums = new EnumMap<>(Measure.class);
    private final String source;

    private BackfillCycles(TimeSpan span, String source) {
        this.source = source;
        bins = Bins.atMost(MOST_BINS, span);
        counts = new long[bins.count() + 1];
    }

    static BackfillCycles absent(String why) {
        return new BackfillCycles(new TimeSpan(0, 0), why);
    }

    static BackfillCycles stored(RunStore store, TimeSpan span) {
        BackfillCycles cycles = new BackfillCycles(span, "Every cycle, as the run stored it with --exhaustive.");
        try (Stream<CycleStats> all = store.cycles()) {
            all.forEach(cycles::add);
        }
        return cycles;
    }

    /**
     * Runs the inputs again, planning in full for a short while at evenly spaced moments, since the fast path reports no
     * cycles. The result counts only if the schedule has the stored one's {@link #fingerprint}.
     */
    static BackfillCycles sampled(RunInputs inputs, TimeSpan span, long storedFingerprint, Warnings warnings) {
        BackfillCycles cycles = new BackfillCycles(
                span,
                "Sampled at up to " + MOMENTS + " evenly spaced moments, by replaying the run and planning in full.");
        long[] replayed = {0};
        RunListener listener = new RunListener() {
            @Override
            public void cycle(CycleStats cycle) {
                cycles.add(cycle);
            }

            @Override
            public void recorded(JobRecord record) {
                replayed[0] += fingerprint(record);
            }
        };
        long interval = inputs.site()
                .settings()
                .options("SchedulerParameters")
                .number("bf_interval", SlurmDefaults.BF_INTERVAL, -1, Long.MAX_VALUE);
        try (Simulation replay = inputs.simulation()
                .warnings(Warnings.IGNORE)
                .listener(listener)
                .listener(new RunProgress(warnings, inputs, 1).listener())
                .build()) {
            sample(replay, Bins.atMost(MOMENTS, span), 2 * Math.max(1, interval) + 2);
        }
        return replayed[0] == storedFingerprint
                ? cycles
                : absent("No cycles are shown, because a replay no longer reproduces this run. Run it again.");
    }

    /** Summed over a run's records, this tells one schedule from another. */
    static long fingerprint(JobRecord record) {
        return (2 * record.id() + 1) * (record.start() * 31 + record.end());
    }

    String source() {
        return source;
    }

    /** Whether cycles were looked for at all. */
    boolean isMeasured() {
        return bins.count() > 0;
    }

    long count() {
        return Arrays.stream(counts).sum();
    }

    /** The times of the bins in which there were cycles. */
    double[] times() {
        return filled().mapToDouble(bin -> (double) bins.start(bin)).toArray();
    }

    /** The means at those {@link #times}. */
    double[] means(Measure measure) {
        return filled().mapToDouble(bin -> sums(measure)[bin] / counts[bin]).toArray();
    }

    double mean(Measure measure) {
        return Arrays.stream(sums(measure)).sum() / count();
    }

    private static void sample(Simulation replay, Bins moments, long seconds) {
        for (int moment = 0; moment < moments.count(); moment++) {
            replay.runUntil(moments.start(moment));
            replay.setDiagnostics(true);
            replay.runUntil(moments.start(moment) + Math.min(seconds, moments.width()));
            replay.setDiagnostics(false);
        }
        replay.run();
    }

    private void add(CycleStats cycle) {
        int bin = bins.of(cycle.time());
        counts[bin]++;
        for (Measure measure : Measure.values()) {
            sums(measure)[bin] += measure.of(cycle);
        }
    }

    private IntStream filled() {
        return IntStream.range(0, counts.length).filter(bin -> counts[bin] > 0);
    }

    private double[] sums(Measure measure) {
        return sums.computeIfAbsent(measure, unused -> new double[counts.length]);
    }
}
