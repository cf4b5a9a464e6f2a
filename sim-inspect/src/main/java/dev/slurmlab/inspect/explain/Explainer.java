package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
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
        warnings.warn(
                Location.NONE,
                (store.isImported() ? "a history holds" : "records hold")
                        + " no pending reasons or priority parts, so this is only what the records show");
        return new RecordedWait(store, job, until).explain();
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
                        "job " + jobId + " has only " + Figures.count(runs.size(), "run"),
                        "give --restart a number from 0 to " + (runs.size() - 1)));
    }
}
