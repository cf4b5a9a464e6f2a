package dev.slurmlab.inspect.run;

import com.google.common.base.Suppliers;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Progress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Shows how far one or more simulations of the same inputs have come, if their warnings go to a terminal. */
public final class RunProgress {
    private static final RunListener DEAF = new RunListener() {};

    private final Warnings warnings;
    private final RunInputs inputs;
    private final int runs;
    private final Supplier<Long> submissions;
    private final AtomicLong settled = new AtomicLong();
    private final AtomicLong jobs = new AtomicLong();
    private final AtomicInteger ended = new AtomicInteger();
    private volatile long time;

    public RunProgress(Warnings warnings, RunInputs inputs, int runs) {
        this.warnings = warnings;
        this.inputs = inputs;
        this.runs = runs;
        submissions = Suppliers.memoize(inputs.workload()::submissions);
    }

    /** A listener for one of the simulations. */
    public RunListener listener() {
        return warnings instanceof Progress progress && progress.isWatched() ? new Listener(progress) : DEAF;
    }

    private Progress.Stage stage(long total) {
        String text = runs == 1
                ? Figures.count(jobs.get(), "job") + " ended, "
                        + Times.format(time, inputs.site().zone())
                : ended.get() + " of " + runs + " runs";
        return ended.get() == runs
                ? Progress.Stage.WORKING
                : new Progress.Stage((double) settled.get() / runs / Math.max(1, total), text);
    }

    private final class Listener implements RunListener {
        private final Progress progress;
        private final long began = System.nanoTime();
        private long waiting;
        private boolean shown;

        Listener(Progress progress) {
            this.progress = progress;
        }

        @Override
        public void submitted(Job job) {
            waiting++;
        }

        @Override
        public void rejected(Rejection rejection) {
            settled.incrementAndGet();
        }

        @Override
        public void recorded(JobRecord record) {
            if (record.requeued() || record.end() == Times.UNKNOWN) {
                return;
            }
            jobs.incrementAndGet();
            time = record.end();
            // An array is one submission and many records, so the jobs ended may outrun the submissions.
            if (waiting > 0) {
                waiting--;
                settled.incrementAndGet();
            }
            // Counting the submissions may take a pass over the workload, which a short run is spared.
            if (!shown && System.nanoTime() - began > 300_000_000) {
                shown = true;
                long total = submissions.get();
                progress.show(() -> stage(total));
            }
        }

        @Override
        public void ended(long last) {
            ended.incrementAndGet();
        }
    }
}
