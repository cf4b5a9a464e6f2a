package dev.slurmlab.inspect.internal.sacct;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.internal.history.Histories;
import dev.slurmlab.formats.internal.history.History;
import dev.slurmlab.formats.internal.text.ReadOptions;
import dev.slurmlab.inspect.internal.run.RunInputs;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.internal.Database;
import dev.slurmlab.store.internal.Meta;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loads real history into a run's store, filling in what the queries need and an export does not say. */
public final class Import {
    /** The last release that said Reserved for Planned. */
    private static final Release BEFORE_PLANNED = new Release(22, 5);

    private static final Pattern DURATION = Pattern.compile("\\d{1,9}|(\\d{1,4}-)?\\d\\d(:\\d\\d){1,2}");

    /** How many records were stored, how many were dropped as repeats, and the time that they cover. */
    public record Result(long jobs, long duplicates, TimeSpan span) {}

    private final RunStore.Writer store;
    private final Set<String> columns = new LinkedHashSet<>();
    private final Set<String> clusters = new TreeSet<>();
    private long exported;

    private Import(RunStore.Writer store) {
        this.store = store;
    }

    public static Result run(List<Path> exports, ReadOptions options, Optional<Site> site, Path dir, boolean force) {
        List<History> histories =
                exports.stream().map(path -> Histories.read(path, options)).toList();
        try (RunStore.Writer store = RunStore.create(dir, force)) {
            Import loader = new Import(store);
            for (int i = 0; i < exports.size(); i++) {
                store.markImported();
                loader.load(histories.get(i), Location.of(exports.get(i).toString()), options.warnings());
            }
            loader.describe(site, options.warnings());
            store.commit();
        }
        try (Database run = Database.open(dir)) {
            return new Result(run.jobCount(), run.duplicates(), new TimeSpan(run.began(), run.ended()));
        }
    }

    private void load(History history, Location file, Warnings warnings) {
        columns.addAll(history.columns());
        boolean hasEligible = history.columns().contains("Eligible");
        if (!hasEligible && !history.columns().contains("Submit")) {
            warnings.warn(file, "the export has neither Submit nor Eligible, so waits and queue lengths are unknown");
        } else if (!hasEligible) {
            warnings.warn(file, "the export has no Eligible, so jobs count as pending from their submission");
        }
        try (Stream<JobRecord> records = history.records()) {
            Relay.forEach(records, job -> add(hasEligible ? job : eligibleAtOnce(job)));
        }
    }

    private static JobRecord eligibleAtOnce(JobRecord job) {
        return job.toBuilder()
                .eligible(job.submit() == Times.UNKNOWN ? job.start() : job.submit())
                .build();
    }

    private void add(JobRecord job) {
        clusters.add(job.columns().getOrDefault("Cluster", ""));
        long suspended = seconds(job, "Suspended");
        long until = job.end();
        if (job.started() && until == Times.UNKNOWN) {
            // A running job tells when the export was made.
            until = job.start() + Math.max(seconds(job, "Elapsed"), seconds(job, "ElapsedRaw")) + suspended;
            exported = Math.max(exported, until);
        }
        store.recorded(job.started() && suspended > 0 ? withSuspension(job, suspended, until) : job);
    }

    /** Only the total is exported. It is put in the middle of the run, or at its end if the job is still suspended. */
    private static JobRecord withSuspension(JobRecord job, long seconds, long until) {
        long running = Math.max(0, until - job.start() - seconds);
        TimeSpan span = job.state() == JobState.SUSPENDED
                ? new TimeSpan(job.start() + running, Times.NEVER)
                : new TimeSpan(job.start() + running / 2, until - (running - running / 2));
        return job.toBuilder().suspensions(List.of(span)).build();
    }

    /** A kept duration, or 0 if there is none that can be read; its text is kept either way. */
    private static long seconds(JobRecord job, String column) {
        String text = job.columns().get(column);
        if (text == null || !DURATION.matcher(text).matches()) {
            return 0;
        }
        return text.contains(":") ? Durations.parse(text) : Long.parseLong(text);
    }

    private void describe(Optional<Site> site, Warnings warnings) {
        clusters.remove("");
        if (clusters.size() > 1) {
            warnings.warn(
                    Location.NONE,
                    "the jobs are of several clusters (" + String.join(", ", clusters)
                            + "); only sacct -M tells them apart");
        }
        store.meta(Meta.CLUSTER, String.join(",", clusters));
        site.ifPresent(known -> {
            store.began(known, 0);
            RunInputs.saveSite(known, store);
        });
        if (columns.contains("Reserved")
                && !site.map(known -> known.settings().has("SlurmVersion")).orElse(false)) {
            store.meta(Meta.RELEASE, BEFORE_PLANNED.toString());
        }
        store.meta(Meta.COLUMNS, String.join("\n", columns));
        store.ended(exported);
    }
}
