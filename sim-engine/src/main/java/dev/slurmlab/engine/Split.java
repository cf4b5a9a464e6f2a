package dev.slurmlab.engine;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.site.ControllerPlan;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How a site is shared out among its controllers. Every controller knows the whole machine, so that nodes and partitions
 * have the same numbers in all, but takes only the jobs of its own partitions.
 */
final class Split {

    final List<ControllerPlan> plans;

    private final Site site;
    private final Map<String, Integer> byPartition = new HashMap<>();
    private final int[] byNode;

    Split(Site site) {
        this.site = site;
        plans = ControllerPlan.of(site);
        for (int index = 1; index < plans.size(); index++) {
            for (String partition : plans.get(index).partitions()) {
                byPartition.put(partition, index);
            }
        }
        byNode = new int[site.cluster().size()];
        site.settings().get(ControllerPlan.KEY).ifPresent(this::shareNodes);
    }

    private void shareNodes(Setting list) {
        Map<String, Partition> first = new HashMap<>();
        for (Partition partition : site.cluster().partitions()) {
            for (String node : partition.nodes()) {
                Partition other = first.computeIfAbsent(node, absent -> partition);
                if (of(other.name()) != of(partition.name())) {
                    throw list.invalid(
                            "parts " + other.name() + " from " + partition.name() + ", though both have node " + node,
                            "give them one controller, with +");
                }
                byNode[site.cluster().indexOf(node)] = of(partition.name());
            }
        }
    }

    int size() {
        return plans.size();
    }

    int of(String partition) {
        return byPartition.getOrDefault(partition, 0);
    }

    int of(JobRequest request) {
        return !request.partitions().isEmpty()
                ? of(request.partitions().get(0))
                : site.cluster().partitions().stream()
                        .filter(Partition::isDefault)
                        .mapToInt(one -> of(one.name()))
                        .findFirst()
                        .orElse(0);
    }

    int ofNode(int node) {
        return byNode[node];
    }

    /** The others' partitions are closed, so that not even a submit filter can send a job there. */
    Site site(int controller) {
        if (size() == 1) {
            return site;
        }
        List<Partition> partitions = site.cluster().partitions().stream()
                .map(one -> of(one.name()) == controller
                        ? one
                        : one.toBuilder().state(Partition.State.INACTIVE).build())
                .toList();
        return site.toBuilder()
                .settings(plans.get(controller).settings())
                .cluster(site.cluster().withPartitions(partitions))
                .build();
    }

    /** The request as a controller would get it: with its own of the partitions that it names, or with its default one. */
    JobRequest within(JobRequest request, int controller) {
        ControllerPlan plan = plans.get(controller);
        List<String> own = request.partitions().isEmpty()
                ? (of(request) == controller
                        ? List.of()
                        : plan.partitions().stream().limit(1).toList())
                : request.partitions().stream()
                        .flatMap(name -> plan.partition(name).stream())
                        .toList();
        return own.isEmpty() ? request : request.toBuilder().partitions(own).build();
    }
}
