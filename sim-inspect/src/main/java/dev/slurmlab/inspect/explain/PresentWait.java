package dev.slurmlab.inspect.explain;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.history.KnownAt;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.inspect.explain.Explanation.Role;
import dev.slurmlab.inspect.explain.Explanation.Standing;
import dev.slurmlab.inspect.internal.replay.Replay;
import dev.slurmlab.inspect.predict.KeptPredictions;
import dev.slurmlab.inspect.predict.Prediction;
import dev.slurmlab.inspect.predict.Predictor;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.inspect.run.RunInputs;
import dev.slurmlab.store.RunStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out why a job is waiting at one moment, from what was known then. */
final class PresentWait {
    private final RunStore store;
    private final JobRecord record;
    private final long time;
    /** The eligible jobs of a listing, by the priorities that it shows. */
    private final List<JobRecord> listedJobs;

    private String reason = ReasonTexts.UNKNOWN;
    private String particulars = "";
    private Optional<Standing> standing = Optional.empty();
    private final List<Waiting.Blocker> blockers = new ArrayList<>();

    private PresentWait(RunStore store, JobRecord record, long time) {
        this.store = store;
        this.record = record;
        this.time = time;
        if (ImportedInputs.isListed(store, time)) {
            try (Stream<JobRecord> present = store.jobsDuring(new TimeSpan(time - 1, time + 1))) {
                listedJobs = present.filter(job -> job.state() == JobState.PENDING
                                && job.eligible() != Times.UNKNOWN
                                && job.eligible() <= time)
                        .sorted(Comparator.comparingLong((JobRecord job) -> -job.priority())
                                .thenComparingLong(JobRecord::id))
                        .toList();
            }
        } else {
            listedJobs = List.of();
        }
    }

    static Waiting explain(
            RunStore store,
            JobRecord record,
            long time,
            Explainer.Outlook outlook,
            Optional<KeptPredictions> kept,
            List<Plugin> plugins,
            Warnings warnings) {
        PresentWait wait = new PresentWait(store, KnownAt.row(record, time), time);
        Optional<Prediction> prediction = Optional.empty();
        boolean triedAlternatives = false;
        if (!RunInputs.hasSite(store)) {
            wait.particulars = "it cannot be worked out without the configuration (import --config)";
        } else if (ImportedInputs.lacksOthersJobs(store)) {
            wait.particulars = "PrivateData hid other users' jobs";
        } else {
            Supplier<Predictor> predictor = Suppliers.memoize(
                    () -> Predictor.at(store, time, Predictor.DEFAULT_DRAWS, true, plugins, warnings));
            Optional<String> id = store.isImported() ? Optional.empty() : wait.replay(plugins, warnings);
            id = id.or(() -> wait.rebuild(predictor.get().atLimits()).map(any -> record.displayId()));
            if (id.isPresent() && outlook != Explainer.Outlook.NONE) {
                triedAlternatives = outlook == Explainer.Outlook.WITH_ALTERNATIVES
                        || predictor.get().hasShortQueue();
                prediction = Optional.of(
                        triedAlternatives || kept.isEmpty()
                                ? predictor.get().waiting(id.get(), triedAlternatives)
                                : kept.get().waiting(id.get()));
            }
        }
        if (wait.reason.equals(ReasonTexts.UNKNOWN) && wait.record.eligible() == Times.UNKNOWN) {
            wait.reason = ReasonTexts.NOT_ELIGIBLE;
        }
        Optional<Waiting.Listed> listed = wait.listed();
        if (PendingReasons.isContention(wait.reason)
                && listed.filter(one -> !PendingReasons.isContention(one.word().reason()))
                        .isPresent()) {
            // It is not waiting for its turn, so other jobs are not to blame.
            wait.blockers.clear();
        }
        if (prediction.isEmpty()
                && wait.standing.isEmpty()
                && !wait.particulars.isEmpty()
                && wait.blockers.isEmpty()
                && listed.isPresent()
                && wait.reason.equals(ReasonTexts.UNKNOWN)) {
            warnings.warn(Location.NONE, "only Slurm's own word is shown: " + wait.particulars);
        }
        return new Waiting(
                wait.record,
                time,
                wait.reason,
                wait.particulars,
                wait.standing,
                wait.blockers,
                listed,
                prediction,
                triedAlternatives);
    }

    /** Returns the pending job's id, unless the replay does not give the stored schedule. */
    private Optional<String> replay(List<Plugin> plugins, Warnings warnings) {
        try (Replay replay = Replay.of(store, plugins, warnings)) {
            ClusterState state = replay.at(time);
            return replay.reproduces() ? look(state, true).map(Job::displayId) : Optional.empty();
        }
    }

