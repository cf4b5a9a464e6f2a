package dev.slurmlab.inspect.predict;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.internal.replay.Replay;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what was known at a moment of a simulated run, by replaying it that far. */
final class SimulatedPast implements RunListener {
    private static final Set<JobState> OWN_ENDS =
            EnumSet.of(JobState.COMPLETED, JobState.FAILED, JobState.OUT_OF_MEMORY, JobState.TIMEOUT);

    private final Positions positions = new Positions();
    private final RunTimes runTimes = new RunTimes();

    /** The longest run so far that was cut short, by position. A draw below it would change the past. */
    private final Map<Integer, Long> longest = new HashMap<>();

    /** The tasks of an array share one run time, so the first that ends gives it away. */
    private final BitSet revealed = new BitSet();

    /** The latest record of each job that is live or ended after {@link #since}, by position. */
    private final Map<Integer, JobRecord> recent = new HashMap<>();

    private final long moment;
    private long since;
    private @Nullable Site site;

    private SimulatedPast(long moment) {
        this.moment = moment;
    }

    /** Empty if the replay does not give the stored schedule. */
    static Optional<Past> at(RunStore store, long time, List<Plugin> plugins, Warnings warnings) {
        SimulatedPast survey = new SimulatedPast(Math.min(time, store.ended()));
        RunInputs stored = RunInputs.load(store, plugins, Warnings.IGNORE);
        try (Replay replay = new Replay(store, survey.positions.follow(stored), warnings, survey.positions, survey)) {
            replay.skipTo(time);
            ClusterState state = replay.planTo(time);
            long now = state.jobs().isEmpty() ? time : Math.min(time, state.now());
            return replay.reproduces()
                    ? Optional.of(survey.past(stored, replay.simulation().origin(), state, now))
                    : Optional.empty();
        }
    }

    @Override
    public void began(Site completed, long time) {
        site = completed;
        since = RecentPast.since(completed, moment);
    }

    @Override
    public void recorded(JobRecord record) {
        if (record.end() >= since) {
            recent.put(positions.of(record.displayId()), record);
        }
        if (record.started() && record.end() != Times.UNKNOWN) {
            runTimes.add(record, record.end());
            int position = positions.of(record.displayId());
            if (OWN_ENDS.contains(record.state()) && !record.requeued()) {
                revealed.set(position);
            } else {
                longest.merge(position, record.elapsed(record.end()), Math::max);
            }
        }
    }

    private Past past(RunInputs stored, long origin, ClusterState state, long now) {
        Map<Integer, Past.Unfinished> unfinished = new HashMap<>();
        Map<String, Integer> pending = new LinkedHashMap<>();
        for (Job job : state.jobs()) {
            JobRecord record = state.record(job);
            int position = positions.of(job.displayId());
            recent.put(position, record);
            if (job.state() == JobState.PENDING) {
                pending.put(job.displayId(), position);
            } else if (record.end() == Times.UNKNOWN) {
                runTimes.add(record, now);
                longest.merge(position, record.elapsed(now), Math::max);
            }
            for (int each : positions.all(job.displayId())) {
                if (!revealed.get(each) && (record.end() == Times.UNKNOWN || record.requeued())) {
                    unfinished.put(each, new Past.Unfinished(record, longest.getOrDefault(each, -1L)));
                }
            }
        }

        List<WorkloadEvent> events;
        try (Stream<WorkloadEvent> all = stored.workload().events()) {
            events = all.takeWhile(event -> origin + event.time() <= now)
                    .map(event -> event instanceof Submission job ? knownAt(job, now - origin) : event)
                    .toList();
        }
        Site known = Past.knownAt(requireNonNull(site), now);
        RunInputs inputs = new RunInputs(
                known, Past.workload(events, origin, stored.workload().window(), now), stored.seed(), stored.plugins());
        Past whole = new Past(
                inputs, events, List.of(), origin, 0, now, unfinished, pending, runTimes, false, SlurmsWord.NONE);
        return RecentPast.of(whole, recent, since);
    }

    private static WorkloadEvent knownAt(Submission job, long now) {
        boolean cancelledLater =
                job.cancelAfter().isPresent() && job.time() + job.cancelAfter().getAsLong() > now;
        return job.toBuilder()
                .cancelAfter(cancelledLater ? OptionalLong.empty() : job.cancelAfter())
                .earlierRuns(job.earlierRuns().stream()
                        .filter(earlier -> earlier.state() == JobState.REQUEUED
                                || earlier.run().start() <= now)
                        .toList())
                .build();
    }
}
