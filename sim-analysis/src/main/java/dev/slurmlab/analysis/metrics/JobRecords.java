package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.energy.Footprint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the analyses need to know of a record beyond its fields. */
public final class JobRecords {

    /** The cause under which jobs are counted that would have started, but have no work to do. */
    public static final String LEFT = "left at their turn, having never run in the history";

    private JobRecords() {}

    /** When the job was eligible and waiting, counting up to {@code now}; empty if it never became eligible. */
    public static TimeSpan queued(JobRecord job, long now) {
        if (job.started()) {
            return new TimeSpan(job.start() - job.waitSeconds(), job.start());
        }
        long until = endOr(job, now);
        return new TimeSpan(job.eligible() == Times.UNKNOWN ? until : Math.min(job.eligible(), until), until);
    }

    /** When the job ran, between its suspensions, counting up to {@code now}. */
    public static List<TimeSpan> running(JobRecord job, long now) {
        if (!job.started()) {
            return List.of();
        }
        long from = job.start();
        long until = Math.max(from, endOr(job, now));
        if (job.suspensions().isEmpty()) {
            return List.of(new TimeSpan(from, until));
        }
        List<TimeSpan> spans = new ArrayList<>();
        for (TimeSpan pause : job.suspensions()) {
            spans.add(new TimeSpan(from, Math.max(from, Math.min(pause.start(), until))));
            from = Math.max(from, Math.min(pause.end(), until));
        }
        spans.add(new TimeSpan(from, until));
        return spans;
    }

    /** What a second of the job's run is billed; its CPUs where there is no billing. */
    public static long billing(JobRecord job) {
        return job.allocated().get(job.allocated().has(Tres.BILLING) ? Tres.BILLING : Tres.CPU);
    }

    /** Why a job has not started: its reason if it is still pending, else the state in which it ended. */
    public static String whyNotStarted(JobRecord job) {
        if (job.reason().equals(JobRecord.NEVER_RAN)) {
            return LEFT;
        }
        return job.state() == JobState.PENDING && !job.reason().isEmpty()
                ? job.reason()
                : job.state().name();
    }

    /** Slurm's message, with the line that sbatch prints before it. */
    public static String whyRejected(String message, String detail) {
        return detail.isEmpty() ? message : message + " (" + detail + ")";
    }

    private static long endOr(JobRecord job, long now) {
        return job.end() == Times.UNKNOWN ? now : job.end();
    }

    /** The energy, CO2 and cost of one run up to {@code now}, as far as its site gives them. */
    public static Map<Metric, Double> footprint(JobRecord job, Site site, long now) {
        Map<Metric, Double> figures = new LinkedHashMap<>();
        Energy.of(site).filter(any -> job.started()).ifPresent(energy -> {
            Footprint own = running(job, now).stream()
                    .map(span -> energy.over(span, energy.of(job)))
                    .reduce(Footprint.NONE, Footprint::plus);
            if (energy.hasWatts()) {
                figures.put(Metric.ENERGY, own.joules() / Footprint.JOULES_PER_KWH);
            }
            if (energy.hasCarbon()) {
                figures.put(Metric.CO2, own.grams() / 1e3);
            }
            if (energy.hasCost()) {
                figures.put(Metric.COST, own.money());
            }
        });
        return figures;
    }
}
