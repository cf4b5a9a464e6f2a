package dev.slurmlab.api.site;

import com.google.auto.value.AutoValue;
import java.util.Collection;
import java.util.List;

/** A compute node, with Slurm's rules for CPU and socket counts already applied. */
@AutoValue
public abstract class Node {
    /** The state in which the controller finds the node. */
    public enum State {
        UP,
        DOWN,
        DRAIN,
        CLOUD,
        FUTURE
    }

    Node() {}

    /** Starts from one CPU, 1 MB and weight 1. */
    public static Builder builder(String name) {
        return new AutoValue_Node.Builder()
                .name(name)
                .cpus(1)
                .sockets(1)
                .coresPerSocket(1)
                .threadsPerCore(1)
                .memory(1)
                .tmpDisk(0)
                .weight(1)
                .features(List.of())
                .gres(List.of())
                .unconsumedGres(List.of())
                .devices(List.of())
                .restrictedCoresPerGpu(0)
                .specializedCores(0)
                .specializedMemory(0)
                .state(State.UP)
                .reason("")
                .group(0);
    }

    public abstract String name();

    /** The number of threads, of cores or of sockets, whichever the site schedules. */
    public abstract int cpus();

    public abstract int sockets();

    public abstract int coresPerSocket();

    public abstract int threadsPerCore();

    /** RealMemory, in MB. */
    public abstract long memory();

    /** TmpDisk, in MB. */
    public abstract long tmpDisk();

    public abstract long weight();

    public abstract List<String> features();

    /** The consumable GRES; each name and type appears once. */
    public abstract List<Gres> gres();

    /** The GRES marked {@code no_consume}, which jobs may require but never use up. */
    public abstract List<Gres> unconsumedGres();

    /**
     * The {@link #gres} once more, in the order of gres.conf, if some are near one socket or if each GPU has its own
     * count of shards; else empty.
     */
    public abstract List<Device> devices();

    /** RestrictedCoresPerGPU. */
    public abstract int restrictedCoresPerGpu();

    /** Cores withheld by CoreSpecCount or CpuSpecList. */
    public abstract int specializedCores();

    /** MemSpecLimit, in MB. */
    public abstract long specializedMemory();

    public abstract State state();

    /** Why the node is down or drained, or empty. */
    public abstract String reason();

    /** Nodes of one {@code NodeName} line share this number, which rises through the file. */
    public abstract int group();

    public abstract Builder toBuilder();

    /** The cores that can be scheduled apart, specialised ones included. */
    public final int cores() {
        return Math.min(cpus(), sockets() * coresPerSocket());
    }

    public final int cpusPerCore() {
        return cpus() / cores();
    }

    /** The CPUs that jobs may use. */
    public final int usableCpus() {
        return cpus() - specializedCores() * cpusPerCore();
    }

    /** The MB that jobs may use. */
    public final long usableMemory() {
        return memory() - specializedMemory();
    }

    /** Builds a {@link Node}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder name(String value);

        public abstract Builder cpus(int value);

        public abstract Builder sockets(int value);

        public abstract Builder coresPerSocket(int value);

        public abstract Builder threadsPerCore(int value);

        public abstract Builder memory(long value);

        public abstract Builder tmpDisk(long value);

        public abstract Builder weight(long value);

        public abstract Builder features(Collection<String> value);

        public abstract Builder gres(Collection<Gres> value);

        public abstract Builder unconsumedGres(Collection<Gres> value);

        public abstract Builder devices(Collection<Device> value);

        public abstract Builder restrictedCoresPerGpu(int value);

        public abstract Builder specializedCores(int value);

        public abstract Builder specializedMemory(long value);

        public abstract Builder state(State value);

        public abstract Builder reason(String value);

        public abstract Builder group(int value);

        public abstract Node build();
    }
}
