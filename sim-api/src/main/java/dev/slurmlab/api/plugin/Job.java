package dev.slurmlab.api.plugin;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.workload.JobRequest;
import java.util.List;
import java.util.Map;

/** A live, read-only view of a job. It does not tell how long the job will really run. */
public interface Job {
    long id();

    /** The id as squeue shows it: {@code 12}, {@code 12_3}, {@code 12_[4-9%2]} or {@code 12+1}. */
    String displayId();

    /**
     * A small number that no other live job has, for indexing a plugin's own arrays. It is used again after the job has
     * ended and completed.
     */
    int slot();

    /** The request, after the submit filters. */
    JobRequest request();

    /** The position of its association in {@link Accounts#associations}, or -1 if it has none. */
    int association();

    /** Its QOS; one with an empty name and default values if it has none. */
    Qos qos();

    /** Its place in slurmctld's list of jobs, which settles ties. An array's last task has the lowest id but comes last. */
    default long listPosition() {
        return id();
    }

    /** The licences that it asks for, by name. */
    default Map<String, Long> licenses() {
        return JobRequest.parseLicenses(request().licenses());
    }

    JobState state();

    /** One entry for each of its partitions, and one more each for {@code --prefer} or a magnetic reservation. */
    List<QueueEntry> entries();

    /** The entry under which it started, or else its first. */
    QueueEntry entry();

    long submitTime();

    /** When nothing held it any more, or {@link Times#UNKNOWN}. */
    long eligibleTime();

    /** When it began to gain age, or {@link Times#UNKNOWN}. */
    long accrueTime();

    /** When it started, or {@link Times#UNKNOWN}. */
    long startTime();

    /** When plans take it to end: {@link #limitEnd}, or sooner under a {@link RunTimePredictor}. */
    long expectedEnd();

    /** Start plus time limit, with no limit counted as 365 days; {@link Times#UNKNOWN} while pending. */
    default long limitEnd() {
        return expectedEnd();
    }

    /** What it holds. Throws {@link IllegalStateException} while the job is pending. */
    Allocation allocation();

    /**
     * The CPUs to count as taken: those of {@link #allocation}, less any that it holds together with jobs that came while
     * it was suspended. It changes only between {@link NodeSelector#suspended} and {@link NodeSelector#resumed}.
     */
    default Allocation countedCpus() {
        return allocation();
    }

    /** The TRES of its allocation; none while pending. */
    Tres allocatedTres();

    /** Its fractional billing rate under the partition's TRESBillingWeights; 0 while pending. */
    double billing();
}
