package dev.slurmlab.api.plugin;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;

/** Rewrites or refuses requests, as a site's {@code job_submit.lua} does. */
@FunctionalInterface
public interface SubmitFilter {
    /** Returns the request that the controller is to see, or throws {@link Refusal}. */
    JobRequest filter(JobRequest request);

    /** The same, for a filter that needs to know more than the request. This is what the engine calls. */
    default JobRequest filter(JobRequest request, Occasion occasion) {
        return filter(request);
    }

    /** {@code scontrol update} would change a job's request to {@code wanted}. Returns what it becomes, or refuses. */
    default JobRequest filter(Job job, JobRequest wanted, Occasion occasion) {
        return wanted;
    }

    /** A run of a job has ended. This is how a filter learns a user's history. */
    default void recorded(JobRecord record) {}

    /** The simulation is being closed. */
    default void close() {}

    /** What the controller knows as a request comes in. Do not keep one beyond the call. */
    interface Occasion {
        /** Whether the job is from a site's history, and so has passed that site's own filters before. */
        boolean isOfHistory();

        /** Its place among the components of a heterogeneous job, or -1. */
        int component();

        /** The account that the user is charged to by default; empty if there is none. */
        String defaultAccount();

        /** The QOS that the request's association may use, its default first; empty if it has no association. */
        List<String> qos();

        /** The jobs that are pending, running or suspended. */
        List<Job> jobs();

        List<Reservation> reservations();
    }

    /** Refuses a request, with a message for its user. */
    final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final String error;

        public Refusal(String message) {
            this("Unspecified error", message);
        }

        /** {@code error} is what sbatch prints after "Batch job submission failed". */
        public Refusal(String error, String message) {
            super(message, null, false, false);
            this.error = error;
        }

        public String error() {
            return error;
        }
    }
}
