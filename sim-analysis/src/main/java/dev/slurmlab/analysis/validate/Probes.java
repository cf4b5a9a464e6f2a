package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.JobEvents;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Replays that differ from the plain one in a single way, to show what its error is made of. */
final class Probes {
    private static final double NODE_SHARE = 0.02;

    private Probes() {}

    /** The inputs with each job's recorded Priority as its priority throughout, if the export has any. */
    static Optional<RunInputs> inRecordedOrder(RunInputs inputs, RealJobs real) {
        long[] levels = real.records().stream()
                .mapToLong(JobRecord::priority)
                .distinct()
                .sorted()
                .toArray();
        if (levels.length < 2) {
            return Optional.empty();
        }
        List<Setting> kept = inputs.site().settings().all().stream()
                .filter(setting -> !setting.key().matches("(?i)PriorityWeight.*|PrioritySiteFactor.*"))
                .toList();
        Site site = inputs.site().toBuilder()
                .settings(Settings.of(kept).with("PriorityType", "priority/multifactor"))
                .build();
        // With no weights a priority is its nice value negated. Tasks that queue as one job must agree on it.
        Map<Long, Integer> ofArrays = new HashMap<>();
        List<WorkloadEvent> events = new ArrayList<>();
        for (WorkloadEvent event : JobEvents.all(real.workload())) {
            if (event instanceof Submission job && real.positionOf(job) >= 0) {
                int own = Arrays.binarySearch(
                                levels, real.records().get(real.positionOf(job)).priority())
                        + 1;
                int rank = job.arrayJob() > 0 ? ofArrays.computeIfAbsent(job.arrayJob(), first -> own) : own;
                events.add(JobEvents.withRequests(
                        job, request -> request.toBuilder().nice(-rank).build()));
            } else {
                events.add(event);
            }
        }
        return Optional.of(inputs.withSite(site).withWorkload(real.workload().withEvents(events::stream)));
    }

    /** The nodes that a change of about 2% concerns, spread over the cluster; none if it has only one. */
    static List<String> someNodes(Site site) {
        Cluster cluster = site.cluster();
        Set<String> used = cluster.partitions().stream()
                .flatMap(partition -> partition.nodes().stream())
                .collect(Collectors.toSet());
        Set<String> dated = site.commands().stream()
                .filter(command -> command.verb() == AdminCommand.Verb.UPDATE_NODE)
                .flatMap(command -> command.targets().stream())
                .flatMap(list -> HostList.expandOrEmpty(list).stream())
                .collect(Collectors.toSet());
        List<String> up = cluster.nodes().stream()
                .filter(node -> node.state() != Node.State.DOWN && node.state() != Node.State.DRAIN)
                .map(Node::name)
                .filter(used::contains)
                .toList();
        int count = up.size() < 2 ? 0 : (int) Math.max(1, Math.round(NODE_SHARE * up.size()));
        // The end of a known outage would bring a node back.
        List<String> steady = up.stream().filter(name -> !dated.contains(name)).toList();
        List<String> among = steady.size() >= count ? steady : up;
        return IntStream.range(0, count)
                .mapToObj(i -> among.get((2 * i + 1) * among.size() / (2 * count)))
                .toList();
    }

    /** They are drained as the window begins, so that the jobs before it are placed as they were. */
    static Site without(Site site, List<String> nodes, long from) {
        List<AdminCommand> commands = new ArrayList<>(site.commands());
        commands.add(
                JobEvents.nodeUpdate(from, HostList.compress(nodes), Settings.of("State=DRAIN", "Reason=sensitivity")));
        commands.sort(Comparator.comparingLong(AdminCommand::time));
        return site.toBuilder().commands(commands).build();
    }

    static Site withCopies(Site site, List<String> nodes) {
        Cluster cluster = site.cluster();
        Map<Integer, List<String>> byLine = nodes.stream()
                .collect(Collectors.groupingBy(
                        name -> cluster.node(cluster.indexOf(name)).group(), TreeMap::new, Collectors.toList()));
        List<Setting> changes = byLine.values().stream()
                .map(alike -> new Setting("AddNodes." + alike.get(0), Integer.toString(alike.size()), Location.NONE))
                .toList();
        return new Variant("", "", changes).apply(site, Warnings.IGNORE);
    }
}
