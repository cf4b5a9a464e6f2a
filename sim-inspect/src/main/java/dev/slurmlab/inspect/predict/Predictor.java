package dev.slurmlab.inspect.predict;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.Replicas;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Predicts start times from what was known at one moment of a run or of an imported history. */
public final class Predictor {
    /** Asks for as many draws as the length of the past allows. */
    public static final int DEFAULT_DRAWS = 0;

    private static final int MOST_DRAWS = 21;
    private static final int FEWEST_DRAWS = 5;

    /** Each draw plays the past again; by default, all of them together play about this many events. */
    private static final long EVENT_BUDGET = 1_000_000;

    /** A future costs about as much as playing so many events for each job in the queue. */
    private static final long EVENTS_PER_WAITING_JOB = 50;

    private static final int SHORT_QUEUE = 500;

    private final Past past;
    private final FutureWorkloads futures;
    private final long time;
    private final int wantedDraws;
    private final Supplier<PastErrors> calibration;

    private Predictor(Past past, long time, int draws, boolean arrivals, Supplier<PastErrors> calibration) {
        this.past = past;
        this.time = time;
        this.calibration = calibration;
        wantedDraws = draws;
        futures = new FutureWorkloads(past, arrivals);
    }

    /** Gathers what was known at {@code time}. With {@code arrivals}, recent submissions stand in for later ones. */
    public static Predictor at(
            RunStore store, long time, int draws, boolean arrivals, List<Plugin> plugins, Warnings warnings) {
        return at(store, time, draws, arrivals, !store.isImported(), plugins, warnings);
    }

    /** The same, from the records alone even of a simulated run, so that a change can be made at the moment. */
    public static Predictor fromRecords(
            RunStore store, long time, int draws, boolean arrivals, List<Plugin> plugins, Warnings warnings) {
        return at(store, time, draws, arrivals, false, plugins, warnings);
    }

    private static Predictor at(
            RunStore store,
            long time,
            int draws,
            boolean arrivals,
            boolean replay,
            List<Plugin> plugins,
            Warnings warnings) {
        if (ImportedInputs.lacksOthersJobs(store)) {
            throw new InputException(
                    "PrivateData hid other users' jobs, and without them no start can be predicted",
                    "have an operator take the snapshot; squeue --start shows Slurm's own estimate");
        }
        if (time < store.began()) {
            throw new InputException(
                    "that time is before the run began",
                    "give --at a time from " + Times.format(store.began(), ZoneId.systemDefault()) + " on");
        }
        Optional<Past> replayed = replay ? SimulatedPast.at(store, time, plugins, warnings) : Optional.empty();
        RebuiltPast.Moments known = replayed.map(last -> new RebuiltPast.Moments(last, List.of()))
                .orElseGet(() -> RebuiltPast.at(
                        store, Math.min(time, store.ended()), PastErrors.MOMENTS, PastErrors.SPAN, plugins, warnings));
        Past past = known.last();
        Supplier<PastErrors> calibration = !store.isImported()
                ? () -> PastErrors.NONE
                : Suppliers.memoize(() -> {
                    PastErrors found = PastErrors.of(
                            known.earlier(), past.now(), arrivals, past.inputs().site());
                    if (found.moments() == 0) {
                        warnings.warn(
                                Location.NONE,
                                "too few jobs waited in the past to calibrate the range, which is likely to be too narrow");
                    }
                    return found;
                });
        if (past.now() < time) {
            warnings.warn(
                    Location.NONE,
                    "nothing is known of the last " + Figures.duration((double) (time - past.now()))
                            + " before that time, so they are simulated too");
        }
        return new Predictor(past, time, draws, arrivals, calibration);
    }

    /** The same futures, after a change of anything that {@code --set} takes. It must be {@link #fromRecords}. */
    public Predictor after(List<String> changes, Warnings warnings) {
        return new Predictor(past.changed(changes, warnings), time, wantedDraws, futures.hasArrivals(), calibration);
    }

