package dev.slurmlab.formats.workload;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.history.KnownAt;
import dev.slurmlab.formats.history.UnknownUsers;
import dev.slurmlab.formats.internal.config.SiteFolder;
import dev.slurmlab.formats.internal.config.SiteText;
import dev.slurmlab.formats.internal.config.SubmitScripts;
import dev.slurmlab.formats.replay.Narrowing;
import dev.slurmlab.formats.replay.SiteHistory;
import dev.slurmlab.formats.replay.Snapshot;
import dev.slurmlab.formats.replay.StartingUsage;
import dev.slurmlab.formats.settings.NeededSettings;
import dev.slurmlab.formats.text.ReadOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a site and its workload, once, as every command takes them. It is set up, then asked, by one thread. */
public final class SiteInputs {
    private record Read(
            Site site, Optional<Workload> workload, Optional<History> history, Optional<SiteHistory> whole) {}

    private final Path config;
    private final ReadOptions options;
    private List<String> overrides = List.of();
    private List<Path> accountFiles = List.of();
    private NeededSettings needed = NeededSettings.OPEN;
    private boolean accountsReplace;
    private Optional<Path> workloadFile = Optional.empty();
    private Optional<Path> eventsFile = Optional.empty();
    private Optional<String> from = Optional.empty();
    private Optional<String> until = Optional.empty();
    private long knownAt = Times.NEVER;
    private SiteFolder.@Nullable Contents contents;
    private @Nullable Workload events;
    private @Nullable Site present;
    private @Nullable Read read;

    public SiteInputs(Path config, ReadOptions options) {
        this.config = config;
        this.options = options;
    }

    public SiteInputs set(List<String> assignments) {
        overrides = List.copyOf(assignments);
        return this;
    }

    public SiteInputs keep(NeededSettings settings) {
        needed = settings;
        return this;
    }

    public SiteInputs accounts(List<Path> files) {
        accountFiles = List.copyOf(files);
        return this;
    }

    public SiteInputs workload(Optional<Path> file) {
        workloadFile = file;
        return this;
    }

    /** Adds the scontrol lines of an events file to the site's outages and reservations. */
    public SiteInputs events(Optional<Path> file) {
        eventsFile = file;
        return this;
    }

    /** Narrows a history's window. */
    public SiteInputs between(Optional<String> start, Optional<String> end) {
        from = start;
        until = end;
        return this;
    }

    /** Moves the beginning of a history's window later. */
    public SiteInputs from(long time) {
        return between(Optional.of(Long.toString(time)), until);
    }

    /** Reads a history as an export made at that moment would have shown it. */
    public SiteInputs knownAt(long time) {
        knownAt = time;
        return this;
    }

    /** The same inputs with other files in place of some. Accounts that define users replace those of the folder. */
    public SiteInputs with(Optional<Path> otherConfig, Optional<Path> otherAccounts, Optional<Path> otherWorkload) {
        SiteInputs copy = new SiteInputs(otherConfig.orElse(config), options)
                .keep(needed)
                .set(overrides)
                .accounts(otherAccounts.map(List::of).orElse(accountFiles))
                .workload(otherWorkload.or(() -> workloadFile))
                .events(eventsFile)
                .between(from, until);
        copy.accountsReplace = otherAccounts.isPresent();
        if (otherConfig.isEmpty() && otherAccounts.isEmpty()) {
            copy.contents = contents();
            copy.events = events;
        }
        return copy;
    }

    /** The site without a word on its nodes' states, for reading its settings. */
    public Site described() {
        return contents().site();
    }

    /** The site as its files describe it today, for a workload that is not its history. */
    public Site presentSite() {
        if (present == null) {
            contents().warnOfNodesOut(contents().site(), options.warnings());
            present = withEvents(contents().site());
        }
        return present;
    }

    /** Whether the workload is a history. One that cannot be found or recognised is none; reading it says why. */
    public boolean hasHistory() {
        ReadOptions quiet = readOptions().withWarnings(Warnings.IGNORE);
        try {
            return workloadFile(Warnings.IGNORE)
                    .flatMap(path -> Workloads.history(options.files().open(path), quiet))
                    .isPresent();
        } catch (InputException e) {
            return false;
        }
    }

    public Optional<Path> workloadFile(Warnings warnings) {
        return workloadFile.or(() -> new SiteFolder(config, options.files())
                .findWorkload(contents().site().settings(), warnings));
    }

    /** The site on which the {@link #workload} runs. For a history, that is the site as it was. */
    public Site site() {
        return read().site;
    }

    /** The workload that was named; else {@code workload.*} in the folder; else the one that sim.conf names. */
    public Optional<Workload> workload() {
        return read().workload;
    }

    /** What really happened, if the workload is a history: its own cluster's records, with runaways bounded. */
    public Optional<History> history() {
        return read().history;
    }

    /** The window that export.conf gives this history, if it describes it. */
    public Optional<Window> statedWindow(Path history) {
        return exportFor(List.of(history)).window();
    }

    /** Another configuration's site, for this workload. A history changes there only what it changes here. */
    public Site siteOf(SiteInputs other) {
        return read().whole
                .map(whole -> other.overridden(whole.amend(other.unedited())))
                .orElseGet(other::presentSite);
    }

    /** Reads histories that are being imported. Give the answer each record, finish it, and pass it to {@link #siteOf}. */
    public SiteHistory survey(List<String> columns, List<Path> exports) {
        return new SiteHistory(Optional.of(unedited()), exportFor(exports), columns);
    }

