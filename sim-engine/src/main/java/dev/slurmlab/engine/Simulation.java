package dev.slurmlab.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.internal.accounts.DerivedAccounts;
import dev.slurmlab.engine.internal.loading.Broadcast;
import dev.slurmlab.engine.internal.loading.Catalog;
import dev.slurmlab.engine.internal.loading.Composition;
import dev.slurmlab.engine.internal.loading.PluginLoader;
import dev.slurmlab.engine.internal.loading.Watchdog;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * One run of a workload on a site. The same site, workload and seed give the same schedule on any machine.
 *
 * <p>A simulation is used by one thread; separate simulations share nothing. Bad settings throw {@link InputException},
 * and a broken plugin {@link PluginException}.
 */
public final class Simulation implements AutoCloseable {
    private final List<Stream<WorkloadEvent>> events = new ArrayList<>();
    private final List<Controller> controllers = new ArrayList<>();
    private final Composition plugins;
    private final Site site;
    private final Split split;
    private final Lockstep lockstep;
    private final Watchdog watchdog;

    private Simulation(Builder builder) {
        watchdog = new Watchdog(builder.site.settings());
        plugins = Composition.of(builder.site, new Catalog(builder.plugins, watchdog), builder.warnings);
        site = DerivedAccounts.complete(builder.site, builder.workload, builder.warnings);
        split = new Split(site);
        Set<String> said = new HashSet<>();
        Warnings warnings = split.size() == 1
                ? builder.warnings
                : (place, message) -> {
                    if (said.add(place.prefix(message))) {
                        builder.warnings.warn(place, message);
                    }
                };
        try {
            Broadcast listener = new Broadcast(builder.listeners);
            for (int index = 0; index < split.size(); index++) {
                controllers.add(controller(
                        builder,
                        index,
                        split.size() == 1
                                ? listener
                                : new Broadcast(List.of(Lockstep.voice(listener, site, split, index, warnings))),
                        warnings));
            }
            Router router = new Router(split, controllers, warnings);
            IntStream.range(0, split.size())
                    .forEach(index -> controllers.get(index).loop.router = event -> router.route(event, index));
            lockstep = new Lockstep(
                    controllers.stream().map(controller -> controller.loop).toList());
            setExhaustive(builder.exhaustive);
        } catch (RuntimeException e) {
            events.forEach(Stream::close);
            throw e;
        }
    }

    private Controller controller(Builder builder, int index, Broadcast listener, Warnings warnings) {
        Site own = split.site(index);
        events.add(builder.workload.events());
        PeekingIterator<WorkloadEvent> upcoming =
                Iterators.peekingIterator(events.get(index).iterator());
        Bounds bounds = Bounds.of(own, builder.workload.window());
        Latencies latencies = new Latencies(builder.seed + 7919L * index);
        long first = upcoming.hasNext() ? requireNonNull(upcoming.peek()).time() : 0;
        Clock clock = new Clock(
                bounds.isHistory() ? withOwnTimes(own, warnings) : own, builder.workload.origin(), first, latencies);
        return watchdog.watch(
                () -> new Controller(own, plugins, clock, latencies, bounds, listener, warnings, upcoming));
    }

    /** A history that was moved would miss its outages and reservations. */
    private static Site withOwnTimes(Site site, Warnings warnings) {
        List<Setting> kept = new ArrayList<>();
        for (Setting setting : site.settings().all()) {
            if (!setting.key().matches("(?i)TimeStart|SecondsBeforeFirstJob")) {
                kept.add(setting);
            } else {
                warnings.warn(setting.location(), setting.key() + " is set aside: a history keeps its own times");
            }
        }
        return site.toBuilder().settings(Settings.of(kept)).build();
    }

    public static Builder of(Site site, Workload workload) {
        return new Builder(site, workload);
    }

    /**
     * Finds the plugins on the class path and in the jars of some folders. Each jar gets its own class loader, which sees
     * the libraries that its manifest's {@code Class-Path} names, the JDK, sim-api and JSpecify, and nothing else. Every
     * jar that is loaded is named in a {@link Warnings#notice}. A folder that does not exist is passed over.
     */
    public static List<Plugin> findPlugins(List<Path> folders, Warnings warnings) {
        return PluginLoader.load(folders, warnings);
    }

