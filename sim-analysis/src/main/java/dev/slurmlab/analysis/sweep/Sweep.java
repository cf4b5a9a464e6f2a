package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.analysis.variant.Experiment;
import dev.slurmlab.analysis.variant.Resampling;
import dev.slurmlab.analysis.variant.Sources;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An experiment in its folder: planned once, run by any number of commands, and then read. */
public final class Sweep implements AutoCloseable {
    /** Hears how the runs are getting on. */
    public interface Progress {
        void finished(int runs, int total);

        void note(String message);
    }

    /** Has a sweep's missing runs done, here or on a cluster. */
    @FunctionalInterface
    public interface Runner {
        void run(Sweep sweep, Progress progress) throws IOException;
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
    private static final int MOST_RUNS = 200_000;

    private final SweepFolder folder;
    private final Manifest manifest;
    private final Program program;
    /** Null in a task of an array, and for a sweep that is only shown. */
    private final @Nullable Staging claim;

    private final boolean readOnly;

    Sweep(SweepFolder folder, Manifest manifest, Program program, @Nullable Staging claim, boolean readOnly) {
        this.claim = claim;
        this.readOnly = readOnly;
        this.folder = folder;
        this.manifest = manifest;
        this.program = program;
    }

    /** Tells a sweep's own files from others. */
    public static Staging.Kind kind() {
        return SweepFolder.KIND;
    }

    public static boolean isIn(Path folder) {
        return SweepFolder.holdsSweep(folder);
    }

    /** Opens a sweep as it stands; Replicas, Metric and Focus among {@code options} replace its own. */
    public static Sweep open(Path path, Settings options, Program program, Warnings warnings) throws IOException {
        SweepFolder folder = new SweepFolder(path);
        Staging claim;
        try {
            claim = new Output(false, Set::of).claim(path, SweepFolder.KIND);
        } catch (InputException | UncheckedIOException e) {
            Sweep shown = reopen(folder, options, program, null, warnings);
            if (!shown.readOnly && !shown.manifest.runs().stream().allMatch(folder::hasResult)) {
                throw e;
            }
            return new Sweep(folder, shown.manifest, program, null, true);
        }
        try {
            return reopen(folder, options, program, claim, warnings);
        } catch (IOException | RuntimeException e) {
            claim.close();
            throw e;
        }
    }

    /** Opens a sweep without claiming it: for one of the tasks that share it, or to take a {@link #run} from it. */
    public static Sweep join(Path path, Program program) throws IOException {
        SweepFolder folder = new SweepFolder(path);
        return new Sweep(folder, verified(folder), program, null, false);
    }

    private static Sweep reopen(
            SweepFolder folder, Settings options, Program program, @Nullable Staging claim, Warnings warnings)
            throws IOException {
        Manifest old = verified(folder);
        Manifest manifest = old.with(
                replicas(options, old.replicas(), old.variants().size()),
                metric(options, old.metric()),
                focus(options, old.focus()));
        if (manifest.replicas() == old.replicas()
                && (!old.version().equals(program.version) || old.format() != Manifest.FORMAT)
                && completeReplicas(folder, old) < old.replicas()) {
            warnings.warn(
                    Location.of(folder.path().toString()),
                    "slurmlab " + old.version()
                            + " left this sweep unfinished, and its runs cannot be pooled with new ones; what is complete is shown");
            Manifest complete = manifest.with(completeReplicas(folder, old), manifest.metric(), manifest.focus());
            return new Sweep(folder, complete, program, claim, true);
        }
        Sweep sweep = new Sweep(folder, manifest, program, claim, false);
        if (!manifest.equals(old) && claim != null) {
            sweep.requireCompletable(manifest.runs());
            // An older folder may not be able to answer the new question, and its own release must still read it.
            if (old.format() == Manifest.FORMAT) {
                folder.save(manifest);
            }
        }
        return sweep;
    }

    private static Manifest verified(SweepFolder folder) throws IOException {
        Manifest manifest = folder.manifest();
        manifest.inputNames().forEach(folder.inputs(ZoneOffset.UTC)::verify);
        return manifest;
    }

    /** How many replicas all the variants have that have any. */
    private static int completeReplicas(SweepFolder folder, Manifest manifest) {
        return IntStream.range(0, manifest.variants().size())
                .map(variant -> (int) manifest.runs(variant).stream()
                        .takeWhile(folder::isSound)
                        .count())
                .filter(complete -> complete > 0)
                .min()
                .orElse(manifest.replicas());
    }

