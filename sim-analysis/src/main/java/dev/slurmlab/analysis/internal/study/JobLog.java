package dev.slurmlab.analysis.internal.study;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.slurmlab.analysis.metrics.Amount;
import dev.slurmlab.analysis.metrics.Asked;
import dev.slurmlab.analysis.metrics.Defaults;
import dev.slurmlab.analysis.metrics.JobOutcome;
import dev.slurmlab.analysis.metrics.JobRecords;
import dev.slurmlab.analysis.metrics.OutcomeCollector;
import dev.slurmlab.analysis.metrics.Scope;
import dev.slurmlab.analysis.variant.Growth;
import dev.slurmlab.analysis.variant.WorkloadChanges;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.check.Obstacles;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.RunInputs;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does one run of a study, and writes what became of each job beside what its user first asked for. */
public final class JobLog extends OutcomeCollector {
    private static final Set<JobState> KILLS =
            Set.of(JobState.TIMEOUT, JobState.PREEMPTED, JobState.DEADLINE, JobState.NODE_FAIL);

    private final JobFile.Writer file;
    private final Site home;
    private final List<Plugin> plugins;
    private Defaults defaults;
    private @Nullable Supplier<Obstacles> obstacles;
    private long origin;
    private boolean stops;
    private long lastDropped;
    private long lastHeard;

    private JobLog(JobFile.Writer file, Site home, List<Plugin> plugins) {
        this.file = file;
        this.plugins = plugins;
        this.home = home;
        defaults = new Defaults(home);
    }

    /**
     * Runs {@code inputs} with some changes to the jobs.
     *
     * @param home the site before any change, whose defaults complete the requests
     */
    public static Scope run(RunInputs inputs, WorkloadChanges changes, Site home, Warnings warnings, OutputStream out)
            throws IOException {
        try (JobFile.Writer file = new JobFile.Writer(out)) {
            JobLog log = new JobLog(file, home, inputs.plugins());
            Workload workload = changes.apply(JobKeys.numbered(inputs.workload()), log::dropped);
            boolean cutOff = !inputs.site().settings().text("TimeStop", "0").matches("[01]");
            log.stops = cutOff
                    || workload.window()
                            .filter(window -> window.stop() < Times.NEVER)
                            .isPresent();
            try (Simulation simulation = inputs.withWorkload(workload)
                    .simulation()
                    .listener(log)
                    .warnings(warnings)
                    .build()) {
                log.origin = simulation.origin();
                simulation.run();
            }
            if (cutOff) {
                log.addUnheard(workload);
            }
            return log.scope();
        }
    }

    @Override
    public void began(Site site, long time) {
        super.began(site, time);
        // On a machine of its own, so that the question neither sees nor disturbs the run.
        obstacles = Suppliers.memoize(() -> new Obstacles(Obstacles.idle(site, Workload.of(List.of()), plugins)));
        if (home.accounts().associations().stream().noneMatch(Association::isUser)) {
            defaults = new Defaults(home.toBuilder().accounts(site.accounts()).build());
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        submitted(rejection.time());
        Submission original = rejection.submission().original().orElseThrow();
        Fate fate = new Fate(
                Fate.Kind.BLOCKED, "refused: " + JobRecords.whyRejected(rejection.message(), rejection.detail()));
        file.write(new JobFile.Row(
                JobKeys.of(original), fate, 0, turnedAway(asked(original, 0), rejection.time(), Amount.REJECTED)));
    }

    private void dropped(Submission job) {
        long place = job.original().orElseThrow().location().line();
        // The workload may be read more than once.
        if (place > lastDropped && !Growth.isCopy(place)) {
            lastDropped = place;
            neverSubmitted(job, "dropped by a Jobs rule");
        }
    }

    private void addUnheard(Workload workload) {
        try (Stream<Submission> jobs = JobEvents.submissions(workload)) {
            jobs.filter(job -> job.original().orElseThrow().location().line() > lastHeard)
                    .filter(job -> !Growth.isCopy(
                            job.original().orElseThrow().location().line()))
                    .forEach(job -> neverSubmitted(job, "not submitted before TimeStop"));
        }
    }

    private void neverSubmitted(Submission job, String cause) {
        Submission original = job.original().orElseThrow();
        JobOutcome none = turnedAway(defaults.complete(original.request(), ""), 0, Amount.DROPPED);
        file.write(new JobFile.Row(JobKeys.of(original), new Fate(Fate.Kind.BLOCKED, cause), 0, none));
    }

    @Override
    protected void accept(JobOutcome job, JobRecord record, @Nullable Submission submission) {
        Submission played = requireNonNull(submission);
        Submission original = played.original().orElseThrow();
        JobId id = JobId.parse(record.displayId());
        int component = (int) Math.max(0, id.component());
        JobOutcome asAsked = job.withRequest(asked(original, component));
        Fate fate = played.neverRan() ? Fate.RAN : fate(job, record, played);
        file.write(new JobFile.Row(JobKeys.of(original, id), fate, record.timeLimit(), asAsked));
    }

    private Fate fate(JobOutcome job, JobRecord record, Submission played) {
        JobState state = record.state();
        if (job.ran()) {
            if (!state.isEnded()) {
                return stops
                        ? (state == JobState.RUNNING
                                ? new Fate(Fate.Kind.RUNNING, "")
                                : new Fate(Fate.Kind.LATE, "requeued or suspended when the run stopped"))
                        : new Fate(Fate.Kind.KILLED, "never finished: " + JobRecords.whyNotStarted(record));
            }
            boolean killed = KILLS.contains(state) && (state != played.endState() || state == JobState.TIMEOUT);
            return killed ? new Fate(Fate.Kind.KILLED, "killed: " + state) : Fate.RAN;
        }
        if (state != JobState.CANCELLED && (state != JobState.PENDING || !stops)) {
            return new Fate(Fate.Kind.BLOCKED, "never started: " + JobRecords.whyNotStarted(record));
        }
        // The job was accepted, so only a pending reason counts, and no refusal's sentence.
        Optional<String> obstacle =
                requireNonNull(obstacles).get().whyNever(played).filter(cause -> !cause.contains(" "));
        String limit = PendingReasons.isContention(record.reason()) ? "" : ": " + record.reason();
        return obstacle.map(cause -> new Fate(Fate.Kind.BLOCKED, "never started: " + cause))
                .orElse(new Fate(
                        Fate.Kind.LATE,
                        state == JobState.CANCELLED
                                ? "cancelled while waiting"
                                : "still waiting when the run stopped" + limit));
    }

    private Asked asked(Submission original, int component) {
        lastHeard = Growth.isCopy(original.location().line())
                ? lastHeard
                : Math.max(lastHeard, original.location().line());
        return defaults.complete(original, component, weekOf(origin + original.time()));
    }
}
