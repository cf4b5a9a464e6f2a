package dev.slurmlab.analysis.internal.sweep;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.slurmlab.analysis.internal.variant.Experiment;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** An experiment in its folder: planned once, run by any number of commands, and then read. */
public final class Sweep {
    /** Reads the user's files. An empty path stands for what the command line gave. */
    public interface Sources {
        /** The site as it is today, for jobs that are generated. */
        Site site(Optional<Path> config, Optional<Path> accounts);

        /** The site on which a workload runs; for a history, as it was then. */
        default Site siteFor(Optional<Path> workload, Optional<Path> config, Optional<Path> accounts) {
            return site(config, accounts);
        }

        /** The command line's site, for reading its settings. */
        default Site described() {
            return site(Optional.empty(), Optional.empty());
        }

        Workload workload(Optional<Path> file);
    }

    /** Hears how the runs are getting on. */
    public interface Progress {
        void finished(int runs, int total);

        void note(String message);
    }

    /** What does the runs: this release of slurmlab, and its plugins. */
    public record Program(String version, List<Plugin> plugins) {}

    /**
     * How to use a cluster.
     *
     * @param worker the command that does one task, to which the folder, --task and --tasks are added
     */
    public record SlurmOptions(List<String> worker, List<String> sbatch, int mostTasks) {}

    private static final int DEFAULT_REPLICAS = 10;
    private static final int MOST_REPLICAS = 100_000;

    private final SweepFolder folder;
    private final Manifest manifest;
    private final Program program;
    private final boolean readOnly;

    private Sweep(SweepFolder folder, Manifest manifest, Program program, boolean readOnly) {
        this.readOnly = readOnly;
        this.folder = folder;
        this.manifest = manifest;
        this.program = program;
    }

    public static boolean isIn(Path folder) {
        return SweepFolder.holdsSweep(folder);
    }

    /** Opens a sweep as it stands; Replicas and Focus among {@code options} replace its own. */
    public static Sweep open(Path path, Settings options, Program program, Warnings warnings) throws IOException {
        SweepFolder folder = new SweepFolder(path);
        Manifest old = folder.manifest();
        Manifest manifest = new Manifest(
                old.format(),
                old.version(),
                old.zone(),
                old.seed(),
                replicas(options, old.replicas()),
                old.plugins(),
                focus(options, old.focus()),
                old.variants());
        Sweep sweep = new Sweep(folder, manifest, program, false);
        if (manifest.equals(old)
                && !old.version().equals(program.version)
                && !old.runs().stream().allMatch(folder::hasResult)) {
            warnings.warn(
                    Location.of(path.toString()),
                    "slurmlab " + old.version()
                            + " left this sweep unfinished, and its runs cannot be pooled with new ones; what is complete is shown");
            return new Sweep(folder, old.withReplicas(completeReplicas(folder, old)), program, true);
        }
        if (!manifest.equals(old)) {
            sweep.requireCompletable(manifest.runs());
            folder.save(manifest);
        }
        return sweep;
    }

    /** How many replicas all the variants have that have any. */
    private static int completeReplicas(SweepFolder folder, Manifest manifest) {
        return manifest.runs().stream()
                .filter(run -> !folder.hasResult(run) && folder.hasResult(new RunId(run.variant(), 0)))
                .mapToInt(RunId::replica)
                .min()
                .orElse(manifest.replicas());
    }

    /** Begins a sweep, or resumes it if the folder holds the same one. {@code force} replaces whatever sweep is there. */
    public static Sweep plan(
            Path path, Experiment experiment, Sources sources, Program program, boolean force, Warnings warnings)
            throws IOException {
        if (Files.exists(path) && !isIn(path) && !isEmptyFolder(path)) {
            throw new InputException(
                    Location.of(path.toString()), "exists and is not a sweep", "give --out a new folder");
        }
        Path target =
                Files.exists(path) ? path.toRealPath() : path.toAbsolutePath().normalize();
        SweepFolder staged =
                new SweepFolder(Files.createDirectories(target.resolveSibling(".sweep-" + UUID.randomUUID())));
        try {
            Manifest manifest = stage(staged, experiment, sources, program, warnings);
            SweepFolder folder = new SweepFolder(path);
            if (isIn(path) && !force) {
                folder.manifest().conflict(manifest).ifPresent(reason -> refuse(path, reason));
                folder.save(manifest);
            } else {
                staged.save(manifest);
                delete(target);
                Files.move(staged.path(), target);
            }
            return new Sweep(folder, manifest, program, false);
        } finally {
            delete(staged.path());
        }
    }

