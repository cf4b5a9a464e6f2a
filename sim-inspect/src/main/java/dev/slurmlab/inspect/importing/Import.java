package dev.slurmlab.inspect.importing;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.ControllerPlan;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.history.Amounts;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.formats.replay.Coverage;
import dev.slurmlab.formats.replay.SiteHistory;
import dev.slurmlab.formats.replay.Snapshot;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.Meta;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Loads real history into a run's store, filling in what the queries need and an export does not say. */
public final class Import {
    /** The last release that said Reserved for Planned. */
    private static final Release BEFORE_PLANNED = new Release(22, 5);

    /** How many records were stored, how many were dropped as repeats, and the time that they cover. */
    public record Result(long jobs, long duplicates, TimeSpan span) {}

    private final RunStore.Writer store;
    private final Optional<SiteInputs> inputs;
    private final List<String> columns;
    private final SiteHistory whole;
    private final DistinctRuns distinct;
    private final Set<String> clusters = new TreeSet<>();
    private final NamedNodes nodes = new NamedNodes();

    /** The requeues so far of each job that the controller lists as unfinished, by id. */
    private final Map<Long, Integer> listed = new HashMap<>();

    private long lastKnown;

    private Import(RunStore.Writer store, Optional<SiteInputs> inputs, List<Path> exports, List<History> histories) {
        this.store = store;
        this.inputs = inputs;
        columns = histories.stream()
                .flatMap(history -> history.columns().stream())
                .distinct()
                .toList();
        whole = inputs.map(site -> site.survey(columns, exports))
                .orElseGet(() -> new SiteHistory(Optional.empty(), Export.NONE, columns));
        if (ListedJob.isIn(columns)) {
            whole.keepLimits();
        }
        distinct = new DistinctRuns(whole::add, exports.size());
        for (History history : histories) {
            if (ListedJob.isIn(history.columns())) {
                history.forEach((job, where) -> {
                    if (!job.state().isEnded()) {
                        listed.put(job.id(), job.restarts());
                    }
                });
            }
        }
    }

    public static Result run(
            List<Path> exports, ReadOptions given, Optional<SiteInputs> site, Path dir, Output output) {
        ReadOptions options = site.map(SiteInputs::readOptions).orElse(given);
        List<History> histories =
                exports.stream().map(path -> Histories.read(path, options)).toList();
        try (RunStore.Writer store = RunStore.create(dir, output)) {
            Import loader = new Import(store, site, exports, histories);
            if (exports.isEmpty()) {
                store.markImported();
            }
            for (int i = 0; i < exports.size(); i++) {
                store.markImported();
                loader.load(histories.get(i), Location.of(exports.get(i).toString()), options.warnings());
            }
            loader.describe(options.warnings());
            RunInputs.saveRowsLeftOut(options.files().rowsLeftOut(), store);
            store.commit();
        }
        try (Database run = Database.open(dir)) {
            return new Result(run.jobCount(), run.duplicates(), new TimeSpan(run.began(), run.ended()));
        }
    }

    /** Makes a snapshot's folder a run as well. */
    public static Result ofSnapshot(Path folder, SiteInputs site) {
        Path made = folder.resolve("run");
        ReadOptions options = site.readOptions();
        Result result = run(
                Snapshot.exports(folder), options, Optional.of(site), made, new Output(false, options.files()::opened));
        try {
            try (Stream<Path> files = Files.list(made)) {
                for (Path file : files.toList()) {
                    Files.move(file, folder.resolve(file.getFileName()));
                }
            }
            Files.delete(made);
        } catch (IOException e) {
            throw Output.failure(folder, e);
        }
        return result;
    }

    private void load(History history, Location file, Warnings warnings) {
        boolean hasEligible = history.columns().contains("Eligible");
        if (!hasEligible && !history.columns().contains("Submit")) {
            warnings.warn(file, "the export has neither Submit nor Eligible, so waits and queue lengths are unknown");
        } else if (!hasEligible) {
            warnings.warn(file, "the export has no Eligible, so jobs count as pending from their submission");
        }
        Optional<Site> site = inputs.map(SiteInputs::described);
        String own = site.map(known -> known.settings().text("ClusterName", ""))
                .filter(name -> history.clusters().contains(name))
                .orElse("");
        boolean ofControllers = history.clusters().size() > 1
                && site.filter(known -> ControllerPlan.of(known).size() > 1).isPresent();
        if (ofControllers) {
            history.ofSite(site.orElseThrow()).forEach((job, where) -> distinct.add(job, file));
        }
        Coverage coverage = whole.newCoverage();
        List<JobRecord> inDoubt = new ArrayList<>();
        try (Stream<JobRecord> records = history.records((job, where) -> nodes.add(job.nodeList(), where))) {
            Stream<JobRecord> rows =
                    listed.isEmpty() || ListedJob.isIn(history.columns()) ? records : besideListing(records);
            Stream<JobRecord> surveyed = rows.map(row -> {
                JobRecord job = hasEligible ? row : eligibleAtOnce(row);
                coverage.add(job);
                if (!ofControllers && (own.isEmpty() || History.isOf(own, job))) {
                    distinct.add(job, file);
                }
                return job;
            });

            Relay.forEach(surveyed, job -> {
                if (Coverage.isInDoubt(job)) {
                    inDoubt.add(job);
                } else {
                    add(job);
                }
            });
        }
        inDoubt.forEach(job -> add(coverage.bounded(job)));
        distinct.endExport();
        lastKnown = Math.max(lastKnown, coverage.lastKnown());
    }

