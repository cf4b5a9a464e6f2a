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
        /** For each partition, whether it shares nodes with one that it displaces. */
        private final boolean[] hasRivals;

        private final boolean peersOverlap;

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
            peersOverlap = !site.settings().text("SelectType", "").equalsIgnoreCase("select/linear");
            hasRivals = new boolean[modes.length];
            for (int own = 0; own < modes.length; own++) {
                for (int other = 0; other < modes.length; other++) {
                    hasRivals[own] |= displaces(own, other) && nodes.get(other).intersects(nodes.get(own));
                }
            }
        }

        @Override
        public boolean mayPreempt(QueueEntry preemptor, QueueEntry victim) {
            return displaces(preemptor.partitionIndex(), victim.partitionIndex());
        }

        /** Under GANG, the cons selectors also lay a job over those of other partitions of its own tier. */
        private boolean displaces(int own, int other) {
            int above =
                    partitions.get(own).priorityTier() - partitions.get(other).priorityTier();
            return above > 0
                    ? modes[other] != PreemptMode.OFF
                    : above == 0 && own != other && peersOverlap && modes[other] == PreemptMode.SUSPEND;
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
            return hasRivals[entry.partitionIndex()];
        }

        @Override
        public boolean goesByPartitionAndQos() {
            return true;
        }
    }
}