    private Optional<Job> rebuild(RunInputs inputs) {
        try (Simulation simulation =
                inputs.simulation().warnings(Warnings.IGNORE).build()) {
            simulation.runUntil(time);
            Optional<Job> job = look(simulation.state(), false);
            if (job.isEmpty()) {
                particulars = "the configuration would not have taken this job";
            } else if (reason.equals(ReasonTexts.UNKNOWN) || PendingReasons.isContention(reason)) {
                // Only a pass finds licences, reservations, closed partitions and missing nodes.
                simulation.runUntil(time + 1);
                String found = job.get().state() == JobState.PENDING
                        ? simulation.state().reason(job.get())
                        : PendingReasons.NONE;
                if (!PendingReasons.isContention(found)
                        && simulation.state().limitInTheWay(job.get()).isEmpty()) {
                    adopt(simulation.state(), job.get(), found);
                }
            }
            return job;
        }
    }

    private Optional<Job> look(ClusterState state, boolean scheduled) {
        List<Job> jobs = state.jobs();
        Optional<Job> found = QueuePlace.find(jobs, record);
        found.ifPresent(job -> {
            QueuePlace place = new QueuePlace(state, job, record.partition(), scheduled);
            List<Job> ahead = listedJobs.isEmpty() ? place.ahead() : place.aheadIn(listedJobs);
            Room room = new Room(state, jobs);
            standing = place.standing(time);
            adopt(state, job, scheduled ? ReasonTexts.of(state, job) : room.reason(job, ahead));
            if (reason.equals(PendingReasons.PRIORITY) || reason.equals(PendingReasons.RESOURCES)) {
                add(
                        state,
                        Role.AHEAD,
                        ahead.stream()
                                .filter(other -> state.limitInTheWay(other).isEmpty()
                                        && PendingReasons.isContention(state.reason(other))));
                add(state, Role.HELD_NODES, room.holders(job));
            }
        });
        return found;
    }

    private void adopt(ClusterState state, Job job, String found) {
        reason = found;
        blockers.clear();
        Optional<ClusterState.LimitInTheWay> limit =
                state.limitInTheWay(job).filter(one -> one.reason().equals(found));
        particulars = switch (found) {
            case ReasonTexts.UNKNOWN -> "by the files it could start, so something that they do not show holds it";
            case PendingReasons.LICENSES -> job.request().licenses();
            case PendingReasons.DEPENDENCY, PendingReasons.NEVER_SATISFIED -> state.dependency(job);
            default -> limit.map(ClusterState.LimitInTheWay::limit).orElse("");
        };
        if (limit.isPresent() || found.equals(PendingReasons.LICENSES)) {
            add(
                    state,
                    limit.isPresent() ? Role.HELD_LIMIT : Role.HELD_LICENSES,
                    ReasonTexts.holders(state, job, found).stream().filter(other -> other.startTime() <= time));
        }
    }

    private void add(ClusterState state, Role role, Stream<Job> jobs) {
        Map<String, JobRecord> asListed =
                listedJobs.stream().collect(Collectors.toMap(JobRecord::displayId, job -> job, (one, other) -> one));
        jobs.map(job -> new Waiting.Blocker(
                        role,
                        Optional.ofNullable(asListed.get(job.displayId())).orElseGet(() -> state.record(job)),
                        role == Role.AHEAD || job.entry().timeLimit() >= Durations.UNLIMITED
                                ? Times.UNKNOWN
                                : job.limitEnd()))
                .sorted(Comparator.comparingLong(one -> one.endsBy() == Times.UNKNOWN ? Times.NEVER : one.endsBy()))
                .forEach(blockers::add);
    }

    private Optional<Waiting.Listed> listed() {
        return ListedJob.word(record)
                .filter(any -> ImportedInputs.isListed(store, time))
                .map(word -> {
                    String partition = standing.map(Standing::partition).orElse(record.partition());
                    List<String> queue = listedJobs.stream()
                            .filter(job -> job.partition().equals(partition)
                                    || Splitter.on(',')
                                            .splitToList(job.partition())
                                            .contains(partition))
                            .map(JobRecord::displayId)
                            .toList();
                    return new Waiting.Listed(
                            word,
                            queue.indexOf(record.displayId()) + 1,
                            ImportedInputs.lacksOthersJobs(store) ? 0 : queue.size());
                });
    }
}
