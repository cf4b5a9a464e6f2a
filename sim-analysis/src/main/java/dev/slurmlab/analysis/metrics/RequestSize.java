package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.OptionalLong;

/** The size of a request as far as its own options tell it, before the controller has rounded it to cores or nodes. */
public final class RequestSize {
    private RequestSize() {}

    public static long nodes(JobRequest request) {
        long needed = request.tasksPerNode() > 0
                ? (request.tasks() + request.tasksPerNode() - 1L) / request.tasksPerNode()
                : 1;
        return Math.max(1, Math.max(needed, request.minNodes()));
    }

    public static long cpus(JobRequest request) {
        long forTasks = tasks(request) * Math.max(1, request.cpusPerTask());
        return Math.max(
                forTasks, Math.max(nodes(request) * request.minCpusPerNode(), gpus(request) * request.cpusPerGpu()));
    }

    public static long gpus(JobRequest request) {
        long perNode = Gres.gpus(request.gresPerNode())
                + Gres.gpus(request.gresPerSocket()) * Math.max(1, request.socketsPerNode());
        return Math.max(
                Gres.gpus(request.gresPerJob()),
                Math.max(perNode * nodes(request), Gres.gpus(request.gresPerTask()) * tasks(request)));
    }

    private static long tasks(JobRequest request) {
        return request.tasks() > 0 ? request.tasks() : nodes(request) * Math.max(1, request.tasksPerNode());
    }

    /** The seconds that a job may ask for under a QOS. */
    public static long maxWall(Site site, String qos) {
        OptionalLong minutes = site.accounts()
                .qos(qos)
                .map(known -> known.limits().count(Limit.MAX_WALL))
                .orElse(OptionalLong.empty());
        return minutes.isPresent() ? minutes.getAsLong() * 60 : Durations.UNLIMITED;
    }
}
