package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.List;
import java.util.Locale;

/** Turns sbatch's options into what a selector needs, with a partition's defaults. One instance serves one request. */
public final class Demands {
    private static final String GPU = "gpu";

    private final JobRequest request;
    private final PartitionPolicy policy;
    private final boolean gpuDefaults;
    private final boolean ofHistory;
    private final Demand.Builder demand;

    private List<Gres> gresPerJob;
    private int tasks;
    private long cpusPerTask;
    private long floor;
    private long free;
    private int minNodes;

    private Demands(JobRequest request, PartitionPolicy policy, boolean gpuOptions, boolean ofHistory) {
        this.ofHistory = ofHistory;
        this.request = request;
        this.policy = policy;
        demand = Demand.builder(policy.index);
        gresPerJob = request.gresPerJob();
        tasks = request.tasks();
        cpusPerTask = Math.max(1, request.cpusPerTask());
        long gpus = Gres.gpus(gresPerJob)
                + Gres.gpus(request.gresPerNode())
                + Gres.gpus(request.gresPerTask())
                + Gres.gpus(request.gresPerSocket());
        gpuDefaults = gpuOptions && (gpus > 0 || request.tasksPerGpu() > 0);
    }

    /**
     * Works out a demand.
     *
     * @param ofHistory whether its tasks and {@code --exclusive} may only be guesses from what a job held
     * @param leastNodes what {@code -w}, counted features and the partition's MinNodes need
     * @param mostNodes what the partition and the accounting limits permit
     */
    static Demand of(
            JobRequest request,
            PartitionPolicy policy,
            boolean gpuOptions,
            boolean ofHistory,
            List<Integer> required,
            int leastNodes,
            int mostNodes) {
        Demands demands = new Demands(request, policy, gpuOptions, ofHistory);
        demands.matchTasksToGeometry();
        demands.matchTasksToGpus();
        demands.countNodes(leastNodes, mostNodes);
        demands.chooseMemory();
        demands.chooseSharing();
        demands.countCpus();
        return demands.demand
                .requiredNodes(required)
                .tasksPerNode(request.tasksPerNode())
                .tasksPerCore(request.tasksPerCore())
                .threadsPerCore(request.threadsPerCore())
                .socketsPerNode(request.socketsPerNode())
                .coreSpec(request.coreSpec())
                .gresPerNode(request.gresPerNode())
                .gresPerJob(demands.gresPerJob)
                .gresPerTask(request.gresPerTask())
                .gresPerSocket(request.gresPerSocket())
                .contiguous(request.has(JobRequest.Flag.CONTIGUOUS))
                .spread(request.has(JobRequest.Flag.SPREAD_JOB))
                .switches(request.switches())
                .segments(
                        policy.blocks == null || request.segment() == 0
                                ? Demand.Segments.NONE
                                : new Demand.Segments(
                                        request.segment(),
                                        request.has(JobRequest.Flag.SPREAD_SEGMENTS),
                                        request.has(JobRequest.Flag.CONSOLIDATE_SEGMENTS)))
                .wholeBlocks(
                        policy.blocks != null && (policy.exclusiveTopo || request.sharing() == JobRequest.Sharing.TOPO))
                .boundToGres(request.has(JobRequest.Flag.ENFORCE_BINDING)
                        || (policy.bindsGresByDefault && !request.has(JobRequest.Flag.DISABLE_BINDING)))
                .build();
    }

    /** With a number of nodes and none of tasks, sbatch asks for a task on each socket, core and thread that is named. */
    private void matchTasksToGeometry() {
        long perNode =
                (long) clamp((long) Math.max(1, request.socketsPerNode()) * Math.max(1, request.coresPerSocket()))
                        * Math.max(1, request.threadsPerCore());
        if (tasks == 0 && request.tasksPerNode() == 0 && perNode > 1 && request.minNodes() == request.maxNodes()) {
            tasks = clamp(request.minNodes() * (long) clamp(perNode));
        }
    }

