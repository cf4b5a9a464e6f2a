package dev.slurmlab.formats.internal.replay;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.formats.internal.accounts.Outages;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Dates the outages of nodes that the files show only as down or drained, so that they are up while they were. */
final class NodeDates {
    private final Map<String, Long> reasonTimes;
    private final Map<String, Long> lastUses = new HashMap<>();
    private final Set<String> undated = new HashSet<>();

    NodeDates(Site site, Map<String, Long> reasonTimes) {
        this.reasonTimes = reasonTimes;
        site.cluster().nodes().stream()
                .filter(node -> isOut(node) && !reasonTimes.containsKey(node.name()))
                .forEach(node -> undated.add(node.name()));
    }

    private static boolean isOut(Node node) {
        return node.state() == Node.State.DOWN || node.state() == Node.State.DRAIN;
    }

    /** An export may have cut a list short. */
    static List<String> names(String nodeList) {
        try {
            return HostList.expand(nodeList);
        } catch (InputException notAHostList) {
            return List.of();
        }
    }

    void ran(JobRecord job, long until) {
        if (!undated.isEmpty()) {
            names(job.nodeList()).stream()
                    .filter(undated::contains)
                    .forEach(node -> lastUses.merge(node, until + 1, Math::max));
        }
    }

    void finish(Amendments amendments) {
        new TreeSet<>(lastUses.keySet())
                .forEach(node -> amendments.note(
                        Location.NONE,
                        "jobs ran on nodes that are down or drained now; each is up until its last job ended",
                        node));
        amendments.wholeSite.add(this::dated);
    }

    private Site dated(Site site) {
        List<AdminCommand> commands = new ArrayList<>(site.commands());
        List<Node> nodes = new ArrayList<>();
        for (Node node : site.cluster().nodes()) {
            Long since = isOut(node) ? reasonTimes.getOrDefault(node.name(), lastUses.get(node.name())) : null;
            nodes.add(
                    since == null
                            ? node
                            : node.toBuilder().state(Node.State.UP).reason("").build());
            if (since != null) {
                // The end of a node's last job does not show that the node failed under a later one.
                Node.State state = reasonTimes.containsKey(node.name()) ? node.state() : Node.State.DRAIN;
                commands.add(Outages.update(
                        since,
                        node.name(),
                        Settings.of(
                                "State=" + state, "Reason=" + (node.reason().isEmpty() ? "unknown" : node.reason()))));
            }
        }
        commands.sort(Comparator.comparingLong(AdminCommand::time));
        return site.toBuilder()
                .cluster(new Cluster(
                        nodes, site.cluster().partitions(), site.cluster().switches()))
                .commands(commands)
                .build();
    }
}