    public Site siteOf(SiteHistory whole) {
        Site site = overridden(whole.amend(unedited()));
        contents().warnOfNodesOut(site, options.warnings());
        return site;
    }

    /** The site with this script as its job_submit.lua. */
    public Site withScript(Site site, Path script) {
        return SubmitScripts.withScript(site, script, options.files());
    }

    /** The site with the job_submit.lua beside a configuration, if it names that plugin and has no script yet. */
    public Site withOwnScript(Site site, Path itsConfig) {
        return new SiteFolder(itsConfig, options.files()).withOwnScript(site);
    }

    /** How to read the site's histories: an export names its zone. */
    public ReadOptions readOptions() {
        return options.withZone(contents().site().zone());
    }

    private SiteFolder.Contents contents() {
        if (contents == null) {
            contents = readFolder(overrides, options);
        }
        return contents;
    }

    private SiteFolder.Contents readFolder(List<String> changes, ReadOptions reading) {
        SiteFolder.Contents all =
                new SiteFolder(config, options.files()).read(accountFiles, accountsReplace, changes, reading);
        return new SiteFolder.Contents(needed.applyTo(all.site()), all.export(), all.nodesOut());
    }

    /** A history proves what the files should have said, and must not undo what --set changes in them. */
    private Site unedited() {
        List<String> global =
                overrides.stream().filter(word -> !SiteText.editsEntity(word)).toList();
        Site whole = contents().site();
        Site site = global.size() == overrides.size()
                ? whole
                : readFolder(global, options.withWarnings(Warnings.IGNORE)).site();
        return withEvents(
                knownAt != Times.NEVER && contents().export().showsUsage()
                        ? StartingUsage.withUsage(site, Map.of())
                        : site);
    }

    private Site overridden(Site site) {
        return SiteText.override(
                site, overrides.stream().filter(SiteText::editsEntity).toList(), Warnings.IGNORE);
    }

    private Export exportFor(List<Path> histories) {
        boolean own = histories.size() == 1
                && new SiteFolder(config, options.files())
                        .isOwnWorkload(histories.get(0), contents().site().settings());
        return own || (Snapshot.is(config) && histories.equals(Snapshot.exports(config)))
                ? contents().export()
                : contents().export().withoutWindow();
    }

    private Read read() {
        if (read == null) {
            Optional<Path> file = workloadFile(options.warnings());
            Optional<History> history =
                    file.flatMap(path -> Workloads.history(options.files().open(path), readOptions()));
            read = history.isPresent() ? ofHistory(file.orElseThrow(), history.get()) : ofWorkload(file);
        }
        return read;
    }

    private Read ofHistory(Path file, History all) {
        Site files = unedited();
        History history = UnknownUsers.applyTo(all.ofSite(files), files.settings());
        Export export = exportFor(List.of(file));
        if (knownAt != Times.NEVER) {
            history = KnownAt.history(history, knownAt);
            export = KnownAt.export(export, knownAt);
        }
        SiteHistory whole = SiteHistory.of(Optional.of(files), export, history, options.warnings());
        Site site = siteOf(whole);
        History real = history.quietly().mapped(whole::bounded);
        return new Read(
                site, Optional.of(narrowed(history.workload(whole), site)), Optional.of(real), Optional.of(whole));
    }

    private Read ofWorkload(Optional<Path> file) {
        Site site = presentSite();
        Optional<Workload> workload = file.map(path -> Workloads.read(path, readOptions()));
        if (workload.flatMap(Workload::window).isPresent()
                && contents().export().showsUsage()) {
            options.warnings()
                    .warn(
                            Location.NONE,
                            "sshare's usage is the result of this history, and is set aside; with the export itself as the workload, the usage before it is worked out");
            site = StartingUsage.withUsage(site, Map.of());
        }
        Site known = site;
        return new Read(site, workload.map(jobs -> narrowed(jobs, known)), Optional.empty(), Optional.empty());
    }

    private Workload narrowed(Workload workload, Site site) {
        return new Narrowing(from, until, site, options.warnings()).applyTo(workload);
    }

    private Site withEvents(Site site) {
        if (eventsFile.isEmpty()) {
            return site;
        }
        Workload commands = events == null
                ? Workloads.read(
                        eventsFile.get(),
                        options.withZone(site.zone()).withFields(List.of()).withStrict(false))
                : events;
        events = commands;
        long origin = commands.origin()
                .orElseThrow(() -> new InputException(
                        Location.of(eventsFile.get().toString()),
                        "the file does not say when its times begin",
                        "give it a first line such as: # origin=1740988800"));
        List<AdminCommand> all = new ArrayList<>(site.commands());
        try (Stream<WorkloadEvent> lines = commands.events()) {
            lines.forEach(event -> all.add(shifted(event, origin)));
        }
        all.sort(Comparator.comparingLong(AdminCommand::time));
        return site.toBuilder().commands(all).build();
    }

    private static AdminCommand shifted(WorkloadEvent event, long origin) {
        if (event instanceof AdminCommand command) {
            return new AdminCommand(
                    origin + command.time(), command.verb(), command.targets(), command.options(), command.location());
        }
        throw new InputException(event.location(), "--events takes no jobs", "keep only the lines of scontrol");
    }

    /** What of other users PrivateData hid from whoever exported the site. */
    public String hidden() {
        return contents().export().hidden();
    }
}
