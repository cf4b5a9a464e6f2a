package dev.slurmlab.formats.replay;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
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
import java.util.TreeMap;
import java.util.TreeSet;

/** Dates the outages of nodes by the jobs that ran on them, and marks those whose victims the history shows. */
final class NodeDates {
    private final Map<String, Long> reasonTimes;
    private final Map<String, Long> lastUses = new HashMap<>();
    private final Set<String> out = new HashSet<>();

    /** Since when nodes have been out by an event that was never closed, and the first job to start on each after that. */
    private final Map<String, Long> openSince = new HashMap<>();

    private final Map<String, Long> backBy = new TreeMap<>();

    NodeDates(Site site, Map<String, Long> reasonTimes) {
        this.reasonTimes = new HashMap<>(reasonTimes);
        site.cluster().nodes().stream().filter(NodeDates::isOut).forEach(node -> out.add(node.name()));
        for (AdminCommand command : site.commands()) {
            if (isLogged(command) && command.options().has("Reason")) {
                openSince.put(command.targets().get(0), command.time());
            } else if (isLogged(command)) {
                openSince.remove(command.targets().get(0));
            }
        }
    }

    /** Whether it is of Slurm's own log of events, and not of --events. */
    private static boolean isLogged(AdminCommand command) {
        return command.verb() == AdminCommand.Verb.UPDATE_NODE
                && command.location().equals(Location.NONE);
    }

    private static boolean isOut(Node node) {
        return node.state() == Node.State.DOWN || node.state() == Node.State.DRAIN;
    }

    void ran(JobRecord job, long until) {
        for (String node :
                out.isEmpty() && openSince.isEmpty() ? List.<String>of() : HostList.expandOrEmpty(job.nodeList())) {
            if (out.contains(node)) {
                lastUses.merge(node, until + 1, Math::max);
                // No job starts on a node that is out, so that Reason is older than its present state.
                reasonTimes.computeIfPresent(node, (name, since) -> job.start() > since ? null : since);
            }
            if (job.start() > openSince.getOrDefault(node, Times.NEVER)) {
                backBy.merge(node, job.start(), Math::min);
            }
        }
    }

    void finish(Amendments amendments) {
        lastUses.keySet().removeAll(reasonTimes.keySet());
        backBy.keySet()
                .forEach(node -> amendments.note(
                        Location.NONE,
                        "jobs started on nodes whose last outage has no end; each is up again from the first of them",
                        node));
        new TreeSet<>(lastUses.keySet())
                .forEach(node -> amendments.note(
                        Location.NONE,
                        "jobs ran on nodes that are down or drained now; each is up until its last job ended",
                        node));
        amendments.wholeSite.add(this::dated);
    }

    private Site dated(Site site) {
        List<AdminCommand> commands = new ArrayList<>(site.commands());
        backBy.forEach((node, time) -> {
            if (site.cluster().indexOf(node) >= 0) {
                commands.add(Outages.update(time, node, Settings.of("State=RESUME")));
            }
        });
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
        commands.replaceAll(command ->
                isLogged(command) && command.options().text("State", "").equals("DOWN")
                        ? new AdminCommand(
                                command.time(),
                                command.verb(),
                                command.targets(),
                                command.options().with("Recorded", "YES"),
                                Location.NONE)
                        : command);
        commands.sort(Comparator.comparingLong(AdminCommand::time));
        return site.toBuilder()
                .cluster(Cluster.of(
                        nodes, site.cluster().partitions(), site.cluster().topologies()))
                .commands(commands)
                .build();
    }
}
