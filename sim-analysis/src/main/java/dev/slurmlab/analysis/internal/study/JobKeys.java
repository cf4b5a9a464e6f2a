package dev.slurmlab.analysis.internal.study;

import com.google.common.primitives.ImmutableLongArray;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;

/**
 * Names a job so that every variant names it alike, as its id would not after one refusal: by its submission's place in
 * the original workload, and its task or component.
 */
final class JobKeys {
    private static final int PART_BITS = 24;
    private static final long WHOLE = (1L << PART_BITS) - 1;

    private JobKeys() {}

    /** Gives each submission itself as its original, with its place in the workload as its line. */
    static Workload numbered(Workload workload) {
        return workload.withEvents(() -> {
            int[] count = {0};
            return workload.events().map(event -> event instanceof Submission job ? numbered(job, ++count[0]) : event);
        });
    }

    private static Submission numbered(Submission job, int place) {
        Submission original = job.toBuilder().location(new Location("", place)).build();
        return job.toBuilder().original(original).build();
    }

    static ImmutableLongArray of(Submission original, JobId id) {
        return id.tasks().isEmpty()
                ? ImmutableLongArray.of(key(original, Math.max(0, Math.max(id.task(), id.component()))))
                : ImmutableLongArray.copyOf(id.indices().map(task -> key(original, task)));
    }

    /** For a submission that made no job. */
    static ImmutableLongArray of(Submission original) {
        return original.arrayJob() > 0
                ? of(original, new JobId(0, -1, original.request().array(), -1))
                : ImmutableLongArray.of(key(original, WHOLE));
    }

    /** The key that a job's whole submission would have. */
    static long whole(long key) {
        return key | WHOLE;
    }

    // A history has a submission for each task, but a record of several names only one of them.
    private static long key(Submission original, long part) {
        return (original.arrayJob() > 0
                                ? -original.arrayJob()
                                : original.location().line())
                        << PART_BITS
                | part;
    }
}