    private void matchTasksToGpus() {
        long perTask = Gres.gpus(request.gresPerTask());
        if (tasks == 0 && perTask > 0) {
            tasks = clamp(Gres.gpus(gresPerJob) / perTask);
        }
        if (request.tasksPerGpu() == 0) {
            return;
        }
        long gpus = Gres.gpus(gresPerJob) + Gres.gpus(request.gresPerNode()) * Math.max(1, request.minNodes());
        if (gpus == 0) {
            gresPerJob = List.of(new Gres(GPU, "", divideUp(Math.max(1, tasks), request.tasksPerGpu())));
        } else if (tasks == 0) {
            tasks = clamp(gpus * request.tasksPerGpu());
        }
    }

    private void countNodes(int leastNodes, int mostNodes) {
        long perNode = Gres.gpus(request.gresPerNode());
        int implied = perNode > 0 && request.tasksPerGpu() == 0 ? clamp(Gres.gpus(gresPerJob) / perNode) : 0;
        int stated = implied > 0 ? implied : request.maxNodes();
        minNodes = Math.max(Math.max(1, implied), tasks > 0 ? Math.min(request.minNodes(), tasks) : request.minNodes());
        if (tasks > 0 && request.tasksPerNode() > 0) {
            minNodes = Math.max(minNodes, clamp(divideUp(tasks, request.tasksPerNode())));
        }
        minNodes = Math.max(minNodes, leastNodes);
        if (stated > 0 && stated < minNodes) {
            throw new Refused(Refused.NODE_COUNT);
        }
        long most = stated > 0 ? stated : tasks > 0 || !gresPerJob.isEmpty() ? Integer.MAX_VALUE : minNodes;
        most = tasks > 0 ? Math.min(most, tasks) : most;
        for (Gres gres : gresPerJob) {
            if (gres.count() < minNodes) {
                throw new Refused(Refused.GRES, "fewer " + gres.name() + " than nodes");
            }
            most = Math.min(most, gres.count());
        }
        int maxNodes = Math.max(minNodes, clamp(Math.min(most, mostNodes)));
        boolean wantsMost =
                stated > 0 ? !request.has(JobRequest.Flag.USE_MIN_NODES) : request.has(JobRequest.Flag.SPREAD_JOB);
        tasks = tasks > 0 ? Math.max(tasks, minNodes) : 0;
        demand.minNodes(minNodes)
                .maxNodes(maxNodes)
                .openEnded(stated == 0 && tasks == 0 && maxNodes < mostNodes && gresPerJob.isEmpty())
                .wantedNodes(wantsMost ? maxNodes : minNodes)
                .tasks(tasks);
    }

    private void chooseMemory() {
        long perCpu = request.memoryPerCpu();
        long perNode = request.memoryPerNode().orElse(0);
        long perGpu = gpuDefaults ? request.memoryPerGpu() : 0;
        if (perCpu == 0 && perGpu == 0 && request.memoryPerNode().isEmpty()) {
            perGpu = gpuDefaults ? policy.defaultMemoryPerGpu : 0;
            perCpu = policy.defaultMemory.perCpu();
            perNode = policy.defaultMemory.perNode();
        }
        long ceiling = policy.maxMemory.perCpu();
        if (perGpu > 0) {
            demand.memoryPerGpu(perGpu);
        } else if (perCpu > 0) {
            long factor = ceiling > 0 ? divideUp(perCpu, ceiling) : 1;
            cpusPerTask = clamp(cpusPerTask * Math.min(factor, Integer.MAX_VALUE));
            demand.memoryPerCpu(divideUp(perCpu, factor));
        } else {
            if (ceiling > 0) {
                boolean all = perNode == 0 && request.memoryPerNode().isPresent();
                raiseCpus(divideUp(all ? policy.firstNodeMemory : perNode, ceiling));
            }
            perNode = perNode > 0 ? perNode : policy.maxMemory.perNode();
            demand.memoryPerNode(perNode > 0 ? perNode : Demand.ALL_MEMORY);
        }
    }

    /** A node's memory needs so many CPUs under MaxMemPerCPU. Slurm may widen the tasks to hold them. */
    private void raiseCpus(long needed) {
        if (needed <= request.minCpusPerNode()) {
            return;
        }
        floor = needed;
        if (ofHistory) {
            return;
        }
        int perNode = request.tasksPerNode();
        long wider = perNode > 0 ? divideUp(needed, perNode) : tasks > 0 ? divideUp(needed * minNodes, tasks) : 0;
        if (wider > cpusPerTask && policy.memoryWidensTasks) {
            cpusPerTask = clamp(wider);
            floor = Math.max(floor, perNode > 0 ? 0 : cpusPerTask * tasks / minNodes);
        } else {
            free = wider * perNode;
        }
    }

