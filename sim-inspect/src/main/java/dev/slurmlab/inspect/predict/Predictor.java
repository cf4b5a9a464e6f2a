package dev.slurmlab.inspect.predict;

import com.google.common.collect.Lists;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Predicts start times from what was known at one moment of a run or of an imported history. */
public final class Predictor {
    /** Asks for as many draws as the length of the past allows. */
    public static final int DEFAULT_DRAWS = 0;

    private static final int MOST_DRAWS = 21;
    private static final int FEWEST_DRAWS = 5;

    /** Each draw plays the past again; by default, all of them together play about this many events. */
    private static final long EVENT_BUDGET = 1_000_000;

    private final Past past;
    private final FutureWorkloads futures;
    private final long time;
    private final int wantedDraws;

    private Predictor(Past past, long time, int draws, boolean arrivals) {
        this.past = past;
        this.time = time;
        wantedDraws = draws;
        futures = new FutureWorkloads(past, arrivals);
    }

    /** Gathers what was known at {@code time}. With {@code arrivals}, recent submissions stand in for later ones. */
    public static Predictor at(
            RunStore store, long time, int draws, boolean arrivals, List<Plugin> plugins, Warnings warnings) {
        if (time < store.began()) {
            throw new InputException(
                    "that time is before the run began",
                    "give --at a time from " + Times.format(store.began(), ZoneId.systemDefault()) + " on");
        }
        Optional<Past> replayed =
                store.isImported() ? Optional.empty() : SimulatedPast.at(store, time, plugins, warnings);
        Past past = replayed.orElseGet(() -> ImportedPast.at(store, Math.min(time, store.ended()), plugins, warnings));
        if (past.now() < time) {
            warnings.warn(
                    Location.NONE,
                    "nothing is known of the last " + Figures.duration((double) (time - past.now()))
                            + " before that time, so they are simulated too");
        }
        return new Predictor(past, time, draws, arrivals);
    }

    /**
     * Predicts for a job that is submitted at the moment, and if asked for its alternatives too.
     *
     * @param zone the zone of the request's begin time and deadline, which need not be the run's
     */
    public Prediction submit(List<JobRequest> written, ZoneId zone, boolean withAlternatives) {
        List<JobRequest> components = written.stream()
                .map(part -> part.toBuilder()
                        .begin(inRunsZone(part.begin(), zone))
                        .deadline(inRunsZone(part.deadline(), zone))
                        .build())
                .toList();
        Alternatives.Choice asked = new Alternatives.Choice("", components);
        Probe first = probe(asked, FutureWorkloads.AT_LIMITS);
        JobRecord accepted = first.trial()
                .accepted(first.position())
                .orElseThrow(() -> new InputException(
                        "Slurm would refuse this job of " + components.get(0).user() + ": "
                                + first.trial().obstacle(first.position()),
                        "change its options, or name another user with --user"));
        List<Alternatives.Choice> others =
                withAlternatives ? Alternatives.of(past.inputs(), components, accepted) : List.of();
        int draws = draws(1 + others.size());
        return prediction(
                accepted,
                forecast(asked, first, draws),
                others.stream()
                        .map(choice -> forecast(choice, probe(choice, FutureWorkloads.AT_LIMITS), draws))
                        .toList());
    }

    private String inRunsZone(String moment, ZoneId zone) {
        ZoneId runsZone = past.inputs().site().zone();
        return moment.isEmpty() || zone.equals(runsZone)
                ? moment
                : Times.format(Times.parseFuture(moment, time, zone), runsZone);
    }

    /** Predicts for a job that is waiting at the moment; of an array, for its next task. */
    public Prediction waiting(String jobId) {
        int position = past.pending().entrySet().stream()
                .filter(job -> job.getKey().equals(jobId)
                        || Long.toString(JobId.parse(job.getKey()).number()).equals(jobId))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "job " + jobId + " is not pending at that time",
                        "list those that are with slurmlab squeue --at TIME"));
        List<Trial> trials = trials(Set.of(position));
        JobRecord accepted = trials.get(0)
                .accepted(position)
                .orElseThrow(() -> new InputException(
                        "the configuration refuses job " + jobId + ": "
                                + trials.get(0).obstacle(position),
                        "import the history with the configuration and accounts that it ran under"));
        return prediction(accepted.toBuilder().displayId(jobId).build(), forecast(trials, position), List.of());
    }

    /** Predicts for every waiting job at once, by JobID. */
    public Map<String, Forecast> queue() {
        List<Trial> trials = trials(new HashSet<>(past.pending().values()));
        Map<String, Forecast> forecasts = new LinkedHashMap<>();
        past.pending().forEach((id, position) -> forecasts.put(id, forecast(trials, position)));
        return forecasts;
    }

    private record Probe(Trial trial, int position) {}

    private Probe probe(Alternatives.Choice choice, int draw) {
        List<JobRequest> parts = choice.components();
        Submission job = Submission.builder(time - past.origin(), parts.get(0), Submission.UNTIL_KILLED)
                .components(parts.subList(1, parts.size()))
                .build();
        List<WorkloadEvent> events = futures.draw(draw);
        List<WorkloadEvent> before =
                events.stream().takeWhile(event -> event.time() <= job.time()).toList();
        int position =
                (int) before.stream().filter(Submission.class::isInstance).count();
        events.add(before.size(), job);
        return new Probe(Trial.play(inputs(events, draw), Set.of(position), time - 1), position);
    }

    private Forecast forecast(Alternatives.Choice choice, Probe atLimits, int draws) {
        List<Probe> probes = Replicas.run(draws, past.inputs().site(), draw -> probe(choice, draw));
        return Forecast.of(
                choice.change(),
                Lists.transform(probes, probe -> probe.trial().outcome(probe.position())),
                atLimits.trial().outcome(atLimits.position()));
    }

    /** The trial at limits, and then the draws. */
    private List<Trial> trials(Set<Integer> watched) {
        return Replicas.run(1 + draws(1), past.inputs().site(), index -> {
            int draw = FutureWorkloads.AT_LIMITS + index;
            return Trial.play(inputs(futures.draw(draw), draw), watched, past.now());
        });
    }

    private static Forecast forecast(List<Trial> trials, int position) {
        List<Trial.Outcome> outcomes =
                trials.stream().map(trial -> trial.outcome(position)).toList();
        return Forecast.of("", outcomes.subList(1, outcomes.size()), outcomes.get(0));
    }

    private RunInputs inputs(List<WorkloadEvent> events, int draw) {
        return past.with(events, past.warmStarted() ? draw + 2L : past.inputs().seed());
    }

    private int draws(int requests) {
        long affordable = EVENT_BUDGET / ((past.events().size() + 1L) * requests);
        return wantedDraws != DEFAULT_DRAWS
                ? wantedDraws
                : (int) Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, affordable));
    }

    private Prediction prediction(JobRecord job, Forecast asked, List<Forecast> others) {
        return new Prediction(time, past.now(), job, futures.hasArrivals(), asked, others);
    }
}
