package dev.slurmlab.formats.internal.config;

import static dev.slurmlab.formats.internal.config.ConfReader.isSame;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.history.Export;
import dev.slurmlab.formats.internal.accounts.AccountFiles;
import dev.slurmlab.formats.internal.forms.WorkloadForms;
import dev.slurmlab.formats.internal.swf.SwfHeader;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that a CONFIG argument stands for, and reads them. */
public final class SiteFolder {
    private static final int MAX_FILES = 1000;

    /** What the files say, and the nodes that scontrol showed as down or drained. */
    public record Contents(Site site, Export export, List<Setting> nodesOut) {
        /** Names those of these nodes that are out for the whole of a run on {@code used}. */
        public void warnOfNodesOut(Site used, Warnings warnings) {
            Cluster cluster = used.cluster();
            List<Setting> out = nodesOut.stream()
                    .filter(node -> cluster.indexOf(node.value()) >= 0
                            && cluster.node(cluster.indexOf(node.value())).state() != Node.State.UP)
                    .toList();
            if (!out.isEmpty()) {
                warnings.warn(
                        out.get(0).location(),
                        "nodes that were down or drained at the export stay so: "
                                + Hosts.brief(out.stream().map(Setting::value).toList())
                                + "; --set NodeName.ALL.State=UP resumes them");
            }
        }
    }

    private final Path config;
    private final InputFiles inputs;
    private final Path folder;
    private final Optional<Path> main;

    /** {@code config} is a slurm.conf, an export of scontrol, an SWF log, or a folder. */
    public SiteFolder(Path config, InputFiles inputs) {
        this.inputs = inputs;
        this.config = config;
        if (Files.isDirectory(config)) {
            main = Stream.of(config, config.resolve("etc"))
                    .map(place -> place.resolve(SiteText.SLURM_CONF))
                    .filter(Files::exists)
                    .findFirst();
        } else {
            main = Optional.of(config);
        }
        folder = main.map(file -> file.resolveSibling("")).orElse(config);
    }

    /** With {@code replace}, account files that define users take the place of the folder's; otherwise they add to them. */
    public Contents read(List<Path> accountFiles, boolean replace, List<String> overrides, ReadOptions given) {
        Overrides changes = new Overrides(overrides);
        Optional<SwfHeader> log = swfHeader();
        ExportConf export = beside(ExportConf.NAME)
                .filter(path -> log.isEmpty())
                .map(path -> ExportConf.read(path, given))
                .orElse(ExportConf.NONE);
        ReadOptions options = given.withZone(export.zone().orElse(given.zone()));
        SiteDraft draft = new SiteDraft(Location.of(main.orElse(config).toString()), export, options);
        List<TextFile> found = new ArrayList<>();
        if (log.isPresent()) {
            draft.addConf(SwfMachine.lines(log.get(), Location.of(config.toString())));
        } else {
            if (main.isEmpty()
                    || (Files.isRegularFile(main.get()) && ScontrolOutput.recognises(inputs.open(main.get())))) {
                readExports(draft, accountFiles, options);
            } else {
                addMain(draft, options);
                readControllerState(draft, accountFiles, options);
            }
            readCompanions(draft, options);
            candidates()
                    .filter(path -> is(path, AccountFiles::isExport))
                    .map(inputs::open)
                    .forEach(found::add);
            beside(SiteText.ACCOUNTS)
                    .map(inputs::open)
                    .filter(script ->
                            found.stream().noneMatch(file -> file.name().equals(script.name())))
                    .ifPresent(found::add);
        }
        addAccounts(draft, found, accountFiles.stream().map(inputs::open).toList(), replace, options);
        Contents contents = draft.build(changes);
        return new Contents(withOwnScript(contents.site()), contents.export(), contents.nodesOut());
    }

    /** The site's own slurm.conf, unless it is described by a log or by what scontrol printed. */
    public Optional<Path> ownConf() {
        return main.filter(file -> swfHeader().isEmpty() && !ScontrolOutput.recognises(inputs.open(file)));
    }

