package dev.slurmlab.inspect.internal.predict;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.inspect.internal.run.JobIds;
import java.util.HashMap;
import java.util.Map;

/** Tells which submission of a workload a job came from, by counting the submissions as the controller answers them. */
final class Positions implements RunListener {
    private final Map<Long, Integer> byFamily = new HashMap<>();
    private int count;

    @Override
    public void submitted(Job job) {
        // A heterogeneous job is heard once for each component.
        if (!byFamily.containsKey(JobIds.family(job.displayId()))) {
            byFamily.put(JobIds.family(job.displayId()), count++);
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        count++;
    }

    /** The position of the submission that was heard last. */
    int latest() {
        return count - 1;
    }

    int of(String displayId) {
        return requireNonNull(byFamily.get(JobIds.family(displayId)));
    }
}
