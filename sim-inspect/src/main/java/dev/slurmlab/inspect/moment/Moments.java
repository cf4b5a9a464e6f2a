package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.inspect.internal.replay.Replay;
import dev.slurmlab.store.RunStore;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** Opens a stored run at a moment. */
public final class Moments {
    /**
     * Which moment is wanted.
     *
     * @param at in the syntax of {@link Times#parsePast}, where {@code now} is the run's last moment
     */
    public record Request(Path run, String at, ZoneId zone, List<Plugin> plugins) {}

    private Moments() {}

    /** Gives the moment to {@code reader}, having warned of whatever it cannot tell about {@code topic}. */
    public static void read(Request request, Moment.Topic topic, Warnings warnings, Consumer<Moment> reader) {
        try (RunStore store = RunStore.open(request.run())) {
            long time = timeOf(request, store, warnings);
            if (store.isImported() || !replayed(store, time, request, topic, warnings, reader)) {
                Moment moment = new RecordedMoment(store, time);
                moment.caveat(topic).ifPresent(caveat -> warnings.warn(Location.NONE, caveat));
                reader.accept(moment);
            }
        }
    }

    /** Says whether the replay gave the stored schedule, and so the reader its moment. */
    private static boolean replayed(
            RunStore store,
            long time,
            Request request,
            Moment.Topic topic,
            Warnings warnings,
            Consumer<Moment> reader) {
        Observer observer = new Observer();
        try (Replay replay = Replay.of(store, request.plugins(), warnings, observer)) {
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

    private static long timeOf(Request request, RunStore store, Warnings warnings) {
        long time = Times.parsePast(request.at(), store.ended(), request.zone());
        String asked = Times.format(time, request.zone());
        String last = Times.format(store.ended(), request.zone());
        if (time < store.began()) {
            throw new InputException(
                    asked + " is before the run began",
                    "give --at a time from " + Times.format(store.began(), request.zone()) + " to " + last);
        }
        if (time > store.ended()) {
            warnings.warn(Location.NONE, asked + " is after the run ended; showing its last moment, " + last);
        }
        return Math.min(time, store.ended());
    }
}
