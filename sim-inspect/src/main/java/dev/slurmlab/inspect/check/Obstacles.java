package dev.slurmlab.inspect.check;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks a simulation why jobs could not run even on the idle machine, once for each kind of request. */
public final class Obstacles {
    private static final int REMEMBERED_REQUESTS = 20_000;

    private final Simulation simulation;

    /** A script may look at any option, even a job's name. */
    private final boolean scripted;

    private final Map<JobRequest, Optional<String>> obstacles = new HashMap<>();

    public Obstacles(Simulation simulation) {
        this.simulation = simulation;
        scripted = !simulation.state().site().scripts().isEmpty();
    }

    /** A simulation that is only asked, and so warns of nothing. */
    public static Simulation idle(Site site, Workload workload, List<Plugin> plugins) {
        return Simulation.of(site, workload)
                .plugins(plugins)
                .warnings(Warnings.IGNORE)
                .build();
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

    private Optional<String> whyNever(JobRequest request) {
        if (obstacles.size() > REMEMBERED_REQUESTS) {
            obstacles.clear();
        }
        return obstacles.computeIfAbsent(
                scripted ? request : JobEvents.timeless(request).build(), simulation::whyNever);
    }
}
