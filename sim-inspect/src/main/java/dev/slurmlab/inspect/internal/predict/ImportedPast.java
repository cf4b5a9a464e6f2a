package dev.slurmlab.inspect.internal.predict;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.internal.history.Resubmission;
import dev.slurmlab.inspect.internal.output.Figures;
import dev.slurmlab.inspect.internal.run.ImportedInputs;
import dev.slurmlab.inspect.internal.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds what was known at a moment of a real history: the records as an export made then would have shown them. */
final class ImportedPast {
    private ImportedPast() {}

    static Past at(RunStore store, long now, List<Plugin> plugins, Warnings warnings) {
        Site site = RecentPast.warmStarted(Past.knownAt(ImportedInputs.site(store), now), now);
        List<JobRecord> records;
        try (Stream<JobRecord> all = store.jobs()) {
            records = all.filter(job -> job.submit() <= now)
                    .map(job -> asOf(job, now))
                    .sorted(Comparator.comparingLong((JobRecord job) -> lastSeen(job, now))
                            .thenComparingLong(JobRecord::id))
                    .toList();
        }
        RunTimes runTimes = new RunTimes();
        records.forEach(job -> runTimes.add(job, now));

        List<WorkloadEvent> events = new ArrayList<>();
        Map<Integer, Past.Unfinished> unfinished = new HashMap<>();
        Map<String, Integer> pending = new LinkedHashMap<>();
        long since = RecentPast.since(site, now);
        Stream<JobRecord> recent = records.stream().filter(job -> lastSeen(job, now) >= since);
        // Unfinished jobs get drawn run times here, so the readers' warning about them would be untrue.
        Warnings others = (location, message) -> {
            if (!message.startsWith(Resubmission.UNFINISHED)) {
                warnings.warn(location, message);
            }
        };
        ImportedInputs.resubmit(store, recent, others, (job, submission) -> {
            if (!job.state().isEnded()) {
                unfinished.put(events.size(), new Past.Unfinished(job, job.started() ? now - job.start() : -1));
                if (!job.started()) {
                    pending.put(job.displayId(), events.size());
                }
            }
            events.add(job.state().isEnded() || job.timeLimit() > 0 ? submission : withMaxTime(submission, site));
        });
        RunInputs inputs = new RunInputs(site, ImportedInputs.workload(events, store.began()), 1, plugins);
        return new Past(
                surveyed(inputs, now, warnings),
                events,
                store.began(),
                since,
                now,
                unfinished,
                pending,
                runTimes,
                true);
    }

    /** The readers guess a missing limit from the run time, which an unfinished job does not have yet. */
    private static Submission withMaxTime(Submission job, Site site) {
        List<String> named = job.request().partitions();
        long limit = site.cluster().partitions().stream()
                .filter(partition -> named.isEmpty() ? partition.isDefault() : named.contains(partition.name()))
                .mapToLong(Partition::maxTime)
                .min()
                .orElse(0);
        return job.toBuilder()
                .request(job.request().toBuilder().timeLimit(limit).build())
                .runTime(Submission.UNTIL_KILLED)
                .build();
    }

    /** Plays the past once, for its warnings and for any associations that must be made from it. */
    private static RunInputs surveyed(RunInputs inputs, long now, Warnings warnings) {
        List<Rejection> refused = new ArrayList<>();
        RunListener listener = new RunListener() {
            @Override
            public void rejected(Rejection rejection) {
                refused.add(rejection);
            }
        };
        try (Simulation simulation =
                inputs.simulation().warnings(warnings).listener(listener).build()) {
            simulation.runUntil(now + 1);
            if (!refused.isEmpty()) {
                warnings.warn(
                        Location.NONE,
                        "the configuration refuses " + Figures.count(refused.size(), "job")
                                + " of the history, which the prediction lacks; the first is "
                                + refused.get(0).submission().label() + ": "
                                + refused.get(0).message());
            }
            Site site = inputs.site().toBuilder()
                    .accounts(simulation.state().site().accounts())
                    .build();
            return new RunInputs(site, inputs.workload(), inputs.seed(), inputs.plugins());
        }
    }

    private static long lastSeen(JobRecord job, long now) {
        return job.state().isEnded() ? job.end() : now;
    }

    private static JobRecord asOf(JobRecord job, long now) {
        if (job.state().isEnded() && job.end() <= now) {
            return job;
        }
        Map<String, String> columns = new LinkedHashMap<>(job.columns());
        columns.keySet().removeAll(List.of("Elapsed", "ElapsedRaw"));
        JobRecord.Builder known = job.toBuilder()
                .end(Times.UNKNOWN)
                .exitCode(0)
                .requeued(false)
                .suspensions(List.of())
                .columns(columns);
        if (job.started() && job.start() <= now) {
            return known.state(JobState.RUNNING).build();
        }
        return known.state(JobState.PENDING)
                .eligible(job.eligible() > now ? Times.UNKNOWN : job.eligible())
                .start(Times.UNKNOWN)
                .allocated(Tres.NONE)
                .nodeList("")
                .build();
    }
}
