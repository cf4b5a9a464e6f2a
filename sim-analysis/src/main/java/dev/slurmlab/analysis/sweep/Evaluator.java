package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.slurmlab.analysis.generate.Generator;
import dev.slurmlab.analysis.internal.study.JobLog;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.analysis.variant.WorkloadChanges;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * Turns a variant and a replica into a result in the sweep's folder, from the stored inputs alone. It is safe for several
 * threads, which share what has been read.
 */
final class Evaluator {
    private static final int CACHED = 4;
    private static final int MOST_WARNINGS = 50;

    private final Manifest manifest;
    private final SweepFolder folder;
    private final InputStore store;
    private final List<Plugin> plugins;
    private final LoadingCache<String, Site> sites;
    private final LoadingCache<String, Workload> smallWorkloads;
    private final LoadingCache<List<String>, Generator> generators;

    Evaluator(Manifest manifest, SweepFolder folder, List<Plugin> plugins) {
        this.manifest = manifest;
        this.folder = folder;
        this.plugins = plugins;
        store = folder.inputs(ZoneId.of(manifest.zone()));
        sites = cache(store::site);
        smallWorkloads = cache(name -> inMemory(store.events(name)));
        generators = cache(
                names -> Generator.of(store.site(names.get(0)), store.description(names.get(1)), Warnings.IGNORE));
    }

    private static <K, V> LoadingCache<K, V> cache(Function<K, V> loader) {
        return CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(CACHED).build(CacheLoader.from(loader::apply));
    }

    /** Does runs on some threads, and tells how many are finished. */
    void evaluate(List<RunId> runs, int threads, IntConsumer finished) {
        Set<RunId> starved = ConcurrentHashMap.newKeySet();
        int[] done = {0};
        Replicas.run(
                runs.size(),
                threads,
                index -> {
                    RunId run = runs.get(index);
                    try {
                        folder.save(run, result(run));
                    } catch (OutOfMemoryError e) {
                        if (starved.add(run)) {
                            throw e;
                        }
                        folder.save(
                                run,
                                RunResult.failure(
                                        "the run ran out of memory\n  give it more, for example with JAVA_OPTS=-Xmx8g",
                                        false));
                    }
                    return run;
                },
                run -> finished.accept(++done[0]));
    }

    /** All that decides one run's schedule. */
    RunInputs inputs(RunId run) {
        RunInputs unchanged = beforeRules(run);
        return unchanged.withWorkload(rules(run, unchanged.site()).apply(unchanged.workload()));
    }

    /** Any failure but a lack of memory or of room on the disk is the run's result. */
    private RunResult result(RunId run) {
        try {
            return simulate(run);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (UncheckedIOException e) {
            throw e;
        } catch (UncheckedExecutionException e) {
            return failure(Objects.requireNonNullElse(e.getCause(), e));
        } catch (com.google.common.util.concurrent.ExecutionError e) {
            Throwables.throwIfInstanceOf(requireNonNull(e.getCause()), OutOfMemoryError.class);
            return failure(e);
        } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
            return failure(e);
        }
    }

    private static RunResult failure(Throwable cause) {
        if (cause instanceof InputException mistake) {
            // Its place would be in the sweep's own copy of the inputs, which the user never wrote.
            return RunResult.failure(mistake.problem() + "\n  " + mistake.remedy(), true);
        }
        return cause instanceof PluginException
                ? RunResult.failure(String.valueOf(cause.getMessage()), true)
                : RunResult.failure(
                        "slurmlab failed through a fault of its own; please report this:\n"
                                + Throwables.getStackTraceAsString(cause),
                        false);
    }

    private RunResult simulate(RunId run) throws IOException {
        RunInputs inputs = beforeRules(run);
        WorkloadChanges rules = rules(run, inputs.site());
        Site home = sites.getUnchecked(manifest.inputs(run).home());
        Set<String> warned = new LinkedHashSet<>();
        Warnings warnings = (place, message) ->
                warned.add(warned.size() < MOST_WARNINGS ? message : "there are more warnings; slurmlab run shows all");
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long before = clock.getCurrentThreadCpuTime();
        List<Scope> scope = new ArrayList<>();
        String digest = folder.saveJobs(run, out -> scope.add(JobLog.run(inputs, rules, home, warnings, out)));
        return new RunResult(
                List.copyOf(warned), "", false, (clock.getCurrentThreadCpuTime() - before) / 1e9, scope.get(0), digest);
    }

    private RunInputs beforeRules(RunId run) {
        Manifest.Inputs inputs = manifest.inputs(run);
        long seed = manifest.seed() + run.replica();
        Site site = sites.getUnchecked(inputs.site());
        Workload workload = manifest.resample().apply(workload(inputs, seed), seed);
        // The replicas of format 1 differed only in their seeds.
        return manifest.format() == 1
                ? new RunInputs(site, workload, seed, plugins)
                : Replicas.of(new RunInputs(site, workload, manifest.seed(), plugins), run.replica());
    }

    private WorkloadChanges rules(RunId run, Site site) {
        List<String> words = manifest.inputs(run).workloadChanges();
        return new WorkloadChanges(Lists.transform(words, word -> Words.assignment(word, Location.NONE)), site);
    }

    private Workload workload(Manifest.Inputs inputs, long seed) {
        if (inputs.isGenerated()) {
            long first = store.description(inputs.workload()).seed();
            return generators
                    .getUnchecked(List.of(inputs.generatorSite(), inputs.workload()))
                    .workload(first + seed - 1);
        }
        boolean small = inputs.jobs() * Replicas.BYTES_PER_JOB * CACHED
                < Runtime.getRuntime().maxMemory() / 4;
        return small ? smallWorkloads.getUnchecked(inputs.workload()) : store.events(inputs.workload());
    }

    private static Workload inMemory(Workload stored) {
        return stored.withEvents(JobEvents.all(stored)::stream);
    }
}
