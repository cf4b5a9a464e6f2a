package dev.slurmlab.engine;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginException;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * One run of a workload on a site. The same site, workload and seed give the same schedule on any machine.
 *
 * <p>A simulation is used by one thread; separate simulations share nothing. Bad settings throw {@link InputException},
 * and a broken plugin {@link PluginException}.
 */
public final class Simulation implements AutoCloseable {
    private final Controller controller;

    private Simulation(Builder builder) {
        Catalog catalog = new Catalog(builder.plugins);
        controller = new Controller(
                builder.site, builder.workload, catalog, builder.seed, builder.listeners, builder.warnings);
        controller.setExhaustive(builder.exhaustive);
    }

    public static Builder of(Site site, Workload workload) {
        return new Builder(site, workload);
    }

    /**
     * Finds the plugins on the class path and in the jars of some folders. Each jar gets its own class loader, which also
     * sees the libraries that its manifest's {@code Class-Path} names. Every jar that is loaded is named in a warning.
     */
    public static List<Plugin> findPlugins(List<Path> folders, Warnings warnings) {
        return PluginLoader.load(folders, warnings);
    }

    /** Runs until no event can change anything, or until {@code TimeStop}, and records the jobs that are left. */
    public void run() {
        controller.runUntil(Times.NEVER);
    }

    /**
     * Runs up to and including the epoch second {@code time}, and pauses. Pausing never changes the schedule.
     *
     * @return false if the run is over, so that {@link #state} shows its last moment
     */
    public boolean runUntil(long time) {
        return controller.runUntil(time);
    }

    /**
     * Turns every shortcut off, or on again. The schedule stays the same, but only passes planned in full keep pending
     * reasons, start estimates and cycle statistics up to date; a few scheduling intervals suffice for that.
     */
    public void setExhaustive(boolean exhaustive) {
        controller.setExhaustive(exhaustive);
    }

    /** A live view, to be read while the run is paused. */
    public ClusterState state() {
        return controller.state();
    }

    /** The epoch second from which the times of the workload's events count. */
    public long origin() {
        return controller.origin();
    }

    /** The names of the plugins in use. */
    public List<String> pluginNames() {
        return controller.pluginNames();
    }

    /**
     * Says why a request could not run even on the idle, healthy machine, without submitting it: Slurm's message if it
     * would be refused, or the reason for which it would stay pending. Do not use this on a run whose schedule matters.
     */
    public Optional<String> whyNever(JobRequest request) {
        return controller.whyNever(request);
    }

    /** Closes the workload. */
    @Override
    public void close() {
        controller.close();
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