    /** Begins a sweep, or goes on with the one in the folder if it has all its variants. A forced output replaces whatever sweep is there. */
    public static Sweep plan(
            Path path, Experiment experiment, Sources sources, Program program, Output output, Warnings warnings)
            throws IOException {
        Staging claim = output.claim(path, SweepFolder.KIND);
        try {
            SweepFolder folder = new SweepFolder(path);
            Optional<Manifest> earlier =
                    isIn(path) && !output.isForced() ? Optional.of(verified(folder)) : Optional.empty();
            if (earlier.isEmpty()) {
                claim.check();
            }
            Manifest manifest;
            try {
                manifest = stage(new SweepFolder(claim.folder()), experiment, sources, program, warnings);
            } catch (IOException | UncheckedIOException e) {
                // The outer ones would name the hidden folder.
                Iterable<IOException> causes = Iterables.filter(Throwables.getCausalChain(e), IOException.class);
                throw Output.failure(path, requireNonNull(Iterables.getLast(causes)));
            }
            if (earlier.isPresent()) {
                earlier.get().conflict(manifest).ifPresent(reason -> refuse(path, reason));
                claim.checkInputs();
                folder.addInputs(claim.folder(), output);
                folder.save(manifest);
            } else {
                claim.publish();
            }
            return new Sweep(folder, manifest, program, claim, false);
        } catch (IOException | RuntimeException e) {
            claim.close();
            throw e;
        }
    }

    private static Manifest stage(
            SweepFolder staged, Experiment experiment, Sources sources, Program program, Warnings warnings)
            throws IOException {
        Settings options = experiment.options();
        ZoneId zone = sources.described().zone();
        long seed = options.number("Seed", 1, Long.MIN_VALUE, Long.MAX_VALUE);
        int replicas = replicas(options, DEFAULT_REPLICAS, experiment.variants().size());
        Resampling resampling = options.get("Resample").map(Resampling::parse).orElse(Resampling.NONE);
        String metric = metric(options, Metric.MEAN_WAIT.key());
        List<String> focus = focus(options, List.of());
        VariantPlanner planner =
                new VariantPlanner(sources, staged.inputs(zone), program.plugins, resampling, warnings);
        List<Manifest.Entry> variants = planner.plan(experiment.variants());
        Manifest manifest = new Manifest(
                Manifest.FORMAT,
                program.version,
                zone.getId(),
                seed,
                replicas,
                resampling,
                jarDigests(program.plugins),
                metric,
                focus,
                variants,
                sources.rowsLeftOut(),
                planner.histories());
        staged.begin(manifest);
        return manifest;
    }

    private static int replicas(Settings options, int unset, int variants) {
        long replicas = options.number("Replicas", unset, 1, MOST_REPLICAS);
        if (replicas * variants > MOST_RUNS && replicas != unset) {
            throw new InputException(
                    Figures.count(variants, "variant") + " of " + Figures.count(replicas, "replica")
                            + " are past the limit of 200,000 runs",
                    "vary less at a time, or give fewer --replicas");
        }
        return (int) replicas;
    }

    private static String metric(Settings options, String unset) {
        return options.get("Metric")
                .map(name -> name.parse(text -> Question.parse(text, List.of()).key()))
                .orElse(unset);
    }

    private static List<String> focus(Settings options, List<String> unset) {
        return options.get("Focus")
                .map(list -> list.parse(Group::list).stream().map(Group::name).toList())
                .orElse(unset);
    }

    static List<String> jarDigests(List<Plugin> plugins) throws IOException {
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
                "give --out another folder, or add --force to start afresh there; 'slurmlab sweep " + path
                        + "' shows what it holds");
    }

    /** Does the runs that are missing or failed, on at most {@code cores} cores. */
    public void runHere(int cores, Progress progress) throws IOException {
        run(manifest.runs(), manifest.threads(cores), progress);
    }

    /** Does one task's share of the runs. */
    public void runTask(int task, int tasks, Progress progress) throws IOException {
        run(SlurmExecutor.part(manifest.runs(), task, tasks), 1, progress);
    }

    public void runOnSlurm(SlurmOptions options, Progress progress) throws IOException, InterruptedException {
        if (mayRun(manifest.runs())) {
            new SlurmExecutor(folder, options, progress, System.getenv(), Thread::sleep).execute(manifest.runs());
        }
    }

