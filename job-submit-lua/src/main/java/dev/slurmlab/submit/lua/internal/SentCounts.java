package dev.slurmlab.submit.lua.internal;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;

/** The counts that sbatch works out from a request before it sends it, which are what a script sees. 0 is unset. */
final class SentCounts {
    long tasks;
    long minNodes;
    long maxNodes;
    long minCpus;

    SentCounts(JobRequest job, Release release) {
        tasks = job.tasks();
        minNodes = job.minNodes() > 0
                ? job.minNodes()
                : HostList.expandOrEmpty(job.nodeList()).size();
        maxNodes = job.maxNodes();
        if (tasks > 0) {
            minNodes = Math.min(minNodes, tasks);
            maxNodes = Math.min(maxNodes, tasks);
        }
        long expected = tasks > 0 ? tasks : expectTasks(job, release);
        minCpus =
                job.has(JobRequest.Flag.OVERCOMMIT) ? Math.max(1, minNodes) : expected * Math.max(1, job.cpusPerTask());
        followGpus(job);
        if (release.has(Release.Behaviour.LUA_SEES_IMPLIED_NODES)) {
            minCpus = Math.max(minCpus, Gres.gpus(job.gresPerJob()) * job.cpusPerGpu());
            if (minNodes == 0 && job.tasksPerNode() > 0) {
                minNodes = (job.tasks() + job.tasksPerNode() - 1L) / job.tasksPerNode();
            }
        }
    }

    /** The tasks of a job without {@code -n}. Only some ways of asking make them part of what is sent. */
    private long expectTasks(JobRequest job, Release release) {
        if (maxNodes > minNodes) {
            return 1;
        }
        if (job.tasksPerNode() > 0) {
            long expected = Math.max(1, minNodes) * job.tasksPerNode();
            boolean perTask = job.cpusPerTask() > 0 || !job.gresPerTask().isEmpty();
            tasks = release.has(Release.Behaviour.LUA_SEES_IMPLIED_TASKS) || (perTask && maxNodes > 0) ? expected : 0;
            return expected;
        }
        if (job.socketsPerNode() > 0 || job.coresPerSocket() > 0 || job.threadsPerCore() > 0) {
            tasks = minNodes
                    * Math.max(1, job.socketsPerNode())
                    * Math.max(1, job.coresPerSocket())
                    * Math.max(1, job.threadsPerCore());
        }
        return Math.max(1, Math.max(tasks, minNodes));
    }

    private void followGpus(JobRequest job) {
        long total = Gres.gpus(job.gresPerJob());
        long perTask = Gres.gpus(job.gresPerTask());
        long perNode = Gres.gpus(job.gresPerNode());
        if (tasks == 0) {
            tasks = perTask > 0 ? total / perTask : total * job.tasksPerGpu();
        }
        if (minNodes == 0 && perNode > 0) {
            minNodes = total / perNode;
            maxNodes = minNodes;
        }
    }
}