    /** The site with the folder's job_submit.lua, if it names that plugin and has no script yet. */
    public Site withOwnScript(Site site) {
        return beside(Site.SUBMIT_SCRIPT)
                .filter(script -> site.filtersBy("lua") && site.scripts().isEmpty())
                .map(script -> SubmitScripts.withScript(site, script, inputs))
                .orElse(site);
    }

    /** Whether export.conf describes the file: the folder's {@code workload.*}, or else the one that sim.conf names. */
    public boolean isOwnWorkload(Path file, Settings settings) {
        return (isWorkload(file) && isSame(file.toAbsolutePath().resolveSibling(""), folder))
                || (files(folder).stream().noneMatch(SiteFolder::isWorkload)
                        && settings.get("EventsFile")
                                .filter(named -> !named.location().equals(Overrides.WHERE)
                                        && isSame(resolve(named, named.value()), file))
                                .isPresent());
    }

    /** Reads what slurm.conf cannot hold, from what scontrol printed: reservations and remote licences. */
    private void readControllerState(SiteDraft draft, List<Path> given, ReadOptions options) {
        candidates()
                .filter(path -> given.stream().noneMatch(other -> isSame(other, path)))
                .filter(path -> is(
                        path,
                        file -> ScontrolOutput.recognises(file)
                                && ScontrolOutput.kind(file).matches("ReservationName|LicenseName")))
                .forEach(path -> ScontrolOutput.read(inputs.open(path), draft, options));
    }

    private void addMain(SiteDraft draft, ReadOptions options) {
        try {
            draft.addMain(ConfReader.read(main.orElseThrow(), options));
        } catch (InputException e) {
            if (Files.isRegularFile(config) && WorkloadForms.hasEventsOrHeader(inputs.open(config))) {
                throw new InputException(
                        Location.of(config.toString()),
                        "this is a workload, not a configuration",
                        "name a slurm.conf or its folder first, and give this file with --workload");
            }
            throw e;
        }
    }

    private Optional<SwfHeader> swfHeader() {
        return Files.isRegularFile(config) ? WorkloadForms.swfHeader(inputs.open(config)) : Optional.empty();
    }

    private static void addAccounts(
            SiteDraft draft, List<TextFile> found, List<TextFile> given, boolean replace, ReadOptions options) {
        boolean replaced = replace && given.stream().anyMatch(AccountFiles::definesUsers);
        for (TextFile file : found) {
            boolean superseded = replaced && (!AccountFiles.isExport(file) || AccountFiles.definesUsers(file));
            if (!superseded && given.stream().noneMatch(other -> isSame(Path.of(other.name()), Path.of(file.name())))) {
                draft.addFoundAccounts(file);
            }
        }
        for (TextFile file : given) {
            if (ScontrolOutput.recognises(file)) {
                ScontrolOutput.read(file, draft, options);
            } else {
                draft.addAccounts(file);
            }
        }
    }

    /** Reads every export of scontrol in the folder. */
    private void readExports(SiteDraft draft, List<Path> given, ReadOptions options) {
        List<Path> shown = files(folder).stream()
                .filter(path -> is(path, ScontrolOutput::recognises))
                .toList();
        if (shown.isEmpty()) {
            throw new InputException(
                    Location.of(config.toString()),
                    "the folder holds no slurm.conf, directly or in etc/, and no output of scontrol",
                    "name a slurm.conf or its folder; 'slurmlab init' writes a script that exports a cluster");
        }
        // Of several files of one kind, the one that was named counts.
        Map<String, Path> byKind = new LinkedHashMap<>();
        main.ifPresent(named -> byKind.put(ScontrolOutput.kind(inputs.open(named)), named));
        for (Path path : shown) {
            Path earlier = byKind.putIfAbsent(ScontrolOutput.kind(inputs.open(path)), path);
            if (earlier != null && main.filter(earlier::equals).isEmpty()) {
                throw new InputException(
                        Location.of(path.toString()),
                        "this shows the same things as " + earlier,
                        "name the one to use, or move the other away");
            }
        }
        // Partitions are read in the light of the global settings.
        Optional.ofNullable(byKind.remove(ScontrolOutput.CONFIG))
                .ifPresent(path -> ScontrolOutput.read(inputs.open(path), draft, options));
        given.stream()
                .map(inputs::open)
                .filter(ScontrolOutput::recognises)
                .map(ScontrolOutput::kind)
                .forEach(byKind::remove);
        byKind.values().forEach(path -> ScontrolOutput.read(inputs.open(path), draft, options));
    }

