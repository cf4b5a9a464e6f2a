package dev.slurmlab.engine.internal.nodes;

import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.ArrayList;
import java.util.List;

/** The partitions as they stand, by name and by index. */
public final class Partitions {
    private final List<PartitionPolicy> policies = new ArrayList<>();
    private Site site;

    public Partitions(Site site) {
        this.site = site;
        site.cluster()
                .partitions()
                .forEach(partition -> policies.add(new PartitionPolicy(policies.size(), partition, site)));
    }

    /** The site, with any partitions that have been updated. */
    public Site site() {
        return site;
    }

    public List<PartitionPolicy> all() {
        return policies;
    }

    /** The partition of that name, or for an empty name the default one. Throws {@link Refused} if there is none. */
    public PartitionPolicy named(String name) {
        // When several claim to be the default, the last wins.
        for (int i = policies.size() - 1; i >= 0; i--) {
            Partition partition = policies.get(i).partition;
            if (name.isEmpty() ? partition.isDefault() : partition.name().equals(name)) {
                return policies.get(i);
            }
        }
        throw name.isEmpty()
                ? new Refused("No partition specified or system default partition")
                : new Refused("Invalid partition name specified", "invalid partition specified: " + name);
    }

    public void replace(int index, Partition partition) {
        policies.set(index, new PartitionPolicy(index, partition, site));
        List<Partition> updated =
                policies.stream().map(policy -> policy.partition).toList();
        site = site.toBuilder().cluster(site.cluster().withPartitions(updated)).build();
    }
}