    /** Runs until no event can change anything, or until {@code TimeStop}, and records the jobs that are left. */
    public void run() {
        boolean goesOn = true;
        while (goesOn) {
            goesOn = runUntil(Times.NEVER);
        }
    }

    /**
     * Runs up to and including the epoch second {@code time}, or until the scheduler asks, and pauses. Pausing never changes the schedule.
     *
     * @return false if the run is over, so that {@link #state} shows its last moment
     */
    public boolean runUntil(long time) {
        return watchdog.watch(
                () -> controllers.size() == 1 ? controllers.get(0).loop.runUntil(time) : lockstep.runUntil(time));
    }

    /** Has no shortcut taken, with {@link #setDiagnostics diagnostics} too; or neither. The schedule stays the same. */
    public void setExhaustive(boolean exhaustive) {
        controllers.forEach(controller -> controller.loop.setEffort(exhaustive, exhaustive));
    }

    /**
     * Has every pass planned to its end, which keeps pending reasons, start estimates and cycle statistics up to date; a few
     * scheduling intervals suffice for that. The other shortcuts are taken, and the schedule stays the same.
     */
    public void setDiagnostics(boolean diagnostics) {
        controllers.forEach(controller -> controller.loop.setEffort(false, diagnostics));
    }

    /** A live view, to be read while the run is paused. */
    public ClusterState state() {
        return controllers.size() == 1
                ? controllers.get(0).state.get()
                : new JointState(
                        site,
                        split,
                        controllers.stream()
                                .<ClusterState>map(controller -> controller.state.get())
                                .toList());
    }

    /** The epoch second from which the times of the workload's events count. */
    public long origin() {
        return controllers.get(0).origin;
    }

    /** The names of the plugins in use. */
    public List<String> pluginNames() {
        return plugins.all().stream().map(Plugin::name).toList();
    }

    /** What the plugins in use {@link Plugin#promises}. */
    public Set<String> promises() {
        return plugins.all().stream()
                .flatMap(plugin -> plugin.promises().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Says why a request could not run even on the idle, healthy machine, without submitting it: Slurm's message if it
     * would be refused, or the reason for which it would stay pending. Do not use this on a run whose schedule matters.
     */
    public Optional<String> whyNever(JobRequest request) {
        return controllers.get(split.of(request)).admission.whyNever(request);
    }

    /** Closes the workload and the submit filters. */
    @Override
    public void close() {
        controllers.forEach(controller -> controller.filters.all().forEach(SubmitFilter::close));
        events.forEach(Stream::close);
    }

    /** Sets up a {@link Simulation}. */
    public static final class Builder {
        private final Site site;
        private final Workload workload;
        private final List<RunListener> listeners = new ArrayList<>();
        private final List<Plugin> plugins = new ArrayList<>();
        private Warnings warnings =
                (location, message) -> LoggerFactory.getLogger(Simulation.class).warn(location.prefix(message));
        private long seed = 1;
        private boolean exhaustive;

        private Builder(Site site, Workload workload) {
            this.site = site;
            this.workload = workload;
        }

        /** Moves only what is arbitrary in real Slurm: timer phases and latencies. The default is 1. */
        public Builder seed(long value) {
            seed = value;
            return this;
        }

        public Builder exhaustive(boolean value) {
            exhaustive = value;
            return this;
        }

        /** Adds a listener. */
        public Builder listener(RunListener listener) {
            listeners.add(listener);
            return this;
        }

        /** Where warnings go; by default, to SLF4J. */
        public Builder warnings(Warnings value) {
            warnings = value;
            return this;
        }

        /** Adds plugins for the site to choose from, beside those on the class path. */
        public Builder plugins(List<? extends Plugin> more) {
            plugins.addAll(more);
            return this;
        }

        public Simulation build() {
            return new Simulation(this);
        }

        /** Builds the simulation, runs it and closes it. */
        public void run() {
            try (Simulation simulation = build()) {
                simulation.run();
            }
        }
    }
}