    /** The files that may be exports of sacctmgr or scontrol. */
    private Stream<Path> candidates() {
        return files(folder).stream()
                .filter(path ->
                        !isWorkload(path) && !isBackup(path) && !name(path).matches(".*\\.(?:conf|lua|yaml|files)"));
    }

    /** Other files in the folder may be anything, and unreadable. */
    private boolean is(Path path, Predicate<TextFile> kind) {
        try {
            return kind.test(inputs.probe(path));
        } catch (InputException e) {
            return false;
        }
    }

    private void readCompanions(SiteDraft draft, ReadOptions options) {
        draft.addCompanions(this::beside, path -> ConfReader.read(path, options), inputs::open);

        draft.globals().get("PluginDir").ifPresent(list -> {
            Stream<String> folders = Splitter.on(':')
                    .splitToStream(list.value())
                    .map(dir -> resolve(list, dir).toString());
            draft.globals().put(Attributes.valued(list, folders.collect(Collectors.joining(":"))));
        });
    }

    private Path resolve(Setting setting, String path) {
        try {
            return folder.resolve(path);
        } catch (InvalidPathException e) {
            throw setting.invalid("is not a path on this system", "correct it");
        }
    }

    private Optional<Path> beside(String name) {
        return Optional.of(folder.resolve(name)).filter(Files::exists);
    }

    /** The log that was given alone, else {@code workload.*} in the folder, else the file that sim.conf names. */
    public Optional<Path> findWorkload(Settings settings, Warnings warnings) {
        Optional<Setting> named = settings.get("EventsFile");
        if (named.isPresent() && named.get().location().equals(Overrides.WHERE)) {
            return Optional.of(Path.of("").resolve(named.get().value()));
        }
        if (swfHeader().isPresent()) {
            return Optional.of(config);
        }
        for (Path place : places()) {
            List<Path> workloads =
                    files(place).stream().filter(SiteFolder::isWorkload).toList();
            if (workloads.size() > 1) {
                throw new InputException(
                        Location.of(place.toString()),
                        "there are several workloads: " + workloads,
                        "choose one with --workload");
            }
            if (workloads.size() == 1) {
                return Optional.of(workloads.get(0));
            }
        }
        return named.flatMap(setting -> locate(setting, warnings));
    }

    private Optional<Path> locate(Setting named, Warnings warnings) {
        Path path = resolve(named, named.value());
        Optional<Path> found =
                Optional.of(path).filter(Files::isRegularFile).or(() -> ConfReader.findTail(path, places()));
        if (found.isEmpty()) {
            warnings.warn(named.location(), "the workload " + named.value() + " does not exist");
        }
        return found;
    }

    /** The folder of slurm.conf and, if that is an etc/, the one around it. */
    private List<Path> places() {
        if (!name(folder.toAbsolutePath().normalize()).equals("etc")) {
            return List.of(folder);
        }
        return List.of(name(folder).equals("etc") ? folder.resolveSibling("") : folder.resolve(".."), folder);
    }

    private static boolean isWorkload(Path path) {
        return name(path).startsWith("workload.") && !isBackup(path);
    }

    private static boolean isBackup(Path path) {
        return name(path).matches(".*(?:~|\\.bak|\\.old|\\.orig|\\.swp)");
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    private static List<Path> files(Path place) {
        try (Stream<Path> entries = Files.list(place)) {
            List<Path> files = entries.filter(Files::isRegularFile).sorted().toList();
            return files.size() > MAX_FILES
                    ? files.stream()
                            .filter(path -> name(path).matches("workload\\..*|s(?:control|acctmgr|share).*"))
                            .toList()
                    : files;
        } catch (IOException | UncheckedIOException e) {
            // A folder may allow its files to be read and yet not be listed.
            return List.of();
        }
    }
}
