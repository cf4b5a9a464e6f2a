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

/** preempt/partition_prio: a job may displace those of a lower PriorityTier, and under GANG overlap its peers. */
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

        private final PreemptMode[] modes;
        private final long[] graceTimes;
        /** For each partition, the lowest PriorityTier at which it displaces one that shares nodes with it. */
        private final long[] displacesFrom;

        private final boolean peersOverlap;

        private final List<NodeMask> nodes;

        Policy(Site site) {
            List<Partition> partitions = site.cluster().partitions();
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
            peersOverlap = !site.selectType().equalsIgnoreCase("select/linear");
            displacesFrom = IntStream.range(0, modes.length)
                    .mapToLong(own -> IntStream.range(0, modes.length)
                            .filter(other -> nodes.get(other).intersects(nodes.get(own)))
                            .mapToLong(other ->
                                    tierNeeded(own, other, partitions.get(other).priorityTier()))
                            .reduce(Long.MAX_VALUE, Math::min))
                    .toArray();
        }

        @Override
        public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
            return preemptor.partition().priorityTier()
                    >= tierNeeded(
                            preemptor.partitionIndex(),
                            victim.partitionIndex(),
                            victim.partition().priorityTier());
        }

        /** Under GANG, the cons selectors also lay a job over those of other partitions of its own tier. */
        private long tierNeeded(int own, int other, long otherTier) {
            if (modes[other] == PreemptMode.OFF) {
                return Long.MAX_VALUE;
            }
            return own != other && peersOverlap && modes[other] == PreemptMode.SUSPEND ? otherTier : otherTier + 1;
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
            return entry.partition().priorityTier() >= displacesFrom[entry.partitionIndex()];
        }

        @Override
        public boolean goesByPartitionAndQos() {
            return true;
        }
    }
}
