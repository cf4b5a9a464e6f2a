package dev.slurmlab.inspect.check;

import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.Simulation;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks a simulation why jobs could not run even on the idle machine, once for each kind of request. */
public final class Obstacles {
    private static final int REMEMBERED_REQUESTS = 20_000;

    private final Simulation simulation;
    private final Map<JobRequest, Optional<String>> obstacles = new HashMap<>();

    public Obstacles(Simulation simulation) {
        this.simulation = simulation;
    }

    public Optional<String> whyNever(Submission submission) {
        // The tasks of a history's array differ only in their indices.
        JobRequest request = submission.arrayJob() > 0
                ? submission.request().toBuilder().array("").build()
                : submission.request();
        return Stream.concat(Stream.of(request), submission.components().stream())
                .flatMap(part -> whyNever(part).stream())
                .findFirst();
    }

    /** What depends on the moment of submission, or on events before it, is left out of the question. */
    private Optional<String> whyNever(JobRequest request) {
        if (obstacles.size() > REMEMBERED_REQUESTS) {
            obstacles.clear();
        }
        JobRequest timeless = request.toBuilder()
                .name("")
                .comment("")
                .dependency("")
                .begin("")
                .deadline("")
                .reservation("")
                .build();
        return obstacles.computeIfAbsent(timeless, simulation::whyNever);
    }
}