    /** The last known second by the files alone, and a future in which every job runs to its limit and none arrives. */
    public RunInputs atLimits() {
        return inputs(futures.draw(FutureWorkloads.AT_LIMITS, SlurmsWord.NONE), FutureWorkloads.AT_LIMITS);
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
                        .toList(),
                0);
    }

    private String inRunsZone(String moment, ZoneId zone) {
        ZoneId runsZone = past.inputs().site().zone();
        return moment.isEmpty() || zone.equals(runsZone)
                ? moment
                : Times.format(Times.parseFuture(moment, time, zone), runsZone);
    }

    /** Predicts for a job that is waiting at the moment; of an array, for its next task. */
    public Prediction waiting(String jobId, boolean withAlternatives) {
        int position =
                requireNonNull(past.pending().get(pendingId(past.pending().keySet(), jobId)));
        List<Trial> trials = trials(Set.of(position), draws(1), UnaryOperator.identity());
        JobRecord accepted = trials.get(0)
                .accepted(position)
                .orElseThrow(() -> new InputException(
                        "the configuration refuses job " + jobId + ": "
                                + trials.get(0).obstacle(position),
                        "import the history with the configuration and accounts that it ran under"));
        Forecast asked = forecast(trials, position, "");
        List<Forecast> others = withAlternatives ? updated(position, accepted, trials, asked) : List.of();
        return prediction(accepted.toBuilder().displayId(jobId).build(), position, asked, others);
    }

    /** The one of the pending jobs that a JobID names, or that still stands for that task or array. */
    static String pendingId(Set<String> pending, String jobId) {
        JobId wanted = JobId.parse(jobId);
        return pending.contains(jobId)
                ? jobId
                : pending.stream()
                        .filter(id -> JobId.parse(id).number() == wanted.number()
                                && (jobId.equals(Long.toString(wanted.number()))
                                        || JobId.parse(id).hasTask(wanted.task())))
                        .findFirst()
                        .orElseThrow(() -> new InputException(
                                "job " + jobId + " is not pending at that time",
                                "list those that are with slurmlab squeue --at TIME"));
    }

    /** Whether alternatives are worth their wait unasked: each plays several futures of the whole queue. */
    public boolean hasShortQueue() {
        return past.pending().size() <= SHORT_QUEUE;
    }

    /** What {@code scontrol update} could do for a waiting job. Each change meets the first of the same futures. */
    private List<Forecast> updated(int position, JobRecord accepted, List<Trial> unchanged, Forecast asked) {
        Submission job = (Submission) past.events().stream()
                .filter(Submission.class::isInstance)
                .skip(position)
                .findFirst()
                .orElseThrow();

        if (!job.components().isEmpty() || !past.warmStarted()) {
            return List.of();
        }
        // A dependency names jobs that an idle controller does not have.
        JobRequest free = job.request().toBuilder().dependency("").build();
        List<Alternatives.Choice> choices = Alternatives.of(past.inputs(), List.of(free), accepted);
        int draws = Math.min(asked.draws(), Math.min(FEWEST_DRAWS, draws(1 + choices.size())));
        long before = forecast(unchanged.subList(0, 1 + draws), position, "").median();
        return choices.stream()
                .map(choice -> {
                    JobRequest request = choice.components().get(0).toBuilder()
                            .dependency(job.request().dependency())
                            .build();
                    Forecast after = forecast(
                            trials(
                                    Set.of(position),
                                    draws,
                                    one -> one.toBuilder().request(request).build()),
                            position,
                            choice.change());
                    if (before == Times.NEVER || after.median() == Times.NEVER || asked.late() == Times.NEVER) {
                        return after;
                    }
                    // Fewer draws tell the change well, but not the level.
                    double factor = (double) (after.median() - past.now()) / (double) (before - past.now());
                    LongUnaryOperator scaled = start -> past.now() + Math.round((double) (start - past.now()) * factor);
                    return after.between(
                            scaled.applyAsLong(asked.early()),
                            scaled.applyAsLong(asked.median()),
                            scaled.applyAsLong(asked.late()));
                })
                .toList();
    }

    /** The answer for a waiting job, by what the listing and the past add to the simulated starts. */
    private Prediction prediction(JobRecord job, int position, Forecast asked, List<Forecast> others) {
        Past.Unfinished open = past.unfinished().get(position);
        if (open == null) {
            return prediction(job, asked, others, 0);
        }
        JobRecord known = open.job();
        String limit = past.word().unexplained().get(known.displayId());
        if (limit != null) {
            return prediction(job, asked.unknown(limit), List.of(), 0);
        }
        if (asked.obstacle().equals(PendingReasons.HELD_BY_USER)
                && ListedJob.word(known).isPresent()) {
            // A hold stands in for whatever keeps a listed job out of the queue.
            return prediction(job, asked.because(known.reason()), List.of(), 0);
        }
        PastErrors errors = PastErrors.canScale(asked, known, past.now()) ? calibration.get() : PastErrors.NONE;
        return prediction(
                job,
                errors.applyTo(asked, known, past.now()),
                Lists.transform(others, other -> errors.applyTo(other, known, past.now())),
                errors.moments());
    }

    /** Predicts for every waiting job, from one set of futures. */
    public List<Prediction> queue() {
        if (past.pending().isEmpty()) {
            return List.of();
        }
        List<Trial> trials = trials(new HashSet<>(past.pending().values()), draws(1), UnaryOperator.identity());
        List<Prediction> all = new ArrayList<>();
        past.pending().forEach((id, position) -> {
            JobRecord job = trials.get(0)
                    .accepted(position)
                    .orElseGet(() ->
                            requireNonNull(past.unfinished().get(position)).job());
            all.add(prediction(
                    job.toBuilder().displayId(id).build(), position, forecast(trials, position, ""), List.of()));
        });
        return all;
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

    /** The trial at limits, and then the draws, in which the watched submissions are edited. */
    private List<Trial> trials(Set<Integer> watched, int draws, UnaryOperator<Submission> edit) {
        return Replicas.run(1 + draws, past.inputs().site(), index -> {
            int draw = FutureWorkloads.AT_LIMITS + index;
            List<WorkloadEvent> events = futures.draw(draw);
            int[] position = {0};
            events.replaceAll(event ->
                    event instanceof Submission job && watched.contains(position[0]++) ? edit.apply(job) : event);
            return Trial.play(inputs(events, draw), watched, past.now());
        });
    }

    private static Forecast forecast(List<Trial> trials, int position, String change) {
        List<Trial.Outcome> outcomes =
                trials.stream().map(trial -> trial.outcome(position)).toList();
        return Forecast.of(change, outcomes.subList(1, outcomes.size()), outcomes.get(0));
    }

    private RunInputs inputs(List<WorkloadEvent> events, int draw) {
        return past.with(events, past.warmStarted() ? draw + 2L : past.inputs().seed());
    }

    private int draws(int requests) {
        long affordable = EVENT_BUDGET
                / ((past.events().size()
                                + EVENTS_PER_WAITING_JOB * past.pending().size()
                                + 1)
                        * requests);
        return wantedDraws != DEFAULT_DRAWS
                ? wantedDraws
                : (int) Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, affordable));
    }

    private Prediction prediction(JobRecord job, Forecast asked, List<Forecast> others, int calibratedOn) {
        return new Prediction(time, past.now(), job, futures.hasArrivals(), calibratedOn, asked, List.copyOf(others));
    }
}
