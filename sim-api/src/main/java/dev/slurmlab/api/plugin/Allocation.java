package dev.slurmlab.api.plugin;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Node;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a job holds on each of its nodes. Positions count from 0 in ascending order of node index. Immutable. */
public final class Allocation {
    private static final long[] NO_AMOUNTS = {};
    private static final long[][] NO_GRES = {};

    private final NodeMask nodes;
    private final int[] indices;
    private final int[] cpus;
    private final long[] memory;
    private final long[][] gres;
    private final long totalCpus;
    private final long totalMemory;
    private final @Nullable Object detail;

    private Allocation(Builder builder) {
        nodes = builder.nodes;
        indices = builder.indices;
        cpus = builder.cpus;
        memory = builder.memory;
        gres = builder.gres;
        detail = builder.detail;
        long cpuSum = 0;
        for (int count : cpus) {
            cpuSum += count;
        }
        long memorySum = 0;
        for (long megabytes : memory) {
            memorySum += megabytes;
        }
        totalCpus = cpuSum;
        totalMemory = memorySum;
    }

    /** Starts an allocation of nothing on each of {@code nodes}, which is copied. */
    public static Builder on(NodeMask nodes) {
        return new Builder(nodes.copy().readOnly(), nodes.toArray());
    }

    /** Starts an allocation of nothing on the nodes of this one. The two share one mask, which saves memory. */
    public Builder onSameNodes() {
        return new Builder(nodes, indices);
    }

    public NodeMask nodes() {
        return nodes;
    }

    /** The number of nodes. */
    public int size() {
        return indices.length;
    }

    /** The index of the node at a position. */
    public int node(int position) {
        return indices[position];
    }

    /** The CPUs charged on the node at a position. */
    public int cpus(int position) {
        return cpus[position];
    }

    /** MB; 0 where memory is not tracked. */
    public long memory(int position) {
        return memory.length == 0 ? 0 : memory[position];
    }

    /** How many it holds of the entry {@code kind} of that node's {@link Node#gres}. */
    public long gres(int position, int kind) {
        return gres.length == 0 || kind >= gres[position].length ? 0 : gres[position][kind];
    }

    public boolean hasGres() {
        return gres.length > 0;
    }

    public long totalCpus() {
        return totalCpus;
    }

    public long totalMemory() {
        return totalMemory;
    }

    /** Whatever the selector noted for itself, such as which cores it chose. */
    public @Nullable Object detail() {
        return detail;
    }

    @Override
    public String toString() {
        return "nodes " + nodes + " cpus " + Arrays.toString(cpus);
    }

    /** Builds one {@link Allocation}, and must not be used afterwards. */
    public static final class Builder {
        private final NodeMask nodes;
        private final int[] indices;
        private final int[] cpus;
        private long[] memory = NO_AMOUNTS;
        private long[][] gres = NO_GRES;
        private @Nullable Object detail;

        private Builder(NodeMask nodes, int[] indices) {
            this.nodes = nodes;
            this.indices = indices;
            this.cpus = new int[indices.length];
        }

        public Builder cpus(int position, int count) {
            cpus[position] = count;
            return this;
        }

        public Builder memory(int position, long megabytes) {
            if (memory.length == 0) {
                memory = new long[cpus.length];
            }
            memory[position] = megabytes;
            return this;
        }

        /** Takes {@code count} of the entry {@code kind} of that node's {@link Node#gres}. */
        public Builder gres(int position, int kind, long count) {
            if (gres.length == 0) {
                gres = new long[cpus.length][];
                Arrays.fill(gres, NO_AMOUNTS);
            }
            if (kind >= gres[position].length) {
                gres[position] = Arrays.copyOf(gres[position], kind + 1);
            }
            gres[position][kind] = count;
            return this;
        }

        public Builder detail(Object value) {
            detail = value;
            return this;
        }

        public Allocation build() {
            return new Allocation(this);
        }
    }
}
