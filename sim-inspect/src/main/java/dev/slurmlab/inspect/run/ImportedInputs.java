package dev.slurmlab.inspect.run;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.formats.history.UnknownUsers;
import dev.slurmlab.formats.replay.Coverage;
import dev.slurmlab.formats.replay.SiteHistory;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.query.Meta;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the inputs of a simulation from a store's records, in the way that {@code run} makes them from an export. */
public final class ImportedInputs {
    /** The stored fact that holds an imported history's whole window. */
    private static final String WINDOW = "history_window";

    private static final String HIDDEN = "private_data";

    private ImportedInputs() {}

    public static void saveHidden(String hidden, RunStore.Writer store) {
        if (!hidden.isEmpty()) {
            store.meta(HIDDEN, hidden);
        }
    }

    /** Whether PrivateData hid other users' jobs, so that the queue and the nodes cannot be rebuilt. */
    public static boolean lacksOthersJobs(RunStore store) {
        return store.meta(HIDDEN).orElse("").contains("jobs");
    }

    /** Whether the cluster's state can be worked out from the run: it has its configuration, and everyone's jobs. */
    public static boolean canRebuild(RunStore store) {
        return RunInputs.hasSite(store) && !lacksOthersJobs(store);
    }

    public static void saveWindow(Window window, RunStore.Writer store) {
        store.meta(WINDOW, window.since() + "," + window.from() + "," + window.until() + "," + window.stop());
        store.window(window.counted());
    }

    /** The window of a history that was imported without one, as release 0.1.0 imported them all. */
    public static Optional<TimeSpan> findWindow(RunStore store) {
        if (!store.isImported() || store.lastSubmission() == Times.UNKNOWN) {
            return Optional.empty();
        }
        Coverage coverage = new SiteHistory(Optional.empty(), Export.NONE, List.of()).newCoverage();
        try (Stream<JobRecord> jobs = store.jobs()) {
            jobs.forEach(coverage::add);
        }
        return Optional.of(coverage.window(Optional.empty()))
                .filter(window -> window.until() < Times.NEVER)
                .map(Window::counted);
    }

    /** The whole history as a workload, on its site. */
    public static RunInputs load(RunStore store, List<Plugin> plugins, Warnings warnings) {
        return load(store, store::jobs, export(store), false, plugins, warnings);
    }

    /** What was known of the export. A store that has a window has a site that was brought into line with it. */
    public static Export export(RunStore store) {
        Optional<Window> window = store.meta(WINDOW)
                .map(text -> Splitter.on(',')
                        .splitToStream(text)
                        .mapToLong(Long::parseLong)
                        .toArray())
                .map(times -> new Window(times[0], times[1], times[2], times[3]));
        return new Export(
                Times.UNKNOWN,
                window,
                store.isImported() && window.isEmpty(),
                List.of(),
                Map.of(),
                store.meta(HIDDEN).orElse(""));
    }

    /** Some of the store's records as a workload. The line of a submission's place counts its last record from 1. */
    public static RunInputs load(
            RunStore store,
            Supplier<Stream<JobRecord>> records,
            Export export,
            boolean keepsLimits,
            List<Plugin> plugins,
            Warnings warnings) {
        Site site = site(store);
        List<String> columns = store.meta(Meta.COLUMNS)
                .orElse(Histories.REPLAY_FIELDS.replace(',', '\n'))
                .lines()
                .toList();
        Set<String> clusters = Set.copyOf(
                Splitter.on(',').splitToList(store.meta(Meta.CLUSTERS).orElse("")));
        History history = History.of(
                        records,
                        columns,
                        clusters,
                        ReadOptions.of(site.zone(), warnings).withSkipBadRows(true))
                .ofSite(site);
        history = UnknownUsers.applyTo(history, site.settings());
        SiteHistory whole = new SiteHistory(Optional.of(site), export, history.columns());
        if (keepsLimits) {
            whole.keepLimits();
        }
        whole.read(history, warnings);
        // The import made the changes that the history calls for, but to a listing's limits, and then those of --set.
        boolean amended = store.meta(WINDOW).isPresent() || !store.isImported();
        Site stored = isListed(store, Times.NEVER) ? whole.raiseLimits(site) : site;
        return new RunInputs(amended ? stored : whole.amend(site), history.workload(whole), 1, plugins);
    }

    /** The stored site, freed of any span that its sim.conf set for another workload. */
    public static Site site(RunStore store) {
        Site site = RunInputs.storedSite(store)
                .orElseThrow(() -> new InputException(
                        "this history was imported without its configuration",
                        "import it again, with slurmlab import EXPORT --config CONFIG --out DIR"));
        Settings kept = site.settings().without("TimeStart", "SecondsBeforeFirstJob", "TimeStop", "WarmStart");
        return site.toBuilder().settings(kept).build();
    }

    /** Whether the store holds the controller's own listing of that moment. */
    public static boolean isListed(RunStore store, long time) {
        return time >= store.ended()
                && ListedJob.isIn(store.meta(Meta.COLUMNS).orElse("").lines().toList());
    }
}