    private void countCpus() {
        boolean overcommit = request.has(JobRequest.Flag.OVERCOMMIT);
        long tasksOnEach = overcommit ? 1 : Math.max(1, request.tasksPerNode());
        if (tasks > 0 && minNodes == 1) {
            tasksOnEach = Math.min(tasksOnEach, tasks);
        }
        boolean onlyFilters = policy.mincpusOnlyFilters && (tasks > 0 || request.tasksPerNode() > 0);
        int least = onlyFilters ? 0 : request.minCpusPerNode();
        floor = clamp(Math.max(Math.max(floor, least), tasksOnEach * cpusPerTask));
        free = Math.max(
                Math.max(free, floor), Math.max(request.minCpusPerNode(), request.tasksPerNode() * cpusPerTask));
        long cpus = Math.max(overcommit ? 0 : tasks * cpusPerTask, minNodes * floor);
        int unstated = request.tasksPerGpu() > 0 && policy.defaultCpusPerGpu > 0
                ? Math.max(policy.defaultCpusPerGpu, request.tasksPerGpu())
                : policy.defaultCpusPerGpu;
        int perGpu = request.cpusPerGpu() > 0 || request.cpusPerTask() > 0 ? request.cpusPerGpu() : unstated;
        demand.cpus(clamp(cpus))
                .cpusPerTask(clamp(cpusPerTask))
                .minCpusPerNode(clamp(floor))
                .minFreeCpus(clamp(free))
                .cpusPerGpu(gpuDefaults ? perGpu : 0)
                .overcommit(overcommit);
    }

    private void chooseSharing() {
        Partition.OverSubscribe mode = policy.partition.overSubscribe();
        boolean exclusive = mode == Partition.OverSubscribe.EXCLUSIVE
                || policy.exclusiveByTopo
                || request.coreSpec() > 0
                || (request.sharing() == JobRequest.Sharing.EXCLUSIVE && mode != Partition.OverSubscribe.FORCE);
        int cap = policy.partition.maxCpusPerNode();
        if (exclusive && ofHistory && cap < policy.firstNodeCpus) {
            // It cannot have had whole nodes, so it gets the most that it can have had.
            exclusive = false;
            floor = Math.max(floor, cap);
        }
        boolean shares = mode == Partition.OverSubscribe.FORCE
                || (mode == Partition.OverSubscribe.YES && request.sharing() == JobRequest.Sharing.OVERSUBSCRIBE);
        demand.exclusive(exclusive)
                .jobsPerResource(shares && !exclusive ? Math.max(1, policy.partition.overSubscribeCount()) : 1);
    }

    /** The GRES of a demand on its fewest nodes, typed and untyped. */
    public static Tres gres(Demand demand, int nodes) {
        long tasks = demand.tasks() > 0 ? demand.tasks() : (long) nodes * Math.max(1, demand.tasksPerNode());
        Tres tres = add(Tres.NONE, demand.gresPerNode(), nodes);
        tres = add(tres, demand.gresPerJob(), 1);
        tres = add(tres, demand.gresPerTask(), tasks);
        return add(tres, demand.gresPerSocket(), (long) nodes * Math.max(1, demand.socketsPerNode()));
    }

    private static Tres add(Tres tres, List<Gres> list, long times) {
        Tres sum = tres;
        for (Gres gres : list) {
            sum = add(sum, gres, gres.count() * times);
        }
        return sum;
    }

    /** Adds an amount of a GRES under its name, and under its type too if it has one. */
    public static Tres add(Tres tres, Gres kind, long amount) {
        String name = ("gres/" + kind.name()).toLowerCase(Locale.ROOT);
        Tres sum = tres.with(name, tres.get(name) + amount);
        String typed = name + ":" + kind.type().toLowerCase(Locale.ROOT);
        return kind.type().isEmpty() ? sum : sum.with(typed, sum.get(typed) + amount);
    }

    private static long divideUp(long amount, long unit) {
        return (amount + unit - 1) / unit;
    }

    private static int clamp(long value) {
        return (int) Math.min(value, Integer.MAX_VALUE);
    }
}
