package dev.slurmlab.inspect.explain;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.PendingReasons;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether the nodes that a job could use have too little free for it. It counts only, so it may miss a shortage, but invents none. */
final class Room {
    private static final Set<ClusterState.NodeFlag> OUT =
            EnumSet.of(ClusterState.NodeFlag.DOWN, ClusterState.NodeFlag.DRAIN);

    private final ClusterState state;
    private final Cluster cluster;
    private final List<Job> running;
    private final Map<Integer, Long> gpusInUse = new HashMap<>();

    Room(ClusterState state, List<Job> jobs) {
        this.state = state;
        cluster = state.site().cluster();
        running = jobs.stream().filter(job -> job.state() == JobState.RUNNING).toList();
        for (Job job : running) {
            Allocation held = job.allocation();
            for (int position = 0; held.hasGres() && position < held.size(); position++) {
                List<Gres> kinds = cluster.node(held.node(position)).gres();
                for (int kind = 0; kind < kinds.size(); kind++) {
                    gpusInUse.merge(
                            held.node(position), isGpu(kinds.get(kind)) ? held.gres(position, kind) : 0, Long::sum);
                }
            }
        }
    }

    private static boolean isGpu(Gres gres) {
        return gres.name().equals("gpu");
    }

    boolean isShortFor(Job job) {
        return job.entries().stream().allMatch(entry -> isShortFor(entry, gpusInUse));
    }

    private boolean isShortFor(QueueEntry entry, Map<Integer, Long> busyGpus) {
        Demand demand = entry.demand();
        if (demand.jobsPerResource() > 1) {
            return false;
        }
        long nodes = 0;
        long cpus = 0;
        long gpus = 0;
        NodeMask possible = entry.possibleNodes();
        for (int index = possible.next(0); index >= 0; index = possible.next(index + 1)) {
            Node node = cluster.node(index);
            ClusterState.NodeStatus status = state.node(index);
            long freeCpus = node.cpus() - (long) status.allocatedCpus();
            long freeGpus = Gres.gpus(node.gres()) - busyGpus.getOrDefault(index, 0L);
            long freeMemory = node.memory() - status.allocatedMemory();
            boolean fits = Collections.disjoint(status.flags(), OUT)
                    && freeCpus >= demand.minFreeCpus()
                    && freeGpus
                            >= Math.max(Gres.gpus(demand.gresPerNode()), Long.signum(Gres.gpus(demand.gresPerJob())))
                    && (status.allocatedMemory() == 0
                            || freeMemory
                                    >= Math.max(
                                            demand.memoryPerNode(), demand.memoryPerCpu() * demand.minCpusPerNode()))
                    && !(demand.exclusive() && status.allocatedCpus() > 0);
            if (fits) {
                nodes++;
                cpus += freeCpus;
                gpus += freeGpus;
            }
        }
        return nodes < Math.max(1, demand.minNodes()) || cpus < demand.cpus() || gpus < Gres.gpus(demand.gresPerJob());
    }

    /** The running jobs on nodes that the job could use; if it lacks nothing but GPUs, those that have some. */
    Stream<Job> holders(Job job) {
        NodeMask usable = QueuePlace.usable(cluster, job);
        boolean onlyGpus = isShortFor(job) && job.entries().stream().noneMatch(entry -> isShortFor(entry, Map.of()));
        return running.stream()
                .filter(other -> !onlyGpus || other.allocation().hasGres())
                .filter(other -> usable.intersects(other.allocation().nodes()));
    }

    /** Why an eligible job waits where no pass has looked at it, as in a history; unknown if it seems that it could start. */
    String reason(Job job, List<Job> ahead) {
        if (job.eligibleTime() == Times.UNKNOWN || job.eligibleTime() > state.now()) {
            // A hold or a begin time stands in for whatever the records do not name.
            String shown = state.reason(job);
            return shown.equals(PendingReasons.DEPENDENCY) || shown.equals(PendingReasons.ARRAY_LIMIT)
                    ? shown
                    : ReasonTexts.NOT_ELIGIBLE;
        }
        Optional<ClusterState.LimitInTheWay> limit = state.limitInTheWay(job);
        if (limit.isPresent()) {
            return limit.get().reason();
        }
        boolean behind = ahead.stream()
                .anyMatch(
                        other -> isShortFor(other) && state.limitInTheWay(other).isEmpty());
        return behind ? PendingReasons.PRIORITY : isShortFor(job) ? PendingReasons.RESOURCES : ReasonTexts.UNKNOWN;
    }
}
