package dev.slurmlab.inspect.run;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.workload.Workloads;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.Meta;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * All that decides a schedule, as it is given to a new run or read back from a stored one.
 *
 * @param plugins those found outside the class path, for the site to choose from
 */
public record RunInputs(Site site, Workload workload, long seed, List<Plugin> plugins) {
    /** The stored fact that holds the seed. */
    public static final String SEED = "seed";

    /** The stored fact that holds the version of slurmlab that made the run. */
    public static final String VERSION = "slurmlab_version";

    static final String OVERRIDES = "overrides";
    static final String PLUGINS = "plugins";
    static final String EXHAUSTIVE = "exhaustive";
    static final String WORKLOAD = "workload.events";
    private static final String ZONE = "zone";
    private static final String CONFIG = "config/";

    public RunInputs {
        plugins = List.copyOf(plugins);
    }

    /** Reads the inputs of a simulated run. The store must stay open while they are used. */
    public static RunInputs load(RunStore store, List<Plugin> plugins, Warnings warnings) {
        if (!store.inputNames().contains(WORKLOAD)) {
            throw new InputException(
                    store.isImported() ? "an imported history cannot be replayed" : "this run does not hold its inputs",
                    "simulate it first, with slurmlab run CONFIG --workload FILE --out DIR");
        }
        checkPlugins(store, plugins);
        return new RunInputs(
                withRecordedFilters(readSite(store, warnings), store),
                storedWorkload(store).orElseThrow(),
                Long.parseLong(store.meta(SEED).orElse("1")),
                plugins);
    }

    public static Optional<Workload> storedWorkload(RunStore store) {
        return store.inputNames().contains(WORKLOAD)
                ? Optional.of(Workloads.readEvents(WORKLOAD, () -> store.input(WORKLOAD)))
                : Optional.empty();
    }

    /** The site of a run, or of a history that was imported with one. */
    public static Optional<Site> storedSite(RunStore store) {
        return hasSite(store) ? Optional.of(readSite(store, Warnings.IGNORE)) : Optional.empty();
    }

    public static boolean hasSite(RunStore store) {
        return store.inputNames().stream().anyMatch(name -> name.startsWith(CONFIG));
    }

    /** Stores a site as {@link #storedSite} reads it: normalised, with includes resolved and overrides applied. */
    public static void saveSite(Site site, RunStore.Writer store) {
        store.meta(ZONE, site.zone().getId());
        SlurmFiles.write(site).forEach((name, text) -> {
            try (OutputStream out = store.input(CONFIG + name)) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The time in which a stored job must be submitted to count, unless all do. */
    public static Optional<TimeSpan> window(RunStore store, Optional<Site> site) {
        // In format 1, a run may have its warm start only in its site.
        return store.window()
                .or(() -> site.filter(known -> !store.isImported())
                        .flatMap(known -> known.settings()
                                .get("WarmStart")
                                .filter(start -> !start.value().matches("[01]"))
                                .map(start -> new TimeSpan(
                                        start.parse(text -> Times.parsePast(text, store.began(), known.zone())),
                                        Times.NEVER))));
    }

    /** The {@code --set} options of a stored run. Its site already has them applied. */
    public static List<String> overrides(RunStore store) {
        return store.meta(OVERRIDES).orElse("").lines().toList();
    }

    /** Stores how many rows of the input could not be read. */
    public static void saveRowsLeftOut(long rows, RunStore.Writer store) {
        if (rows > 0) {
            store.meta(Meta.ROWS_LEFT_OUT, Long.toString(rows));
        }
    }

    public static long rowsLeftOut(RunStore store) {
        return store.meta(Meta.ROWS_LEFT_OUT).map(Long::parseLong).orElse(0L);
    }

    /** Whether the run planned every cycle in full, and so holds them all. */
    public static boolean wasExhaustive(RunStore store) {
        return store.meta(EXHAUSTIVE).isPresent();
    }

    public RunInputs withSite(Site other) {
        return new RunInputs(other, workload, seed, plugins);
    }

    public RunInputs withWorkload(Workload other) {
        return new RunInputs(site, other, seed, plugins);
    }

    /** A builder for one simulation of these inputs. */
    public Simulation.Builder simulation() {
        return Simulation.of(site, workload).seed(seed).plugins(plugins);
    }

    /** A plugin that the site names and the run lacked would make the replay a different run. */
    private static Site withRecordedFilters(Site site, RunStore store) {
        List<String> used = store.meta(PLUGINS).orElse("").lines().toList();
        Settings settings = site.settings();
        for (PluginKind kind : List.of(PluginKind.JOB_SUBMIT, PluginKind.FACTOR)) {
            Optional<Setting> line = settings.get(kind.key());
            if (line.isPresent()) {
                String kept = line.get().asList().stream()
                        .filter(name -> used.stream().anyMatch(kind.complete(name)::equalsIgnoreCase))
                        .collect(Collectors.joining(","));
                settings = settings.with(kind.key(), kept);
            }
        }
        return site.toBuilder().settings(settings).build();
    }

    // A missing submit filter would otherwise be only a warning, and the replay a different run.
    private static void checkPlugins(RunStore store, List<Plugin> given) {
        Set<String> missing = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        store.meta(PLUGINS).orElse("").lines().forEach(missing::add);
        given.forEach(plugin -> missing.remove(plugin.name()));
        if (!missing.isEmpty()) {
            Simulation.findPlugins(List.of(), Warnings.IGNORE).forEach(plugin -> missing.remove(plugin.name()));
        }
        if (!missing.isEmpty()) {
            throw new InputException(
                    "this run used " + String.join(" and ", missing) + ", which slurmlab does not have",
                    "name the folder of its jar with --plugin-dir");
        }
    }

    /** What the nodes of a run's site draw, if it says. */
    public static Optional<Energy> storedWatts(Database run) {
        Map<String, String> files = siteFiles(run.inputNames(), run::input);
        return files.getOrDefault(Catalogue.SIM_CONF, "").contains(Energy.IDLE)
                ? Energy.of(SlurmFiles.read(
                        files, List.of(), ZoneId.of(run.meta(ZONE).orElse("UTC")), Warnings.IGNORE))
                : Optional.empty();
    }

    private static Site readSite(RunStore store, Warnings warnings) {
        return SlurmFiles.read(
                siteFiles(store.inputNames(), store::input),
                List.of(),
                ZoneId.of(store.meta(ZONE).orElse("UTC")),
                warnings);
    }

    private static Map<String, String> siteFiles(List<String> names, Function<String, InputStream> inputs) {
        Map<String, String> files = new LinkedHashMap<>();
        for (String name : names) {
            if (name.startsWith(CONFIG)) {
                try (InputStream in = inputs.apply(name)) {
                    files.put(name.substring(CONFIG.length()), new String(in.readAllBytes(), StandardCharsets.UTF_8));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return files;
    }
}
