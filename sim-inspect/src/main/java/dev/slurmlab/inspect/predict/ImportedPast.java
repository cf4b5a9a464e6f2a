package dev.slurmlab.inspect.predict;
import dev.slurmlab.formats.history.KnownAt;

import com.google.common.collect.Sets;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.replay.StartingUsage;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what was known at a moment of a real history: the records as an export made then would have shown them. */
final class ImportedPast {
    private ImportedPast() {}

    static Past at(RunStore store, long now, List<Plugin> plugins, Warnings warnings) {
        List<JobRecord> records;
        try (Stream<JobRecord> all = store.jobs()) {
            records = all.filter(job -> job.submit() <= now)
                    .map(job -> KnownAt.row(job, now))
                    .sorted(Comparator.comparingLong((JobRecord job) -> lastSeen(job, now))
                            .thenComparingLong(JobRecord::id))
                    .toList();
        }
        RunTimes runTimes = new RunTimes();
        records.forEach(job -> runTimes.add(job, now));
        long since = RecentPast.since(ImportedInputs.site(store), now);
        List<JobRecord> recent =
                records.stream().filter(job -> lastSeen(job, now) >= since).toList();
        RunInputs known = known(store, recent, since, now, plugins, warnings);
        long origin = known.workload().origin().orElse(store.began());

        List<WorkloadEvent> events = new ArrayList<>();
        Map<Integer, Past.Unfinished> unfinished = new HashMap<>();
        Map<String, Integer> pending = new LinkedHashMap<>();
        try (Stream<Submission> all = JobEvents.submissions(known.workload())) {
            all.forEachOrdered(submission -> {
                JobRecord job = recent.get((int) submission.location().line() - 1);
                if (!job.state().isEnded()) {
                    unfinished.put(events.size(), new Past.Unfinished(job, job.started() ? now - job.start() : -1));
                    if (!job.started()) {
                        pending.put(job.displayId(), events.size());
                    }
                }
                events.add(job.state() == JobState.PENDING ? waitingAgain(submission) : submission);
            });
        }
        Optional<Window> window = known.workload().window().map(whole -> whole.narrowed(now + 1, Times.NEVER));
        RunInputs inputs =
                new RunInputs(Past.knownAt(known.site(), now), Past.workload(events, origin, window, now), 1, plugins);
        return new Past(
                surveyed(inputs, now, warnings), events, origin, since, now, unfinished, pending, runTimes, true);
    }

    /** The recent records as a history that is placed, not scheduled, up to now. */
    private static RunInputs known(
            RunStore store, List<JobRecord> recent, long since, long now, List<Plugin> plugins, Warnings warnings) {
        Export export = ImportedInputs.export(store);
        long complete = Math.min(now + 1, export.window().map(Window::since).orElse(store.began()));
        Window window = new Window(complete, now + 1, now + 1, Times.NEVER);
        RunInputs inputs = recent.isEmpty()
                ? new RunInputs(
                        ImportedInputs.site(store),
                        Past.workload(List.of(), store.began(), Optional.of(window), now),
                        1,
                        plugins)
                : ImportedInputs.load(
                        store,
                        recent::stream,
                        new Export(store.ended(), Optional.of(window), export.showsUsage(), List.of(), Map.of()),
                        plugins,
                        warnings);
        // Usage that is older than the jobs which are left out has decayed too, and sshare's is of a later day.
        boolean forgets = since > complete || (export.showsUsage() && now < store.ended());
        return forgets ? inputs.withSite(StartingUsage.withUsage(inputs.site(), Map.of())) : inputs;
    }

    /** A job that was requeued and waits has its last run behind it. */
    private static Submission waitingAgain(Submission job) {
        if (job.recorded().isEmpty()) {
            return job;
        }
        List<Submission.EarlierRun> runs = new ArrayList<>(job.earlierRuns());
        runs.add(new Submission.EarlierRun(job.recorded().get(), JobState.PREEMPTED));
        Set<JobRequest.Flag> flags = Sets.union(job.request().flags(), Set.of(JobRequest.Flag.REQUEUE));
        return job.toBuilder()
                .recorded(Optional.empty())
                .neverRan(true)
                .earlierRuns(runs)
                .request(job.request().toBuilder().flags(flags).build())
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
            return inputs.withSite(site);
        }
    }

    private static long lastSeen(JobRecord job, long now) {
        return job.state().isEnded() ? job.end() : now;
    }

    
}
