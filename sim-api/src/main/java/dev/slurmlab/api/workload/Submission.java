package dev.slurmlab.api.workload;

import com.google.auto.value.AutoValue;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.result.JobState;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A request, and what only the trace knows: when it comes and how its job behaves. Plugins never see this. */
@AutoValue
public abstract class Submission implements WorkloadEvent {
    /** The run time of a job that goes on until it is killed. */
    public static final long UNTIL_KILLED = -1;

    /**
     * What really happened to a job of a site's history. Times count from the workload's origin.
     *
     * @param nodeList a host list; empty if the history lacks it
     */
    public record Recorded(long start, long end, String nodeList) {
        private Recorded shifted(long seconds) {
            return new Recorded(start + seconds, end + seconds, nodeList);
        }
    }

    /**
     * A run after which the job really went back into the queue. A warm start places any. Later, the job repeats all
     * but those that were PREEMPTED, which is left to the simulated policy.
     */
    public record EarlierRun(Recorded run, JobState state) {}

    Submission() {}

    public static Builder builder(long time, JobRequest request, long runTime) {
        return new AutoValue_Submission.Builder()
                .time(time)
                .request(request)
                .runTime(runTime)
                .label(0)
                .components(List.of())
                .endState(JobState.COMPLETED)
                .exitCode(0)
                .neverRan(false)
                .arrayJob(0)
                .earlierRuns(List.of())
                .location(Location.NONE);
    }

    @Override
    public abstract long time();

    public abstract JobRequest request();

    /** The further components of a heterogeneous job, which run as long as the first. */
    public abstract List<JobRequest> components();

    /** Seconds of work, or {@link #UNTIL_KILLED}. */
    public abstract long runTime();

    /** The number by which the trace names the job, or 0. It becomes the job's id if that is free. */
    public abstract long label();

    /** How the job ends if it reaches its run time, such as COMPLETED, FAILED, OUT_OF_MEMORY or CANCELLED. */
    public abstract JobState endState();

    public abstract int exitCode();

    /** Seconds after submission at which the user cancels the job, pending or running. */
    public abstract OptionalLong cancelAfter();

    /** Present for a job that started in a real history; a warm start places it as it was. */
    public abstract Optional<Recorded> recorded();

    /** The runs before the {@link #recorded} one, in order. */
    public abstract List<EarlierRun> earlierRuns();

    /** Whether the job really queued but never started. It has no work to do, so it leaves when its turn comes. */
    public abstract boolean neverRan();

    /**
     * The number of the array to which these tasks of a history belong, or 0. The request's {@code array} has their own
     * indices. Tasks that follow each other in one second queue as one job, as they did.
     */
    public abstract long arrayJob();

    @Override
    public abstract Location location();

    /** What the user submitted, if a study has made this submission of it. It is not stored. */
    public abstract Optional<Submission> original();

    public abstract Builder toBuilder();

    /** Whether a real cluster accepted the job. */
    public final boolean isOfHistory() {
        return neverRan() || recorded().isPresent();
    }

    /** The same job with all its times so many seconds later. */
    public final Submission shifted(long seconds) {
        return toBuilder()
                .time(time() + seconds)
                .recorded(recorded().map(run -> run.shifted(seconds)))
                .earlierRuns(
                        earlierRuns().isEmpty()
                                ? earlierRuns()
                                : earlierRuns().stream()
                                        .map(earlier ->
                                                new EarlierRun(earlier.run().shifted(seconds), earlier.state()))
                                        .toList())
                .build();
    }

    /** Builds a {@link Submission}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder time(long value);

        public abstract Builder request(JobRequest value);

        public abstract Builder components(Collection<JobRequest> value);

        public abstract Builder runTime(long value);

        public abstract Builder label(long value);

        public abstract Builder endState(JobState value);

        public abstract Builder exitCode(int value);

        public abstract Builder cancelAfter(long value);

        public abstract Builder cancelAfter(OptionalLong value);

        public abstract Builder recorded(Recorded value);

        public abstract Builder recorded(Optional<Recorded> value);

        public abstract Builder earlierRuns(Collection<EarlierRun> value);

        public abstract Builder neverRan(boolean value);

        public abstract Builder arrayJob(long value);

        public abstract Builder location(Location value);

        public abstract Builder original(Submission value);

        public abstract Submission build();
    }
}
