package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.formats.energy.Energy;

/** What a site draws over the time of a run, in kW with its overhead. */
final class PowerSeries {
    private final Energy energy;
    private final Bins bins;
    private final Load all;
    private final Load ofJobs;

    PowerSeries(Energy energy, Bins bins) {
        this.energy = energy;
        this.bins = bins;
        all = new Load(bins);
        ofJobs = new Load(bins);
        all.add(bins.span(), kilowatts(energy.baseline().watts()));
    }

    void add(JobRecord job) {
        if (job.started()) {
            Energy.Draw draw = energy.of(job);
            for (TimeSpan span : JobRecords.running(job, bins.span().end())) {
                all.add(span, kilowatts(draw.watts() - draw.idleWatts()));
                ofJobs.add(span, kilowatts(draw.watts()));
            }
        }
    }

    void add(NodeOutage off) {
        all.add(off.span(), -kilowatts(energy.saving(off.node()).watts()));
    }

    double[] all() {
        return all.means();
    }

    double[] ofJobs() {
        return ofJobs.means();
    }

    private double kilowatts(double watts) {
        return watts * energy.pue() / 1000;
    }
}
