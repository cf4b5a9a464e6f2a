package dev.slurmlab.api.plugin;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.JobRequest;

/** Rewrites or refuses requests, as a site's {@code job_submit.lua} does. */
@FunctionalInterface
public interface SubmitFilter {
    /** Returns the request that the controller is to see, or throws {@link Refusal}. */
    JobRequest filter(JobRequest request);

    /** A run of a job has ended. This is how a filter learns a user's history. */
    default void recorded(JobRecord record) {}

    /** Refuses a request, with a message for its user. */
    final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Refusal(String message) {
            super(message, null, false, false);
        }
    }
}
