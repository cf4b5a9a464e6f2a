package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.terms.Refused;

/** The requests that sbatch refuses before slurmctld sees them. Those on GRES follow Slurm's {@code _test_gres_cnt}. */
final class ClientChecks {
    private ClientChecks() {}

    static void check(JobRequest request, Release release) {
        if (request.has(JobRequest.Flag.FRACTIONAL_SIZE)) {
            throw new Refused("Invalid --mem specification", "a size takes no fraction; write 1536M for 1.5G");
        }
        if (!request.nodeCounts().isEmpty() && !release.has(Release.Behaviour.NODE_COUNT_LISTS)) {
            throw new Refused(Refused.NODE_COUNT, "Slurm " + release + " takes no list of node counts");
        }
        int nodes = request.minNodes();
        if (request.segment() > 0 && nodes > request.segment() && nodes % request.segment() != 0) {
            throw new Refused("--segment=" + request.segment() + " does not fit the job size (" + nodes
                    + "): node count must be evenly divisible by segment size");
        }
        require(
                request.cpusPerGpu() == 0 || request.cpusPerTask() == 0,
                "--cpus-per-gpu and --cpus-per-task exclude each other");
        require(
                request.tasksPerGpu() == 0 || request.tasks() % request.tasksPerGpu() == 0,
                "--ntasks must be a multiple of --ntasks-per-gpu");
        if (!(request.gresPerJob().isEmpty()
                && request.gresPerTask().isEmpty()
                && request.gresPerSocket().isEmpty())) {
            checkGpus(request, release);
        }
    }

    private static void checkGpus(JobRequest request, Release release) {
        long perJob = Gres.gpus(request.gresPerJob());
        long perNode = Gres.gpus(request.gresPerNode());
        long perTask = Gres.gpus(request.gresPerTask());
        long perSocket = Gres.gpus(request.gresPerSocket());
        require(perSocket == 0 || request.socketsPerNode() > 0, "--gpus-per-socket needs --sockets-per-node");
        require(divides(perNode, perJob), "--gpus must be a multiple of --gpus-per-node");
        require(divides(perTask, perJob), "--gpus must be a multiple of --gpus-per-task");
        require(divides(perTask, perNode), "--gpus-per-node must be a multiple of --gpus-per-task");
        require(divides(perSocket, perNode), "--gpus-per-node must be a multiple of --gpus-per-socket");
        if (perJob > 0 && perNode > 0) {
            long nodes = perJob / perNode;
            require(
                    nodes >= request.minNodes() && (request.maxNodes() == 0 || nodes <= request.maxNodes()),
                    "--gpus and --gpus-per-node need another number of nodes than --nodes");
        }
        if (perTask > 0 && perJob > 0) {
            require(
                    request.tasks() == 0 || request.tasks() == perJob / perTask,
                    "--gpus and --gpus-per-task need another number of tasks than --ntasks");
        } else if (perTask > 0) {
            boolean fixedNodes = request.minNodes() > 0 && request.minNodes() == request.maxNodes();
            boolean implied = request.tasksPerNode() > 0
                    ? fixedNodes || !release.has(Release.Behaviour.GPUS_PER_TASK_NEEDS_TASKS)
                    : fixedNodes && request.cpusPerTask() == 0;
            require(request.tasks() > 0 || implied, "--gpus-per-task needs --gpus or --ntasks");
        }
    }

    private static boolean divides(long part, long whole) {
        return part == 0 || whole % part == 0;
    }

    private static void require(boolean holds, String detail) {
        if (!holds) {
            throw new Refused(Refused.GRES, detail);
        }
    }
}
