package dev.slurmlab.api.workload;

import com.google.auto.value.AutoValue;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Gres;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The options of one sbatch command, as given: defaults are the controller's business. Text that was not given is empty,
 * and so is a list; a count that was not given is 0. Memory is in MB and durations are in seconds.
 */
@AutoValue
public abstract class JobRequest {
    /** With whom a job will share nodes. */
    public enum Sharing {
        /** As the partition says. */
        DEFAULT,
        /** {@code --exclusive}. */
        EXCLUSIVE,
        /** {@code --exclusive=user}. */
        USER,
        /** {@code --oversubscribe}. */
        OVERSUBSCRIBE,
        /** {@code --exclusive=topo}. */
        TOPO
    }

    /** The options that take no value. More may be added. */
    public enum Flag {
        CONTIGUOUS,
        SPREAD_JOB,
        USE_MIN_NODES,
        OVERCOMMIT,
        HOLD,
        REQUEUE,
        NO_REQUEUE,
        NO_KILL,
        KILL_ON_INVALID_DEP,
        KEEP_ON_INVALID_DEP,
        /** Submitted by srun or salloc, which try to start at once and cannot be requeued. */
        INTERACTIVE,
        /** {@code --test-only}: nothing is submitted. */
        TEST_ONLY,
        /** A size was written with a fraction, such as {@code --mem=1.5G}, which sbatch refuses. */
        FRACTIONAL_SIZE,
        /** {@code --gres-flags=enforce-binding}. */
        ENFORCE_BINDING,
        /** {@code --gres-flags=disable-binding}. */
        DISABLE_BINDING,
        SPREAD_SEGMENTS,
        CONSOLIDATE_SEGMENTS
    }

    JobRequest() {}

    public static Builder builder(String user) {
        return new AutoValue_JobRequest.Builder()
                .user(user)
                .name("")
                .account("")
                .qos("")
                .partitions(List.of())
                .reservation("")
                .timeLimit(0)
                .timeMin(0)
                .begin("")
                .deadline("")
                .dependency("")
                .array("")
                .nice(0)
                .minNodes(0)
                .maxNodes(0)
                .nodeCounts(List.of())
                .tasks(0)
                .cpusPerTask(0)
                .tasksPerNode(0)
                .tasksPerCore(0)
                .tasksPerGpu(0)
                .threadsPerCore(0)
                .socketsPerNode(0)
                .coresPerSocket(0)
                .minCpusPerNode(0)
                .coreSpec(0)
                .memoryPerCpu(0)
                .memoryPerGpu(0)
                .tmpDisk(0)
                .gresPerNode(List.of())
                .gresPerJob(List.of())
                .gresPerTask(List.of())
                .gresPerSocket(List.of())
                .cpusPerGpu(0)
                .licenses("")
                .constraint("")
                .prefer("")
                .clusters("")
                .nodeList("")
                .excludeList("")
                .switches(0)
                .switchWait(0)
                .segment(0)
                .sharing(Sharing.DEFAULT)
                .flags(Set.of())
                .comment("");
    }

