package dev.slurmlab.inspect.predict;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plays one future until the watched submissions have started. */
final class Trial implements RunListener {
    private static final long HORIZON = 366 * 86_400L;
    private static final long SHORTEST_STEP = 60;

    private final Positions positions = new Positions();
    private final Set<Integer> watched;
    private final long after;
    private final Map<Integer, Long> starts = new HashMap<>();
    private final Map<Integer, JobRecord> accepted = new HashMap<>();
    private final Map<Integer, String> obstacles = new HashMap<>();
    private final Set<Integer> decided = new HashSet<>();
    private @Nullable ClusterState state;

    private Trial(Set<Integer> watched, long after) {
        this.watched = watched;
        this.after = after;
    }

    /** Watches for the first start later than {@code after} of the submissions at some positions. */
    static Trial play(RunInputs inputs, Set<Integer> watched, long after) {
        Trial trial = new Trial(watched, after);
        try (Simulation simulation = trial.positions
                .follow(inputs)
                .simulation()
                .warnings(Warnings.IGNORE)
                .listener(trial.positions)
                .listener(trial)
                .build()) {
            trial.state = simulation.state();
            long ahead = SHORTEST_STEP;
            while (simulation.runUntil(after + ahead) && trial.decided.size() < watched.size() && ahead < HORIZON) {
                ahead += Math.max(SHORTEST_STEP, ahead / 8);
            }
        }
        trial.state = null;
        return trial;
    }

    /** A start, which may be {@link Times#NEVER}, and what kept the job from it. */
    record Outcome(long start, String obstacle) {}

    Outcome outcome(int position) {
        return new Outcome(starts.getOrDefault(position, Times.NEVER), obstacle(position));
    }

    /** The job as the controller took it, with its defaults filled in; absent if it was refused. */
    Optional<JobRecord> accepted(int position) {
        return Optional.ofNullable(accepted.get(position));
    }

    /** Why it was refused or never started; empty if it started. */
    String obstacle(int position) {
        return starts.containsKey(position) ? "" : obstacles.getOrDefault(position, "still pending after a year");
    }

    @Override
    public void submitted(Job job) {
        positions.all(job.displayId()).stream()
                .filter(watched::contains)
                .forEach(position -> accepted.computeIfAbsent(
                        position, absent -> requireNonNull(state).record(job)));
    }

    @Override
    public void rejected(Rejection rejection) {
        if (watched.contains(positions.latestRejected())) {
            String detail = rejection.detail().isEmpty() ? "" : " (" + rejection.detail() + ")";
            obstacles.put(positions.latestRejected(), rejection.message() + detail);
            decided.add(positions.latestRejected());
        }
    }

    @Override
    public void started(Job job) {
        int position = positions.of(job.displayId());
        if (job.startTime() > after && watched.contains(position)) {
            starts.putIfAbsent(position, job.startTime());
            decided.add(position);
        }
    }

    @Override
    public void recorded(JobRecord record) {
        int position = positions.of(record.displayId());
        if (!record.started() && watched.contains(position)) {
            obstacles.put(
                    position,
                    record.state() == JobState.PENDING
                            ? record.reason()
                            : record.state().name());
        }
    }
}
