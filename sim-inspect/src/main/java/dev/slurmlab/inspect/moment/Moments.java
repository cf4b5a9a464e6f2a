package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.internal.replay.Replay;
import dev.slurmlab.inspect.predict.RebuiltPast;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/**
 * Opens a stored run at a moment.
 *
 * @param at in the syntax of {@link Times#parsePast}, where {@code now} is the run's last moment
 */
public record Moments(Path run, String at, ZoneId zone, List<Plugin> plugins, Warnings warnings) {
    /** Gives the moment to {@code reader}, having warned of whatever it cannot tell about {@code topic}. */
    public void read(Moment.Topic topic, Consumer<Moment> reader) {
        try (RunStore store = RunStore.open(run)) {
            long time = timeOf(store, at, zone, warnings);
            if ((topic == Moment.Topic.PRIORITIES || topic == Moment.Topic.SHARES)
                    && ImportedInputs.isListed(store, time)
                    && ImportedInputs.canRebuild(store)) {
                rebuilt(store, time, reader);
            } else if (store.isImported() || !replayed(store, time, topic, reader)) {
                Moment moment = new RecordedMoment(store, time);
                moment.caveat(topic).ifPresent(caveat -> warnings.warn(Location.NONE, caveat));
                reader.accept(moment);
            }
        }
    }

    /** A listing has no parts of priorities, nor fair-share factors. */
    private void rebuilt(RunStore store, long time, Consumer<Moment> reader) {
        Observer observer = new Observer();
        try (Simulation simulation = RebuiltPast.inputs(store, time, time, plugins, warnings)
                .simulation()
                .warnings(Warnings.IGNORE)
                .listener(observer)
                .build()) {
            simulation.runUntil(time);
            warnings.warn(
                    Location.NONE,
                    "these figures are worked out from the snapshot; squeue -o %Q shows the priorities that Slurm listed");
            reader.accept(observer.moment(simulation.state()));
        }
    }

    /** Says whether the replay gave the stored schedule, and so the reader its moment. */
    private boolean replayed(RunStore store, long time, Moment.Topic topic, Consumer<Moment> reader) {
        Observer observer = new Observer();
        try (Replay replay = Replay.of(store, plugins, warnings, observer)) {
            ClusterState state =
                    topic == Moment.Topic.STATISTICS ? countDay(replay, observer, store, time) : replay.at(time);
            if (replay.reproduces()) {
                reader.accept(observer.moment(state));
            }
            return replay.reproduces();
        }
    }

    /** sdiag counts every cycle since midnight, so all of those are planned in full. */
    private static ClusterState countDay(Replay replay, Observer observer, RunStore store, long time) {
        long midnight = Statistics.lastReset(time);
        if (midnight > store.began()) {
            observer.resetStatistics(replay.at(midnight - 1));
        }
        return replay.planTo(time);
    }

    /** A time that a person gave, within the run. */
    public static long timeOf(RunStore store, String at, ZoneId zone, Warnings warnings) {
        long time = Times.parsePast(at, store.ended(), zone);
        String asked = Times.format(time, zone);
        String last = Times.format(store.ended(), zone);
        if (time < store.began()) {
            throw new InputException(
                    asked + " is before the run began",
                    "give --at a time from " + Times.format(store.began(), zone) + " to " + last);
        }
        if (time > store.ended()) {
            warnings.warn(Location.NONE, asked + " is after the run ended; showing its last moment, " + last);
        }
        return Math.min(time, store.ended());
    }
}