    private void run(List<RunId> runs, int threads, Progress progress) throws IOException {
        List<RunId> unfinished = mayRun(runs) ? folder.clearUnfinished(runs) : List.of();
        if (unfinished.isEmpty()) {
            return;
        }
        int before = runs.size() - unfinished.size();
        if (before > 0) {
            progress.note("resuming: " + before + " of " + runs.size() + " runs are already done");
        }
        progress.finished(before, runs.size());
        new Evaluator(manifest, folder, program.plugins)
                .evaluate(unfinished, threads, done -> progress.finished(before + done, runs.size()));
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

    public Results results(int cores) {
        return new ResultsReader(folder, manifest, manifest.threads(cores)).read();
    }

    /**
     * One replica of a variant, as the inputs of a run of its own.
     *
     * @param changes what makes the variant
     */
    public record Run(RunInputs inputs, List<String> changes, long rowsLeftOut) {}

    /** {@code variant} is a name or a place, and may be absent if there is only one. Places count from 1. */
    public Run run(Optional<String> variant, int replica, Warnings warnings) throws IOException {
        int index = indexOf(variant);
        if (replica < 1 || replica > manifest.replicas()) {
            throw new InputException(
                    Location.of("--replica"),
                    replica + " is out of range",
                    "give a number from 1 to " + manifest.replicas());
        }
        Manifest.Entry entry = manifest.variants().get(index);
        if (entry.inputs() == null) {
            throw new InputException("variant '" + entry.name() + "' cannot run: " + entry.error(), "choose another");
        }
        conflict()
                .ifPresent(reason -> warnings.warn(
                        Location.of(folder.path().toString()), reason + ", so this run may differ from the sweep's"));
        return new Run(
                new Evaluator(manifest, folder, program.plugins)
                        .inputs(manifest.runs(index).get(replica - 1)),
                entry.changes(),
                manifest.rowsLeftOut());
    }

    /** What makes a variant; without a name, the only one that is no baseline. */
    public List<String> changes(Optional<String> variant) {
        List<Manifest.Entry> others = manifest.variants().stream()
                .filter(entry -> !entry.isBaseline())
                .toList();
        return (variant.isEmpty() && others.size() == 1
                        ? others.get(0)
                        : manifest.variants().get(indexOf(variant)))
                .changes();
    }

    private int indexOf(Optional<String> variant) {
        List<String> names =
                manifest.variants().stream().map(Manifest.Entry::name).toList();
        String wanted = variant.orElse(names.get(0));
        int index = names.contains(wanted) || !wanted.matches("\\d{1,5}")
                ? names.indexOf(wanted)
                : Integer.parseInt(wanted) - 1;
        if (index < 0 || index >= names.size() || (variant.isEmpty() && names.size() > 1)) {
            throw new InputException(
                    Location.of(folder.path().toString()),
                    variant.isEmpty() ? "is a sweep of several variants" : "has no variant '" + wanted + "'",
                    "give --variant a place from 1 to " + names.size() + ", or a name: "
                            + names.stream().limit(10).map(Harmless::word).collect(Collectors.joining(", ")));
        }
        return index;
    }

    /** The file that is as private as the sweep's inputs were. */
    public Path manifestFile() {
        return folder.path().resolve(SweepFolder.MANIFEST);
    }

    /** Writes the page and the tables into the folder, and returns the page. A sweep that is only shown stays as it is. */
    public Optional<Path> publish(Results results) {
        if (claim == null || !Files.isWritable(folder.path())) {
            return Optional.empty();
        }
        folder.write("summary.json", SweepJson.of(results) + "\n");
        folder.writeCsv("variants.csv", csv -> SweepCsv.variants(results, csv));
        folder.writeCsv("groups.csv", csv -> SweepCsv.groups(results, csv));
        folder.writeCsv("metrics.csv", csv -> SweepCsv.metrics(results, csv));
        folder.writeCsv("runs.csv", csv -> SweepCsv.runs(results, csv));
        folder.writeCsv("timing.csv", csv -> SweepCsv.timing(results, csv));
        folder.writeReport(SweepPage.of(results).html());
        return Optional.of(folder.path().resolve(SweepFolder.REPORT));
    }

    @Override
    public void close() {
        if (claim != null) {
            claim.close();
        }
    }
}
