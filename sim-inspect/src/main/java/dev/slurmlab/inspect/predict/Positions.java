package dev.slurmlab.inspect.predict;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.JobId;
import dev.slurmlab.api.TaskRange;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.ForwardingWorkload;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Tells which submission of a workload a job came from, by following the submissions as the controller answers them. */
final class Positions implements RunListener {
    private final Map<Long, Integer> byFamily = new HashMap<>();

    /** A history has a submission for each task of an array; these are by array, and by lowest index. */
    private final Map<Long, NavigableMap<Long, Integer>> byTask = new HashMap<>();

    private final Deque<Integer> unanswered = new ArrayDeque<>();
    private int latestRejected;

    /** The inputs, with a workload that tells this what the controller reads. */
    RunInputs follow(RunInputs inputs) {
        return inputs.withWorkload(new ForwardingWorkload(inputs.workload()) {
            @Override
            public Stream<WorkloadEvent> events() {
                int[] count = {0};
                return source.events().map(event -> event instanceof Submission job ? read(job, count[0]++) : event);
            }
        });
    }

    private WorkloadEvent read(Submission job, int position) {
        if (job.arrayJob() > 0) {
            long first = TaskRange.findAll(job.request().array())
                    .findFirst()
                    .orElseThrow()
                    .first();
            byTask.computeIfAbsent(job.arrayJob(), absent -> new TreeMap<>()).put(first, position);
        } else {
            unanswered.add(position);
        }
        return job;
    }

    @Override
    public void submitted(Job job) {
        long family = JobId.parse(job.displayId()).number();
        // A heterogeneous job is heard once for each component.
        if (!isTask(job.displayId()) && !byFamily.containsKey(family)) {
            byFamily.put(family, unanswered.remove());
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        Submission job = rejection.submission();
        latestRejected =
                job.arrayJob() > 0 ? of(job.arrayJob() + "_" + job.request().array()) : unanswered.remove();
    }

    int latestRejected() {
        return latestRejected;
    }

    /** The position of a job's submission; for several tasks, that of the first. */
    int of(String displayId) {
        return all(displayId).get(0);
    }

    List<Integer> all(String displayId) {
        JobId id = JobId.parse(displayId);
        if (!isTask(displayId)) {
            return List.of(requireNonNull(byFamily.get(id.number())));
        }
        NavigableMap<Long, Integer> tasks = requireNonNull(byTask.get(id.number()));
        long first = id.indices().findFirst().orElseThrow();
        long from = Objects.requireNonNullElse(tasks.floorKey(first), tasks.firstKey());
        long to = Math.max(from, id.lastTask());
        return List.copyOf(tasks.subMap(from, true, to, true).values());
    }

    private boolean isTask(String displayId) {
        long family = JobId.parse(displayId).number();
        return displayId.contains("_") && byTask.containsKey(family) && !byFamily.containsKey(family);
    }
}
