package dev.slurmlab.engine.internal.builtin;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.plugin.PreemptMode;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** preempt/partition_prio: a job may displace those of a lower PriorityTier. */
public final class PartitionPreemption implements Plugin.Preempt {
    @Override
    public String name() {
        return "preempt/partition_prio";
    }

    @Override
    public String description() {
        return "Jobs displace those in partitions of a lower PriorityTier";
    }

    @Override
    public Set<String> options() {
        return Set.of("PreemptMode");
    }

    @Override
    public PreemptPolicy create(PluginContext context) {
        return new Policy(context.site());
    }

    private static final class Policy implements PreemptPolicy {
        private final List<Partition> partitions;
        private final PreemptMode[] modes;
        private final long[] graceTimes;
        /** For each partition, the lowest tier among the preemptable ones that share nodes with it. */
        private final int[] lowestRival;

        private final List<NodeMask> nodes;

        Policy(Site site) {
            partitions = site.cluster().partitions();
            PreemptMode global = PreemptModes.global(site);
            modes = partitions.stream()
                    .map(partition -> partition
                            .options()
                            .get("PreemptMode")
                            .map(own -> PreemptModes.read(own, global, site))
                            .orElse(global))
                    .toArray(PreemptMode[]::new);
            graceTimes = partitions.stream()
                    .mapToLong(partition -> partition.options().count("GraceTime", 0))
                    .toArray();
            nodes = partitions.stream()
                    .map(partition -> site.cluster().mask(partition.nodes()))
                    .toList();
            lowestRival = nodes.stream()
                    .mapToInt(own -> IntStream.range(0, modes.length)
                            .filter(other -> modes[other] != PreemptMode.OFF
                                    && nodes.get(other).intersects(own))
                            .map(other -> partitions.get(other).priorityTier())
                            .reduce(Integer.MAX_VALUE, Math::min))
                    .toArray();
        }

        @Override
        public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
            return preemptor.partition().priorityTier() > victim.partition().priorityTier()
                    && mode(victim) != PreemptMode.OFF;
        }

        @Override
        public PreemptMode mode(QueueEntry victim) {
            return modes[victim.partitionIndex()];
        }

        @Override
        public long rank(QueueEntry victim) {
            return victim.partition().priorityTier();
        }

        @Override
        public long graceTime(QueueEntry victim) {
            return graceTimes[victim.partitionIndex()];
        }

        @Override
        public boolean overtakes(QueueEntry first, QueueEntry second) {
            return first.partition().priorityTier() > second.partition().priorityTier()
                    && nodes.get(first.partitionIndex()).intersects(nodes.get(second.partitionIndex()));
        }

        @Override
        public boolean canPreempt(QueueEntry entry) {
            return entry.partition().priorityTier() > lowestRival[entry.partitionIndex()];
        }

        @Override
        public boolean goesByPartitionAndQos() {
            return true;
        }
    }
}
