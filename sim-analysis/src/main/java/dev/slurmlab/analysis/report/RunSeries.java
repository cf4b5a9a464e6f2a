package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What was in use, running and waiting over the time of a run. */
public final class RunSeries {
    /** A quantity that is followed over time. Those with a TRES are amounts of it; the others count jobs. */
    public enum Quantity {
        CPUS("CPUs", "cpus_in_use", Tres.CPU),
        MEMORY("Memory", "memory_in_use_mb", Tres.MEM),
        GPUS("GPUs", "gpus_in_use", Tres.GPU),
        WAITING("Waiting", "jobs_waiting", ""),
        RUNNING("Running", "jobs_running", "");

        final String title;
        final String key;
        final String tres;

        Quantity(String title, String key, String tres) {
            this.title = title;
            this.key = key;
            this.tres = tres;
        }
    }

    static final List<Quantity> RESOURCES = List.of(Quantity.CPUS, Quantity.MEMORY, Quantity.GPUS);

    private final Bins bins;
    private final Map<Quantity, Load> loads = new EnumMap<>(Quantity.class);

    public RunSeries(Bins bins) {
        this.bins = bins;
    }

    public void add(JobRecord job) {
        long now = bins.span().end();
        load(Quantity.WAITING)
                .add(JobRecords.queued(job, now), (double) job.jobId().count());
        for (TimeSpan span : JobRecords.running(job, now)) {
            load(Quantity.RUNNING).add(span, 1);
            for (Quantity resource : RESOURCES) {
                load(resource).add(span, (double) job.allocated().get(resource.tres));
            }
        }
    }

    Bins bins() {
        return bins;
    }

    public double[] means(Quantity quantity) {
        return load(quantity).means();
    }

    private Load load(Quantity quantity) {
        return loads.computeIfAbsent(quantity, unused -> new Load(bins));
    }
}
