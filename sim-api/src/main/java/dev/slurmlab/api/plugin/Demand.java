package dev.slurmlab.api.plugin;

import com.google.auto.value.AutoValue;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import java.util.Collection;
import java.util.List;

/**
 * A request as a selector needs it, with every default applied. Memory is in MB, and a count that does not apply is 0.
 * Jobs with equal demands share one {@link Fitter}.
 */
@AutoValue
public abstract class Demand {
    /** The value of {@link #memoryPerNode} that asks for all of each node's memory. */
    public static final long ALL_MEMORY = -1;

    /**
     * How a job on blocks is cut into parts that are placed one after another.
     *
     * @param size the nodes of each, or 0 for one part
     * @param spread whether no two may share a base block
     * @param consolidated whether together they must lie in one group of blocks
     */
    public record Segments(int size, boolean spread, boolean consolidated) {
        public static final Segments NONE = new Segments(0, false, false);
    }

    Demand() {}

    /** Starts from one task on one node, with no memory. */
    public static Builder builder(int partitionIndex) {
        return new AutoValue_Demand.Builder()
                .partitionIndex(partitionIndex)
                .minNodes(1)
                .wantedNodes(1)
                .maxNodes(1)
                .cpus(1)
                .tasks(1)
                .cpusPerTask(1)
                .minCpusPerNode(1)
                .minFreeCpus(1)
                .openEnded(false)
                .tasksPerNode(0)
                .tasksPerCore(0)
                .threadsPerCore(0)
                .socketsPerNode(0)
                .coreSpec(0)
                .memoryPerNode(0)
                .memoryPerCpu(0)
                .memoryPerGpu(0)
                .cpusPerGpu(0)
                .gresPerNode(List.of())
                .gresPerJob(List.of())
                .gresPerTask(List.of())
                .gresPerSocket(List.of())
                .exclusive(false)
                .jobsPerResource(1)
                .overcommit(false)
                .contiguous(false)
                .spread(false)
                .requiredNodes(List.of())
                .switches(0)
                .segments(Segments.NONE)
                .wholeBlocks(false)
                .boundToGres(false);
    }

    /** The position of the partition in {@link Cluster#partitions}. */
    public abstract int partitionIndex();

    public abstract int minNodes();

    /** How many nodes to take if they are available; at least {@link #minNodes}. */
    public abstract int wantedNodes();

    public abstract int maxNodes();

    /** Whether it names no count of nodes or tasks, so that Slurm does not know its {@link #maxNodes}. */
    public abstract boolean openEnded();

    /** CPUs over all nodes, before any that {@link #cpusPerGpu} adds. */
    public abstract int cpus();

    /** 0 when the count follows from the nodes taken: {@link #tasksPerNode} on each, or else one. */
    public abstract int tasks();

    public abstract int cpusPerTask();

    public abstract int minCpusPerNode();

    /** The CPUs that a node must have free, even if the job then takes fewer of them. */
    public abstract int minFreeCpus();

    public abstract int tasksPerNode();

    public abstract int tasksPerCore();

    public abstract int threadsPerCore();

    public abstract int socketsPerNode();

    /** Cores on each node that the job sets aside. It is charged for them, and is exclusive. */
    public abstract int coreSpec();

    /** May be {@link #ALL_MEMORY}. At most one of the three kinds of memory is set. */
    public abstract long memoryPerNode();

    public abstract long memoryPerCpu();

    public abstract long memoryPerGpu();

    public abstract int cpusPerGpu();

    public abstract List<Gres> gresPerNode();

    public abstract List<Gres> gresPerJob();

    public abstract List<Gres> gresPerTask();

    public abstract List<Gres> gresPerSocket();

    /** Whether it takes idle nodes whole, by its own wish or the partition's. */
    public abstract boolean exclusive();

    /** How many jobs of its partition may share a core, or a node under select/linear; 1 unless oversubscribed. */
    public abstract int jobsPerResource();

    public abstract boolean overcommit();

    public abstract boolean contiguous();

    public abstract boolean spread();

    /** The indices of nodes that must be among those chosen, ascending. */
    public abstract List<Integer> requiredNodes();

    /** The most leaf switches to span. When the job has waited long enough, the engine asks again with 0. */
    public abstract int switches();

    public abstract Segments segments();

    /** Whether it shares no base block with another job, by {@code --exclusive=topo} or its partition's wish. */
    public abstract boolean wholeBlocks();

    /** Whether it takes only cores near its GRES, as under {@code --gres-flags=enforce-binding}. */
    public abstract boolean boundToGres();

    public abstract Builder toBuilder();

    /** Whether all its {@link #requiredNodes} are among these. */
    public final boolean hasRequiredNodes(NodeMask nodes) {
        List<Integer> required = requiredNodes();
        for (int i = 0; i < required.size(); i++) {
            if (!nodes.contains(required.get(i))) {
                return false;
            }
        }
        return true;
    }

    /** Builds a {@link Demand}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder partitionIndex(int value);

        public abstract Builder minNodes(int value);

        public abstract Builder wantedNodes(int value);

        public abstract Builder maxNodes(int value);

        public abstract Builder cpus(int value);

        public abstract Builder tasks(int value);

        public abstract Builder cpusPerTask(int value);

        public abstract Builder minCpusPerNode(int value);

        public abstract Builder minFreeCpus(int value);

        public abstract Builder openEnded(boolean value);

        public abstract Builder tasksPerNode(int value);

        public abstract Builder tasksPerCore(int value);

        public abstract Builder threadsPerCore(int value);

        public abstract Builder socketsPerNode(int value);

        public abstract Builder coreSpec(int value);

        public abstract Builder memoryPerNode(long value);

        public abstract Builder memoryPerCpu(long value);

        public abstract Builder memoryPerGpu(long value);

        public abstract Builder cpusPerGpu(int value);

        public abstract Builder gresPerNode(Collection<Gres> value);

        public abstract Builder gresPerJob(Collection<Gres> value);

        public abstract Builder gresPerTask(Collection<Gres> value);

        public abstract Builder gresPerSocket(Collection<Gres> value);

        public abstract Builder exclusive(boolean value);

        public abstract Builder jobsPerResource(int value);

        public abstract Builder overcommit(boolean value);

        public abstract Builder contiguous(boolean value);

        public abstract Builder spread(boolean value);

        public abstract Builder requiredNodes(Collection<Integer> value);

        public abstract Builder switches(int value);

        public abstract Builder segments(Segments value);

        public abstract Builder wholeBlocks(boolean value);

        public abstract Builder boundToGres(boolean value);

        public abstract Demand build();
    }
}
