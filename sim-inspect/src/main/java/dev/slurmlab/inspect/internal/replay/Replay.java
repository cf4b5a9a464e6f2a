package dev.slurmlab.inspect.internal.replay;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.inspect.run.RunProgress;
import dev.slurmlab.store.RunStore;
import java.util.Arrays;
import java.util.List;

/**
 * A stored run, simulated again up to a moment. The store keeps no pending reasons, start estimates or priority parts;
 * the replay gets them by taking the fast path most of the way and planning the last scheduling intervals in full. It
 * warns, once, if its schedule is not the stored one.
 */
public final class Replay implements AutoCloseable {
    private static final int INTERVALS_IN_FULL = 3;

    private final RunInputs inputs;
    private final Simulation simulation;
    private final Reproduction reproduction;
    private long reached = Long.MIN_VALUE;
    private boolean over;

    /**
     * Replays the stored inputs, which the caller has loaded.
     */
    public Replay(RunStore store, RunInputs inputs, Warnings warnings, RunListener... listeners) {
        this.inputs = inputs;
        reproduction = new Reproduction(store, warnings);
        // The run itself has already warned of whatever is in its inputs.
        Simulation.Builder builder = inputs.simulation()
                .warnings(Warnings.IGNORE)
                .listener(reproduction)
                .listener(new RunProgress(warnings, inputs, 1).listener());
        Arrays.stream(listeners).forEach(builder::listener);
        simulation = builder.build();
    }

    /**
     * Prepares the replay of a simulated run, whose store must stay open meanwhile.
     *
     * @param plugins those of {@code --plugin-dir}
     */
    public static Replay of(RunStore store, List<Plugin> plugins, Warnings warnings, RunListener... listeners) {
        return new Replay(store, RunInputs.load(store, plugins, Warnings.IGNORE), warnings, listeners);
    }

    /** The seconds of planning in full after which reasons and estimates are up to date. */
    public static long leadTime(Site site) {
        Settings parameters = site.settings().options("SchedulerParameters");
        long main = parameters.number("sched_interval", SlurmDefaults.SCHED_INTERVAL, -1, Integer.MAX_VALUE);
        long backfill = parameters.number("bf_interval", SlurmDefaults.BF_INTERVAL, -1, Integer.MAX_VALUE);
        return INTERVALS_IN_FULL * Math.max(30, Math.max(main, backfill));
    }

    /**
     * Advances to the end of an epoch second, with reasons and estimates up to date. Times must not decrease. The state
     * is a live view, which the next advance changes.
     */
    public ClusterState at(long time) {
        skipTo(time - leadTime(inputs.site()));
        return planTo(time);
    }

    /** Advances on the fast path alone, which leaves reasons and estimates stale. A time that is past does nothing. */
    public ClusterState skipTo(long time) {
        return advance(time, false);
    }

    /** Advances planning everything in full, so that listeners hear of every cycle. A time that is past does nothing. */
    public ClusterState planTo(long time) {
        ClusterState state = advance(time, true);
        reproduction.checkRunning(state);
        return state;
    }

    /** Whether every job so far has run when and where the store says. */
    public boolean reproduces() {
        return reproduction.holds();
    }

    public RunInputs inputs() {
        return inputs;
    }

    /** For what this class does not offer, such as the origin of event times. Do not advance it directly. */
    public Simulation simulation() {
        return simulation;
    }

    private ClusterState advance(long time, boolean inFull) {
        if (time > reached && !over) {
            simulation.setDiagnostics(inFull);
            over = !simulation.runUntil(time);
            reached = time;
        }
        return simulation.state();
    }

    @Override
    public void close() {
        try {
            simulation.close();
        } finally {
            reproduction.stop();
        }
    }
}
