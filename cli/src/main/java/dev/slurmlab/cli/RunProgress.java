package dev.slurmlab.cli;

import com.google.common.base.Suppliers;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.inspect.internal.output.Figures;
import dev.slurmlab.inspect.internal.run.RunInputs;
import java.time.ZoneId;
import java.util.function.Supplier;

/** Shows how far a simulation has come, and keeps the bar out of the way of its warnings. */
final class RunProgress implements RunListener, Warnings, AutoCloseable {
    private final ProgressBar bar;
    private final Warnings warnings;
    private final ZoneId zone;
    private final Supplier<Long> submissions;
    private long arrived;
    private long rejected;
    private long jobs;

    RunProgress(ProgressBar bar, RunInputs inputs, Warnings warnings) {
        this.bar = bar;
        this.warnings = warnings;
        zone = inputs.site().zone();
        submissions = Suppliers.memoize(inputs.workload()::submissions);
    }

    @Override
    public void submitted(Job job) {
        arrived++;
    }

    @Override
    public void rejected(Rejection rejection) {
        rejected++;
    }

    @Override
    public void recorded(JobRecord record) {
        if (!bar.isShown() || record.requeued() || record.end() == Times.UNKNOWN) {
            return;
        }
        jobs++;
        // An array is one submission and many records, so the jobs ended may outrun the submissions.
        long ended = Math.min(jobs, arrived);
        if (bar.isDue()) {
            double done = (double) (ended + rejected) / Math.max(1, submissions.get());
            bar.draw(done, Figures.count(jobs, "job") + " ended, " + Times.format(record.end(), zone));
        }
    }

    @Override
    public void warn(Location location, String message) {
        bar.clear();
        warnings.warn(location, message);
    }

    @Override
    public void close() {
        bar.close();
    }
}