    /** Reads a list of licences such as {@code solver:2,render}, keeping its order. */
    public static Map<String, Long> parseLicenses(String text) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (String item : text.split("[,;]", -1)) {
            if (!item.isBlank()) {
                String[] parts = item.strip().split("[:*]", 2);
                counts.merge(parts[0], parts.length == 1 ? 1 : Tres.parseCount(parts[1]), Long::sum);
            }
        }
        return counts;
    }

    public abstract String user();

    public abstract String name();

    public abstract String account();

    public abstract String qos();

    public abstract List<String> partitions();

    public abstract String reservation();

    /** May be {@link Durations#UNLIMITED}. The controller rounds it up to minutes. */
    public abstract long timeLimit();

    public abstract long timeMin();

    /** In the syntax of {@link Times}; {@code now} is the moment of submission. */
    public abstract String begin();

    /** In the syntax of {@link #begin}. */
    public abstract String deadline();

    /** In sbatch's syntax. A number is a job's {@link Submission#label}, or failing that its id. */
    public abstract String dependency();

    /** In sbatch's syntax, such as {@code 0-15:4%2}. */
    public abstract String array();

    public abstract int nice();

    public abstract int minNodes();

    /** Equal to {@link #minNodes} for {@code -N k}; 0 leaves the count open upwards. */
    public abstract int maxNodes();

    /** The only numbers of nodes that it accepts, ascending, from {@code -N 1,2,4}; empty if any in its range will do. */
    public abstract List<Integer> nodeCounts();

    public abstract int tasks();

    public abstract int cpusPerTask();

    public abstract int tasksPerNode();

    public abstract int tasksPerCore();

    public abstract int tasksPerGpu();

    /** Also 1 for {@code --hint=nomultithread}. */
    public abstract int threadsPerCore();

    public abstract int socketsPerNode();

    public abstract int coresPerSocket();

    /** {@code --mincpus}. */
    public abstract int minCpusPerNode();

    /** {@code --core-spec}. */
    public abstract int coreSpec();

    /** {@code --mem}, where 0 means all of each node. */
    public abstract OptionalLong memoryPerNode();

    public abstract long memoryPerCpu();

    public abstract long memoryPerGpu();

    public abstract long tmpDisk();

    /** {@code --gres} and {@code --gpus-per-node}. */
    public abstract List<Gres> gresPerNode();

    /** {@code --gpus}. */
    public abstract List<Gres> gresPerJob();

    /** {@code --gpus-per-task}. */
    public abstract List<Gres> gresPerTask();

    /** {@code --gpus-per-socket}. */
    public abstract List<Gres> gresPerSocket();

    public abstract int cpusPerGpu();

    /** In the syntax of {@link #parseLicenses}. */
    public abstract String licenses();

    public abstract String constraint();

    public abstract String prefer();

    /** {@code --clusters}: the controllers among which the job goes to the one that promises the earliest start. */
    public abstract String clusters();

    /** {@code -w}, as a host list. */
    public abstract String nodeList();

    /** {@code -x}, as a host list. */
    public abstract String excludeList();

    public abstract int switches();

    public abstract long switchWait();

    /** {@code --segment}. */
    public abstract int segment();

    public abstract Sharing sharing();

    public abstract Set<Flag> flags();

    public abstract String comment();

    public abstract Builder toBuilder();

    public final boolean has(Flag flag) {
        return flags().contains(flag);
    }

    /** Builds a {@link JobRequest}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder user(String value);

        public abstract Builder name(String value);

        public abstract Builder account(String value);

        public abstract Builder qos(String value);

        public abstract Builder partitions(Collection<String> value);

        public abstract Builder reservation(String value);

        public abstract Builder timeLimit(long value);

        public abstract Builder timeMin(long value);

        public abstract Builder begin(String value);

        public abstract Builder deadline(String value);

        public abstract Builder dependency(String value);

        public abstract Builder array(String value);

        public abstract Builder nice(int value);

        public abstract Builder minNodes(int value);

        public abstract Builder maxNodes(int value);

        public abstract Builder nodeCounts(List<Integer> value);

        public abstract Builder tasks(int value);

        public abstract Builder cpusPerTask(int value);

        public abstract Builder tasksPerNode(int value);

        public abstract Builder tasksPerCore(int value);

        public abstract Builder tasksPerGpu(int value);

        public abstract Builder threadsPerCore(int value);

        public abstract Builder socketsPerNode(int value);

        public abstract Builder coresPerSocket(int value);

        public abstract Builder minCpusPerNode(int value);

        public abstract Builder coreSpec(int value);

        public abstract Builder memoryPerNode(long value);

        public abstract Builder memoryPerNode(OptionalLong value);

        public abstract Builder memoryPerCpu(long value);

        public abstract Builder memoryPerGpu(long value);

        public abstract Builder tmpDisk(long value);

        public abstract Builder gresPerNode(Collection<Gres> value);

        public abstract Builder gresPerJob(Collection<Gres> value);

        public abstract Builder gresPerTask(Collection<Gres> value);

        public abstract Builder gresPerSocket(Collection<Gres> value);

        public abstract Builder cpusPerGpu(int value);

        public abstract Builder licenses(String value);

        public abstract Builder constraint(String value);

        public abstract Builder prefer(String value);

        public abstract Builder clusters(String value);

        public abstract Builder nodeList(String value);

        public abstract Builder excludeList(String value);

        public abstract Builder switches(int value);

        public abstract Builder switchWait(long value);

        public abstract Builder segment(int value);

        public abstract Builder sharing(Sharing value);

        public abstract Builder flags(Collection<Flag> value);

        public abstract Builder comment(String value);

        public abstract JobRequest build();
    }
}