    private static Manifest stage(
            SweepFolder staged, Experiment experiment, Sources sources, Program program, Warnings warnings)
            throws IOException {
        Settings options = experiment.options();
        ZoneId zone = sources.described().zone();
        return new Manifest(
                Manifest.FORMAT,
                program.version,
                zone.getId(),
                options.number("Seed", 1, Long.MIN_VALUE, Long.MAX_VALUE),
                replicas(options, DEFAULT_REPLICAS),
                jarDigests(program.plugins),
                focus(options, List.of()),
                new Planner(sources, staged.inputs(zone), program.plugins, warnings).plan(experiment.variants()));
    }

    private static int replicas(Settings options, int unset) {
        return (int) options.number("Replicas", unset, 1, MOST_REPLICAS);
    }

    private static List<String> focus(Settings options, List<String> unset) {
        Optional<Setting> focus = options.get("Focus");
        focus.ifPresent(list -> list.asList().forEach(item -> GroupName.parse(item, list.location())));
        return focus.map(Setting::asList).orElse(unset);
    }

    private static List<String> jarDigests(List<Plugin> plugins) throws IOException {
        Set<String> digests = new TreeSet<>();
        for (Plugin plugin : plugins) {
            if (plugin.getClass().getClassLoader() instanceof URLClassLoader loader
                    && !loader.equals(Plugin.class.getClassLoader())) {
                digests.add(InputStore.shortened(com.google.common.io.Resources.asByteSource(loader.getURLs()[0])
                        .hash(Hashing.sha256())));
            }
        }
        return List.copyOf(digests);
    }

    private static void refuse(Path path, String reason) {
        throw new InputException(
                Location.of(path.toString()),
                "holds a different experiment: " + reason,
                "give --out another folder, or add --force to start afresh there");
    }

    private static boolean isEmptyFolder(Path path) throws IOException {
        return Files.isDirectory(path) && MoreFiles.listFiles(path).isEmpty();
    }

    private static void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Does the runs that are missing or failed, on at most {@code cores} cores. */
    public void runHere(int cores, Progress progress) throws IOException, InterruptedException {
        run(
                manifest.runs(),
                LocalExecutor.threads(manifest, cores, Runtime.getRuntime().maxMemory()),
                progress);
    }

    /** Does one task's share of the runs. */
    public void runTask(int task, int tasks, Progress progress) throws IOException, InterruptedException {
        run(SlurmExecutor.part(manifest.runs(), task, tasks), 1, progress);
    }

    public void runOnSlurm(SlurmOptions options, Progress progress) throws IOException, InterruptedException {
        if (mayRun(manifest.runs())) {
            new SlurmExecutor(folder, options, progress).execute(manifest.runs());
        }
    }

    private void run(List<RunId> runs, int threads, Progress progress) throws IOException, InterruptedException {
        List<RunId> unfinished = mayRun(runs) ? folder.clearUnfinished(runs) : List.of();
        if (unfinished.isEmpty()) {
            return;
        }
        int before = runs.size() - unfinished.size();
        if (before > 0) {
            progress.note("resuming: " + before + " of " + runs.size() + " runs are already done");
        }
        progress.finished(before, runs.size());
        Runner runner = new Runner(manifest, folder.inputs(ZoneId.of(manifest.zone())), program.plugins);
        new LocalExecutor(folder, runner::run)
                .execute(unfinished, threads, done -> progress.finished(before + done, runs.size()));
    }

    private boolean mayRun(List<RunId> runs) throws IOException {
        if (readOnly) {
            return false;
        }
        requireCompletable(runs);
        return conflict().isEmpty();
    }

    /** Another release, or other plugins, may read a finished sweep but must not add runs to it. */
    private void requireCompletable(List<RunId> runs) throws IOException {
        Optional<String> conflict = conflict();
        if (conflict.isPresent() && !runs.stream().allMatch(folder::hasResult)) {
            throw new InputException(
                    Location.of(folder.path().toString()),
                    "cannot be continued: " + conflict.get(),
                    "use the same slurmlab and --plugin-dir, or run the experiment again into another folder");
        }
    }

    private Optional<String> conflict() throws IOException {
        return manifest.conflict(program.version, jarDigests(program.plugins));
    }

    public Results results() throws IOException {
        return Results.read(folder, manifest);
    }

    /** Writes the page and the tables into the folder, and returns the page. */
    public Path publish(Results results) throws IOException {
        folder.write("summary.json", SweepJson.of(results) + "\n");
        folder.write("variants.csv", SweepCsv.variants(results));
        folder.write("groups.csv", SweepCsv.groups(results));
        folder.write("runs.csv", SweepCsv.runs(results));
        folder.write("timing.csv", SweepCsv.timing(results));
        folder.write("report.html", SweepPage.of(results).html());
        return folder.path().resolve("report.html");
    }
}