    /** The controller knows more of an unfinished job than accounting does, and whether a run was its last. */
    private Stream<JobRecord> besideListing(Stream<JobRecord> records) {
        return records.filter(job -> job.state().isEnded() || !listed.containsKey(job.id()))
                .map(job -> listed.getOrDefault(job.id(), 0) > job.restarts()
                        ? job.toBuilder().requeued(true).build()
                        : job);
    }

    private static JobRecord eligibleAtOnce(JobRecord job) {
        return job.toBuilder()
                .eligible(job.submit() == Times.UNKNOWN ? job.start() : job.submit())
                .build();
    }

    private void add(JobRecord job) {
        clusters.add(job.columns().getOrDefault("Cluster", ""));
        long suspended = job.started() ? Amounts.suspended(job) : 0;
        store.recorded(
                suspended > 0 || (job.started() && job.state() == JobState.SUSPENDED)
                        ? withSuspension(job, suspended)
                        : job);
    }

    /** Only the total is exported. It is put in the middle of the run, or at its end if the job is still suspended. */
    private static JobRecord withSuspension(JobRecord job, long seconds) {
        long until = job.end() == Times.UNKNOWN ? job.start() + Amounts.elapsed(job) + seconds : job.end();
        long running = Math.max(0, until - job.start() - seconds);
        TimeSpan span = job.state() == JobState.SUSPENDED
                ? new TimeSpan(job.start() + running, Times.NEVER)
                : new TimeSpan(job.start() + running / 2, until - (running - running / 2));
        return job.toBuilder().suspensions(List.of(span)).build();
    }

    private void describe(Warnings warnings) {
        clusters.remove("");
        if (clusters.size() > 1) {
            warnings.warn(
                    Location.NONE,
                    "the jobs are of several clusters (" + String.join(", ", clusters)
                            + "); only sacct -M tells them apart");
        }
        store.meta(Meta.CLUSTER, String.join(",", clusters));
        store.meta(Meta.CLUSTERS, String.join(",", clusters).toLowerCase(Locale.ROOT));
        distinct.finish();
        whole.finish(warnings);
        Window window = whole.window();
        boolean dated = columns.containsAll(List.of("Submit", "Start")) && window.until() < Times.NEVER;
        if (dated) {
            ImportedInputs.saveWindow(window, store);
        }
        long ended = dated && window.until() > lastKnown + 1 ? window.until() : lastKnown;
        Optional<Site> site = inputs.map(known -> known.siteOf(whole));
        site.ifPresent(known -> {
            store.began(known, 0);
            RunInputs.saveSite(known, store);
            addWithheldNodes(known, new TimeSpan(Math.min(window.since(), ended), ended));
        });
        if (columns.contains("Reserved")
                && !site.map(known -> known.settings().has("SlurmVersion")).orElse(false)) {
            store.meta(Meta.RELEASE, BEFORE_PLANNED.toString());
        }
        inputs.ifPresent(known -> ImportedInputs.saveHidden(known.hidden(), store));
        store.meta(Meta.COLUMNS, String.join("\n", columns));
        store.ended(ended);
    }

    /** Stores the site's outages and reservations, by running it without jobs. */
    private void addWithheldNodes(Site site, TimeSpan span) {
        if (site.commands().isEmpty()
                && site.cluster().nodes().stream().allMatch(node -> node.state() == Node.State.UP)) {
            return;
        }
        long start = Math.max(
                2,
                site.commands().stream()
                        .mapToLong(AdminCommand::time)
                        .filter(time -> time > 0)
                        .reduce(span.start(), Math::min));
        Site bare = Site.builder(site.cluster())
                .commands(site.commands())
                .zone(site.zone())
                .settings(Settings.of("TimeStart=" + start, "PriorityType=priority/basic"))
                .build();
        // A command that names no job does nothing but keep the run going.
        AdminCommand last = new AdminCommand(
                Math.max(0, span.end() - start), AdminCommand.Verb.HOLD, List.of(), Settings.NONE, Location.NONE);
        RunListener withheld = new RunListener() {
            @Override
            public void outage(NodeOutage outage) {
                store.outage(outage);
            }

            @Override
            public void reservation(Reservation reservation) {
                store.reservation(reservation);
            }
        };
        Simulation.of(bare, Workload.of(List.of(last)))
                .warnings(Warnings.IGNORE)
                .listener(withheld)
                .run();
    }
}
