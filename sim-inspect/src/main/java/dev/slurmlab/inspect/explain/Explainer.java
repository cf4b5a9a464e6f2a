package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.history.KnownAt;
import dev.slurmlab.formats.history.ListedJob;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.inspect.predict.KeptPredictions;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.store.RunStore;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Explains the wait of a job: in full for a simulated run, and as far as the records tell for a real history. */
public final class Explainer {
    private Explainer() {}

    /** Explains the job's last run, or the one after {@code restart} requeues. */
    public static Explanation explain(
            RunStore store, String jobId, OptionalInt restart, List<Plugin> plugins, Warnings warnings) {
        JobRecord job = find(store, jobId, restart);
        long until = job.started() ? job.start() : (job.end() == Times.UNKNOWN ? store.ended() : job.end());
        Optional<Explanation> replayed =
                store.isImported() ? Optional.empty() : ReplayedWait.explain(store, job, until, plugins, warnings);
        if (replayed.isPresent()) {
            return replayed.get();
        }
        if (job.submit() == Times.UNKNOWN) {
            throw new InputException(
                    "the history does not say when job " + jobId + " was submitted", "export Submit too");
        }
        Explanation recorded = new RecordedWait(store, job, until).explain();
        if (store.isImported() && ImportedInputs.canRebuild(store) && job.restarts() == 0) {
            warnings.warn(
                    Location.NONE,
                    "a history holds no pending reasons or priority parts, so they are worked out from its configuration");
            return ReplayedWait.rebuilt(store, recorded, plugins, warnings);
        }
        warnings.warn(
                Location.NONE,
                (store.isImported() ? "a history holds" : "records hold")
                        + " no pending reasons or priority parts, so this is only what the records show");
        return recorded;
    }

    /** Whether the job is one that the controller listed as pending, so that its wait is a matter of the present. */
    public static boolean isListedAsPending(RunStore store, String jobId) {
        return ListedJob.word(find(store, jobId, OptionalInt.empty())).isPresent();
    }

    /** How much is said of when a waiting job will start. */
    public enum Outlook {
        NONE,
        /** The start, and behind a short queue what would bring it forward. */
        USUAL,
        WITH_ALTERNATIVES
    }

    /** Explains why the job is waiting at a moment. */
    public static Waiting waitingAt(
            RunStore store,
            String jobId,
            long time,
            Outlook outlook,
            Optional<KeptPredictions> kept,
            List<Plugin> plugins,
            Warnings warnings) {
        JobRecord last = find(store, jobId, OptionalInt.empty());
        JobRecord job = store.jobs(last.jobId().number()).stream()
                .filter(run -> run.displayId().equals(last.displayId())
                        && run.submit() <= time
                        && KnownAt.row(run, time).state() == JobState.PENDING)
                .findFirst()
                .orElseThrow(
                        () -> new InputException(
                                "job " + jobId + " is not pending at that time",
                                "leave out --at to see why it waited, or list the pending jobs with slurmlab squeue --at TIME"));
        return PresentWait.explain(store, job, time, outlook, kept, plugins, warnings);
    }

    private static JobRecord find(RunStore store, String jobId, OptionalInt restart) {
        if (!jobId.matches("\\d{1,18}([_+]\\d{1,18}|_\\[.*])?")) {
            throw new InputException("'" + Harmless.line(jobId) + "' is not a job id", "write it as 12, 12_3 or 12+1");
        }
        List<JobRecord> family = store.jobs(JobId.parse(jobId).number());
        List<JobRecord> runs = family.stream()
                .filter(job ->
                        job.displayId().equals(jobId) || Long.toString(job.id()).equals(jobId))
                .toList();
        if (runs.isEmpty() && JobId.parse(jobId).task() >= 0) {
            // The tasks that have not started share a record.
            long task = JobId.parse(jobId).task();
            runs = family.stream().filter(job -> job.jobId().hasTask(task)).toList();
        }
        int count = runs.size();
        if (runs.isEmpty()) {
            throw new InputException(
                    "this run has no job " + jobId,
                    family.isEmpty()
                            ? "list its jobs with slurmlab sacct --run DIR; a submission that was refused has no id"
                            : "name it as sacct does, such as "
                                    + family.get(family.size() - 1).displayId());
        }
        return runs.stream()
                .filter(job -> restart.isEmpty() || job.restarts() == restart.getAsInt())
                .max(Comparator.comparingInt(JobRecord::restarts))
                .orElseThrow(() -> new InputException(
                        "job " + jobId + " has only " + Figures.count(count, "run"),
                        "give --restart a number from 0 to " + (count - 1)));
    }
}
