package dev.slurmlab.inspect.predict;

import com.google.common.collect.Sets;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.history.KnownAt;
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
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real history as an export made at some moment would have shown it, with its jobs placed when and where they ran. */
public final class RebuiltPast {
    private static final long DAY = 86_400;
    private static final long LEAST_STEP = 30;
    private static final long RUN_TIMES_SPAN = 90 * DAY;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private record Entry(Submission submission, JobRecord record) {}

    private final long now;
    private final boolean listed;
    private final long since;
    private final long complete;
    private final long origin;
    private final List<JobRecord> records;
    private final List<Entry> entries = new ArrayList<>();
    private final RunInputs inputs;

    /** @param reach from when finished jobs are wanted, if that is earlier than their usage matters */
    private RebuiltPast(RunStore store, long now, long reach, List<Plugin> plugins, Warnings warnings) {
        this.now = now;
        listed = ImportedInputs.isListed(store, now);
        since = Math.min(reach, RecentPast.since(ImportedInputs.site(store), now));
        try (Stream<JobRecord> all =
                store.jobsDuring(new TimeSpan(Math.max(0, Math.min(since, now - RUN_TIMES_SPAN)), now + 1))) {
            records = all.filter(job -> job.submit() <= now)
                    .map(job -> KnownAt.row(job, now))
                    .sorted(Comparator.comparingLong((JobRecord job) -> lastSeen(job, now))
                            .thenComparingLong(JobRecord::id))
                    .toList();
        }
        List<JobRecord> recent =
                records.stream().filter(job -> lastSeen(job, now) >= since).toList();
        RunInputs known = known(store, recent, since, now, plugins, warnings);
        origin = known.workload().origin().orElse(store.began());
        try (Stream<Submission> all = JobEvents.submissions(known.workload())) {
            all.forEachOrdered(submission -> {
                JobRecord job = recent.get((int) submission.location().line() - 1);
                entries.add(new Entry(job.state() == JobState.PENDING ? waitingAgain(submission) : submission, job));
            });
        }
        Optional<Window> window = known.workload().window().map(whole -> whole.narrowed(now + 1, Times.NEVER));
        complete = Math.max(since, window.map(Window::since).orElse(since));
        List<WorkloadEvent> events =
                entries.stream().<WorkloadEvent>map(Entry::submission).toList();
        inputs = new RunInputs(Past.knownAt(known.site(), now), Past.workload(events, origin, window, now), 1, plugins);
    }

    /** A run in which nothing is scheduled up to {@code now}, and which is true to the records from {@code reach} on. */
    public static RunInputs inputs(RunStore store, long now, long reach, List<Plugin> plugins, Warnings warnings) {
        return new RebuiltPast(store, now, reach, plugins, warnings).inputs;
    }

    /** A moment as it was known then, and what the records say by now of the jobs that waited, by position. */
    record Earlier(Past past, Map<Integer, JobRecord> waiting) {}

    /** The last moment, and some earlier ones, the latest first, which are made when they are asked for. */
    record Moments(Past last, List<Supplier<Earlier>> earlier) {}

    static Moments at(RunStore store, long now, int earlier, long span, List<Plugin> plugins, Warnings warnings) {
        return new RebuiltPast(store, now, now - span - 7 * DAY, plugins, warnings).moments(earlier, span, warnings);
    }

    /** Plays the past once: for its warnings, its usage, and any associations that must be made from it. */
    private Moments moments(int count, long span, Warnings warnings) {
        Refusals refusals = new Refusals();
        List<Supplier<Earlier>> earlier = new ArrayList<>();
        try (Simulation simulation =
                inputs.simulation().warnings(warnings).listener(refusals).build()) {
            // The first fifth of a short past is left to learn run times from.
            long step = Math.min(span, (now - complete) * 4 / 5) / Math.max(1, count);
            // Moments closer together than this would all show the same queue.
            for (int back = step >= LEAST_STEP ? count : 0; back > 0; back--) {
                long moment = now - back * step + step / 2;
                simulation.runUntil(moment);
                Site site = siteAt(simulation.state());
                earlier.add(0, () -> at(moment, site, SlurmsWord.NONE));
            }
            simulation.runUntil(now);
            refusals.warn(warnings);
            SlurmsWord word = listed ? SlurmsWord.of(records, simulation.state()) : SlurmsWord.NONE;
            return new Moments(at(now, siteAt(simulation.state()), word).past(), earlier);
        }
    }

