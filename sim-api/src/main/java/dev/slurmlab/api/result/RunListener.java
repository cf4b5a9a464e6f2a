package dev.slurmlab.api.result;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import java.util.Map;

/** Hears what happens in a run, in time order, on the run's thread. It cannot change the schedule. */
public interface RunListener {
    /** The run begins at {@code time}; {@code site} has any associations that were made from the workload. */
    default void began(Site site, long time) {}

    /**
     * Only jobs submitted in {@code counted} belong in the figures; earlier ones start and end as recorded. Heard once,
     * after {@link #began}, and only in the replay of a history.
     */
    default void window(TimeSpan counted) {}

    /** A job, or a whole array, was accepted. The job is live: copy what you keep. */
    default void submitted(Job job) {}

    default void rejected(Rejection rejection) {}

    /** A job started. The job is live: copy what you keep. */
    default void started(Job job) {}

    /** A run of a job ended. When the simulation ends, every job still pending or running is recorded as it stands. */
    default void recorded(JobRecord record) {}

    /** The same event, with the submission that the job came from. For several tasks of a history, that is the last one's. */
    default void recorded(JobRecord record, Submission submission) {
        recorded(record);
    }

    /** An outage ended, or was still going on when the simulation did. */
    default void outage(NodeOutage outage) {}

    /** A node was powered down for this time. It is heard only where sim.conf gives the nodes' watts. */
    default void poweredDown(String node, TimeSpan span) {}

    /** An occurrence of a reservation ended, or was going on when the simulation did. */
    default void reservation(Reservation reservation) {}

    /** The scheduler plugin begins a cycle that it will plan in full. */
    default void cycleBegins(long time) {}

    /** A backfill cycle was planned in full. Cycles that the fast path skips or cuts short are not reported. */
    default void cycle(CycleStats cycle) {}

    /** The run is over; {@code time} is its last moment. */
    default void ended(long time) {}

    /** The metrics of the site's {@code ListenerPlugins} by their whole names, after {@link #ended}, if there are any. */
    default void measured(Map<String, Double> metrics) {}
}
