package dev.slurmlab.analysis.internal.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.slurmlab.analysis.internal.generate.Generator;
import dev.slurmlab.analysis.internal.syntax.Words;
import dev.slurmlab.analysis.internal.variant.WorkloadChanges;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Does single runs from the stored inputs. It is safe for several threads, which share what has been read. */
final class Runner {
    /** A rough size of one job in memory, whether as an event or in the queue. */
    static final long BYTES_PER_JOB = 1000;

    private static final int CACHED = 4;

    private final Manifest manifest;
    private final InputStore store;
    private final List<Plugin> plugins;
    private final LoadingCache<String, Site> sites;
    private final LoadingCache<String, Workload> smallWorkloads;
    private final LoadingCache<List<String>, Generator> generators;

    Runner(Manifest manifest, InputStore store, List<Plugin> plugins) {
        this.manifest = manifest;
        this.store = store;
        this.plugins = plugins;
        sites = cache(store::site);
        smallWorkloads = cache(name -> inMemory(store.events(name)));
        generators = cache(
                names -> Generator.of(store.site(names.get(0)), store.description(names.get(1)), Warnings.IGNORE));
    }

    private static <K, V> LoadingCache<K, V> cache(Function<K, V> loader) {
        return CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(CACHED).build(CacheLoader.from(loader::apply));
    }

    /** Runs one replica. Any failure but a lack of memory is its result. */
    RunResult run(RunId run) {
        try {
            return simulate(run);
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

    private RunResult simulate(RunId run) {
        Manifest.Inputs inputs = manifest.inputs(run);
        long seed = manifest.seed() + run.replica();
        Site site = sites.getUnchecked(inputs.site());
        List<Setting> changes = inputs.workloadChanges().stream()
                .map(word -> Words.assignment(word, Location.NONE))
                .toList();
        Workload workload = new WorkloadChanges(changes, site).apply(workload(inputs, seed));
        RunMeter meter = new RunMeter();
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long before = clock.getCurrentThreadCpuTime();
        meter.attach(Simulation.of(site, workload)).plugins(plugins).seed(seed).run();
        return meter.result((clock.getCurrentThreadCpuTime() - before) / 1e9);
    }

    private Workload workload(Manifest.Inputs inputs, long seed) {
        if (!inputs.generatorSite().isEmpty()) {
            long first = store.description(inputs.workload()).seed();
            return generators
                    .getUnchecked(List.of(inputs.generatorSite(), inputs.workload()))
                    .workload(first + seed - 1);
        }
        boolean small =
                inputs.jobs() * BYTES_PER_JOB * CACHED < Runtime.getRuntime().maxMemory() / 4;
        return small ? smallWorkloads.getUnchecked(inputs.workload()) : store.events(inputs.workload());
    }

    private static Workload inMemory(Workload stored) {
        List<WorkloadEvent> all;
        try (Stream<WorkloadEvent> events = stored.events()) {
            all = events.toList();
        }
        return stored.withEvents(all::stream);
    }
}