    private boolean needsFinishedJobs() {
        return RecentPast.hasBudgets(inputs.site().accounts());
    }

    /** The site with the usage so far as its initial usage, so that a future need not play the finished jobs again. */
    private Site siteAt(ClusterState state) {
        Accounts accounts = state.site().accounts();
        Site site = inputs.site().toBuilder().accounts(accounts).build();
        if (needsFinishedJobs()) {
            return site;
        }
        List<Share> shares = state.shares();
        int[] parents = accounts.parents();
        double[] own = shares.stream().mapToDouble(Share::rawUsage).toArray();
        for (int index = 0; index < own.length; index++) {
            if (parents[index] >= 0) {
                own[parents[index]] -= shares.get(index).rawUsage();
            }
        }
        Map<List<String>, Double> usage = new HashMap<>();
        for (int index = 0; index < own.length; index++) {
            usage.put(StartingUsage.keyOf(accounts.associations().get(index)), Math.max(0, own[index]));
        }
        return StartingUsage.withUsage(site, usage);
    }

    private Earlier at(long moment, Site site, SlurmsWord word) {
        List<Entry> submitted = entries.stream()
                .filter(entry -> origin + entry.submission.time() <= moment)
                .toList();
        Set<Long> awaited = submitted.stream()
                .filter(entry -> lastSeen(entry.record, Times.NEVER) > moment)
                .flatMap(entry ->
                        NUMBER.matcher(entry.submission.request().dependency()).results())
                .map(number -> Long.parseLong(number.group()))
                .collect(Collectors.toSet());
        boolean whole = needsFinishedJobs();
        List<WorkloadEvent> events = new ArrayList<>();
        List<Submission> finished = new ArrayList<>();
        Map<Integer, Past.Unfinished> unfinished = new HashMap<>();
        Map<String, Integer> pending = new LinkedHashMap<>();
        Map<Integer, JobRecord> waiting = new TreeMap<>();
        for (Entry entry : submitted) {
            JobRecord job = KnownAt.row(entry.record, moment);
            if (!job.state().isEnded()) {
                unfinished.put(events.size(), new Past.Unfinished(job, job.started() ? moment - job.start() : -1));
                if (!job.started()) {
                    pending.put(job.displayId(), events.size());
                    waiting.put(events.size(), entry.record);
                }
                events.add(
                        moment == now
                                ? entry.submission
                                : entry.submission.toBuilder()
                                        .cancelAfter(OptionalLong.empty())
                                        .earlierRuns(List.of())
                                        .build());
            } else if (whole
                    || awaited.contains(job.id())
                    || awaited.contains(job.jobId().number())) {
                events.add(entry.submission);
            } else {
                finished.add(entry.submission);
            }
        }
        RunTimes runTimes = new RunTimes();
        records.stream()
                .filter(job -> job.started() && job.start() <= moment)
                .forEach(job -> runTimes.add(KnownAt.row(job, moment), moment));
        long usageFrom = whole ? inputs.workload().window().map(Window::since).orElse(origin) : moment + 1;
        Window window = new Window(Math.min(usageFrom, moment + 1), moment + 1, Times.NEVER, Times.NEVER);
        RunInputs then = new RunInputs(
                Past.knownAt(site, moment),
                Past.workload(events, origin, Optional.of(window), moment),
                1,
                inputs.plugins());
        return new Earlier(
                new Past(then, events, finished, origin, since, moment, unfinished, pending, runTimes, true, word),
                waiting);
    }

    /** The recent records as a history that is placed, not scheduled, up to now. */
    private static RunInputs known(
            RunStore store, List<JobRecord> recent, long since, long now, List<Plugin> plugins, Warnings warnings) {
        Export export = ImportedInputs.export(store);
        long complete = Math.min(now + 1, export.window().map(Window::since).orElse(store.began()));
        Window window = new Window(complete, now + 1, now + 1, now + 1);
        RunInputs inputs = recent.isEmpty()
                ? new RunInputs(
                        ImportedInputs.site(store),
                        Past.workload(List.of(), store.began(), Optional.of(window), now),
                        1,
                        plugins)
                : ImportedInputs.load(
                        store,
                        recent::stream,
                        new Export(
                                store.ended(),
                                Optional.of(window),
                                export.showsUsage(),
                                List.of(),
                                Map.of(),
                                export.hidden()),
                        ImportedInputs.isListed(store, now),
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

    private static long lastSeen(JobRecord job, long now) {
        return job.state().isEnded() ? job.end() : now;
    }
}
