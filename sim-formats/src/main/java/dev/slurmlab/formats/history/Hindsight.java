package dev.slurmlab.formats.history;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.formats.internal.rows.Tally;
import java.util.Optional;

/** What one row does not tell of its job, and the whole history and its site do. */
public interface Hindsight {
    Window window();

    /** The record as far as it is true: a runaway ends at its limit. */
    JobRecord bounded(JobRecord job);

    /** Whether a run that shows as REQUEUED may have been preempted, as some releases show it. */
    boolean hidesPreemptions();

    /** Whether jobs are to be submitted as they were typed, for job_submit.lua to change them again. */
    boolean wantsOriginals();

    /**
     * Adds what links the job to others, and takes away what its site could not grant.
     *
     * @param request as recovered from the record alone
     * @param typed its SubmitLine
     */
    JobRequest.Builder complete(
            JobRequest.Builder request, JobRecord job, Optional<JobRequest> typed, Location where, Tally tally);
}
