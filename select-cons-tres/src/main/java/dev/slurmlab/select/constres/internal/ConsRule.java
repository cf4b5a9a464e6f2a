package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.select.common.internal.Consumables;
import dev.slurmlab.select.common.internal.Free;
import dev.slurmlab.select.common.internal.FreeParts;
import dev.slurmlab.select.common.internal.GresNeed;
import dev.slurmlab.select.common.internal.Machine;
import dev.slurmlab.select.common.internal.OfferRule;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a node offers a demand under the cons selectors (Slurm's {@code _allocate_sc}), and how much the job takes. */
final class ConsRule extends OfferRule {
    /** By kind of node. */
    final CoreLayout[] layouts;

    final int cpusPerTask;
    final long memoryPerNode;
    final long memoryPerCpu;
    final long memoryPerGpu;
    final int cpusPerGpu;
    final boolean tracksMemory;

    /** Whether every kind of node charges exactly the CPUs that the job uses. */
    final boolean roundsNothing;

    /** The least CPUs on each node. Unlike the floor of offers, it is not raised for a job that must fit on one. */
    final int cpusPerNode;

    // For nodes whose sockets are told apart.
    final SocketChoice.Binding binding;
    final int socketCpus;
    final boolean mayUseRestricted;
    final boolean packsSockets;
    final boolean freerSocketsCount;
    final boolean sharesAddUp;
    final boolean takesWholeOffers;
    final boolean keepsToOneSocket;
    final boolean chargesOfferedGpus;

    /** The rule for Slurm's first try, on cores near the job's GRES; and that for its further ones. Null for this one. */
    final @Nullable ConsRule first;

    final @Nullable ConsRule enforced;

    private final Machine machine;
    private final int reserve;
    private final long gpusPerNode;
    private final long gpusPerTask;
    private final boolean hasGresPerTask;

    /** Offers and shares are multiples of this. */
    private final int cpuMultiple;

    /** So are the cores that it chooses among, which memory does not cut. */
    private final int coreMultiple;

    private final int largestOffer;

    ConsRule(
            Demand demand,
            Workspace space,
            ConsOptions options,
            Function<CoreLayout.ThreadUse, CoreLayout[]> layoutsFor,
            SocketChoice.Binding binding) {
        super(demand, space, demand.exclusive() || demand.coreSpec() > 0);
        machine = space.machine;
        long leastGpus = 0;
        long taskGpus = 0;
        boolean perTask = false;
        for (GresNeed need : gres) {
            leastGpus += need.isGpu() ? need.leastPerNode() : 0;
            taskGpus += need.isGpu() ? need.perTask() : 0;
            perTask |= need.perTask() > 0;
        }
        gpusPerNode = leastGpus;
        gpusPerTask = taskGpus;
        hasGresPerTask = perTask;

        Consumables consumables = options.consumables(demand.partitionIndex());
        tracksMemory = consumables.memory();
        memoryPerNode = tracksMemory ? demand.memoryPerNode() : 0;
        memoryPerCpu = tracksMemory ? demand.memoryPerCpu() : 0;
        memoryPerGpu = tracksMemory ? demand.memoryPerGpu() : 0;
        cpusPerGpu = demand.cpusPerGpu();
        chargesOfferedGpus = options.release.has(Release.Behaviour.CPUS_GO_BY_OFFERED_GPUS);
        cpusPerTask = saturate(Math.max(Math.max(1, demand.cpusPerTask()), gpusPerTask * cpusPerGpu));
        if (gpusPerTask > 0) {
            cpus = saturate(Math.max(cpus, (long) demand.tasks() * cpusPerTask));
        }
        cpusPerNode = saturate(Math.max(Math.max(1, demand.minCpusPerNode()), gpusPerNode * cpusPerGpu));
        floor = Math.max(Math.max(cpusPerNode, demand.minFreeCpus()), maxNodes == 1 ? cpus : 1);
        needsEveryGres = wholeNodes && demand.jobsPerResource() == 1;
        partitionCpus = space.cluster.partitions().get(demand.partitionIndex()).maxCpusPerNode();

        boolean wholeTasks = !options.release.has(Release.Behaviour.OFFERS_IGNORE_WHOLE_TASKS)
                && !(gres.length > 0 && options.release.has(Release.Behaviour.GRES_OFFERS_IGNORE_WHOLE_TASKS));
        boolean followsTasks = options.tres
                && gres.length > 0
                && cpusPerGpu == 0
                && !wholeNodes
                && !demand.overcommit()
                && (cpusPerTask > 1 || !options.oneTaskPerCore);
        coreMultiple = wholeTasks || followsTasks || hasGresPerTask ? cpusPerTask : 1;
        cpuMultiple = memoryPerCpu > 0 ? cpusPerTask : coreMultiple;
        long mostTasks =
                followsTasks ? mostTasksOnNode(demand, options.release) : wholeTasks ? demand.tasksPerNode() : 0;
        largestOffer = mostTasks > 0 ? saturate(Math.max(floor, mostTasks * cpusPerTask)) : Integer.MAX_VALUE;

        int tasksPerCore = demand.tasksPerCore() == 0 && options.oneTaskPerCore ? 1 : demand.tasksPerCore();
        layouts = layoutsFor.apply(new CoreLayout.ThreadUse(
                consumables.unit(), demand.threadsPerCore(), tasksPerCore, tasksPerCore == 0 ? 1 : cpusPerTask));
        int most = 0;
        boolean exact = true;
        for (CoreLayout layout : layouts) {
            most = Math.max(most, layout.threads * layout.unitCores);
            exact &= layout.isExact();
        }
        roundsNothing = exact;
        reserve = wholeNodes ? 0 : most;

        this.binding = binding;
        socketCpus = Machine.cpusPerSocket(space.cluster.partitions().get(demand.partitionIndex()));
        mayUseRestricted = gres.length > 0 && Arrays.stream(gres).anyMatch(need -> need.isGpu() || need.isShared());
        packsSockets = options.packsSockets || consumables.unit() != Consumables.Unit.CORE;
        freerSocketsCount = options.release.has(Release.Behaviour.FREER_SOCKETS_COUNT_AS_NEAR);
        sharesAddUp = options.sharesMaySpanGpus;
        takesWholeOffers = binding != SocketChoice.Binding.ANYWHERE
                && demand.boundToGres()
                && cpusPerGpu == 0
                && options.release.has(Release.Behaviour.BOUND_JOBS_TAKE_WHOLE_OFFERS);
        keepsToOneSocket = binding != SocketChoice.Binding.ANYWHERE
                && demand.boundToGres()
                && !(demand.gresPerJob().isEmpty() && demand.gresPerTask().isEmpty())
                && demand.cpus() < 2 * minNodes
                && options.release.has(Release.Behaviour.ONE_CPU_BINDS_TO_ONE_SOCKET);
        boolean binds =
                binding == SocketChoice.Binding.ANYWHERE && gres.length > 0 && options.tres && machine.bindsGres();
        first = binds ? new ConsRule(demand, space, options, layoutsFor, SocketChoice.Binding.PREFERRED) : null;
        enforced = binds && demand.boundToGres()
                ? new ConsRule(demand, space, options, layoutsFor, SocketChoice.Binding.ENFORCED)
                : null;
        if (first != null) {
            stricter = enforced == null ? List.of(first) : List.of(first, enforced);
        }
    }

    private static int saturate(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    /** As Slurm's {@code _select_cores} works it out; 0 if there is no bound. */
    private static int mostTasksOnNode(Demand demand, Release release) {
        if (demand.tasksPerNode() > 0 || demand.tasksPerCore() > 0) {
            return demand.tasksPerNode();
        }
        if (demand.tasks() == demand.minNodes() && demand.tasks() == demand.maxNodes()) {
            return 1;
        }
        return demand.maxNodes() == 1 || release.has(Release.Behaviour.GRES_OFFERS_CAPPED_BY_JOB) ? demand.tasks() : 0;
    }

    /** CPUs over all nodes. */
    int cpus() {
        return cpus;
    }

    /** The most of a GRES that it could use on one node. */
    long mostOnNode(GresNeed need) {
        return wholeNodes && need.perJob() > 0
                ? Long.MAX_VALUE
                : Math.max(need.leastPerNode(), need.perJob() - (minNodes - 1));
    }

    /** What each task asks of a GRES, also where a need on one node has become a count for that node. */
    long gresPerTask(GresNeed need) {
        boolean asked = demand.tasks() > 0
                && need.isGpu()
                && demand.gresPerTask().stream().anyMatch(one -> one.name().equals("gpu"));
        return need.perTask() == 0 && asked && maxNodes == 1 ? need.leastPerNode() / demand.tasks() : need.perTask();
    }

    /** The CPUs of the fewest tasks that a node can get. */
    int leastTaskCpus() {
        int tasks = demand.tasksPerNode() > 0 ? demand.tasksPerNode() : maxNodes == 1 ? demand.tasks() : 1;
        return saturate((long) Math.max(1, tasks) * cpusPerTask);
    }

    /** The CPUs that must be near each of a GRES, or 0. Newer releases first try a job's CPUs divided by its total. */
    int cpusPerGres(GresNeed need) {
        if (!need.isGpu() || cpusPerGpu > 0 || binding != SocketChoice.Binding.PREFERRED || freerSocketsCount) {
            return need.isGpu() ? cpusPerGpu : 0;
        }
        boolean hasTotal =
                !demand.gresPerJob().isEmpty() || !demand.gresPerTask().isEmpty();
        long total = Math.max(need.perJob(), need.leastPerNode());
        long all = (long) demand.tasks() * cpusPerTask;
        boolean even =
                demand.tasks() > 0 && (demand.tasks() % total == 0 || total % demand.tasks() == 0) && all % total == 0;
        return hasTotal && even ? saturate(all / total) : 0;
    }

    /** The most cores that its tasks could use of so many. */
    int mostCores(CoreLayout layout, int freeCores, long mostTasks) {
        int offer = Math.min(Math.min(layout.offer(freeCores), largestOffer), saturate(mostTasks * cpusPerTask));
        return layout.coresFor(offer - offer % coreMultiple);
    }

    @Override
    protected int offer(int kind, Free free) {
        CoreLayout layout = layouts[kind];
        if (free.memory() < (memoryPerNode == Demand.ALL_MEMORY ? layout.memory : memoryPerNode)) {
            return 0;
        }
        SocketChoice sockets = sockets(kind, free);
        int cores = sockets == null ? free.cores() : Math.min(free.cores(), sockets.cores());
        int offer =
                wholeNodes ? Math.min(wholeOffer(layout, free), layout.offer(cores)) : partOffer(layout, free, cores);
        if (offer >= floor && gres.length > 0) {
            offer = limitByGres(offer, kind, free, sockets);
        }
        if (offer < floor) {
            return 0;
        }
        offer = Math.min(offer, largestOffer);
        return cpuMultiple == 1 ? offer : Math.max(floor, offer - offer % cpuMultiple);
    }

    /** Null unless the node's sockets are told apart. A job that gets whole nodes still counts only the cores near its GRES. */
    @Nullable
    SocketChoice sockets(int kind, Free free) {
        FreeParts parts = free.parts();
        return parts == null || (wholeNodes && binding == SocketChoice.Binding.ANYWHERE)
                ? null
                : new SocketChoice(this, kind, free, parts);
    }

    private long available(int need, int kind, Free free, @Nullable SocketChoice sockets) {
        return sockets == null ? gres[need].available(kind, free) : sockets.gres(need);
    }

    private int wholeOffer(CoreLayout layout, Free free) {
        if (free.cores() < layout.cores || free.memory() < memoryPerCpu * layout.allCpusForMemory()) {
            return 0;
        }
        // MaxCPUsPerNode leaves no node whole.
        return partitionCpus < layout.cpus ? 0 : layout.offer(layout.cores - demand.coreSpec());
    }

    private int partOffer(CoreLayout layout, Free free, int cores) {
        int offer = layout.offer(cores);
        if (memoryPerCpu > 0 && free.memory() < memoryPerCpu * layout.cpus) {
            return Math.min(offer, layout.offerWithin(free.memory() / memoryPerCpu));
        }
        return offer;
    }

    private int limitByGres(int offer, int kind, Free free, @Nullable SocketChoice sockets) {
        if (free.memory() < gpusPerNode * memoryPerGpu) {
            return 0;
        }
        long tasks = offer;
        for (int need = 0; need < gres.length; need++) {
            long count = available(need, kind, free, sockets);
            if (count < gres[need].leastPerNode() || (wholeNodes && !gres[need].isAllWithinReach(kind, free))) {
                return 0;
            }
            tasks = gres[need].perTask() > 0 ? Math.min(tasks, count / gres[need].perTask()) : tasks;
        }
        if (!hasGresPerTask) {
            return offer;
        }
        if (gpusPerTask > 0 && memoryPerGpu > 0) {
            tasks = Math.min(tasks, free.memory() / (gpusPerTask * memoryPerGpu));
        }
        return (int) Math.min(offer, tasks * cpusPerTask);
    }

    /** A GPU is of no use without its CPUs and memory beside it. */
    @Override
    protected long usable(GresNeed need, int kind, Free free, int offer) {
        long count = available(Arrays.asList(gres).indexOf(need), kind, free, sockets(kind, free));
        if (need.isGpu() && cpusPerGpu > 0) {
            count = Math.min(count, offer / cpusPerGpu);
        }
        if (need.isGpu() && memoryPerGpu > 0) {
            count = Math.min(count, free.memory() / memoryPerGpu);
        }
        return count;
    }

    /** Early nodes take all they can, leaving one core or socket for each node that must follow. */
    @Override
    protected int share(int node, int offer, long cpusLeft, int furtherNodes) {
        if (wholeNodes || takesWholeOffers) {
            return offer;
        }
        long room = cpusLeft;
        if (furtherNodes > 0) {
            CoreLayout layout = layouts[machine.kindOf(node)];
            room -= (long) furtherNodes * layout.threads * layout.unitCores;
        }
        if (offer <= room) {
            return offer;
        }
        return (int) Math.max(cpusPerNode, hasGresPerTask ? room - room % cpuMultiple : room);
    }

    @Override
    protected int reserve() {
        return reserve;
    }
}
