package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.workload.AdminCommand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A site's reservations and outages, as lines of {@code Time=EPOCH Command=VERB Target=NAME Key=value...}. */
final class SiteCommands {
    private SiteCommands() {}

    static String toLine(AdminCommand command) {
        List<Setting> line = new ArrayList<>(
                List.of(Attributes.of("Time", command.time()), Attributes.of("Command", command.verb())));
        command.targets().forEach(target -> line.add(Attributes.of("Target", target)));
        line.addAll(command.options().all());
        return ConfLine.words(line);
    }

    static AdminCommand fromLine(ConfLine line) {
        Attributes options = new Attributes(line.rest());
        String name = options.take("Command").map(Setting::value).orElse("");
        options.remove("Target");
        AdminCommand.Verb verb = Arrays.stream(AdminCommand.Verb.values())
                .filter(candidate -> line.is("Time") && candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        line.location(),
                        "this is not a command",
                        "write Time=EPOCH Command=UPDATE_NODE Target=n1 State=DOWN"));
        List<String> targets = line.rest().stream()
                .filter(setting -> setting.key().equalsIgnoreCase("Target"))
                .map(Setting::value)
                .toList();
        return new AdminCommand(line.head().asLong(0, Times.NEVER), verb, targets, options.toSettings(), Location.NONE);
    }

    /** Leaves out the outages of nodes that the machine no longer has. */
    static List<AdminCommand> onExistingNodes(List<AdminCommand> commands, Cluster cluster, Warnings warnings) {
        Set<String> gone = new LinkedHashSet<>();
        List<AdminCommand> kept = new ArrayList<>();
        for (AdminCommand command : commands) {
            String node = command.verb() == AdminCommand.Verb.UPDATE_NODE ? String.join(",", command.targets()) : "";
            if (node.matches("[^\\[,]+") && cluster.indexOf(node) < 0) {
                gone.add(node);
            } else {
                kept.add(withoutLostNodes(command, cluster, gone));
            }
        }
        if (!gone.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "the outages and reservations of " + gone.size() + " undefined nodes are left out: "
                            + Hosts.brief(gone));
        }
        return kept;
    }

    private static AdminCommand withoutLostNodes(AdminCommand command, Cluster cluster, Set<String> gone) {
        Optional<Setting> list =
                command.options().get("Nodes").filter(nodes -> !nodes.value().equalsIgnoreCase("ALL"));
        List<String> names = list.map(nodes -> nodes.parse(HostList::expand)).orElse(List.of());
        List<String> left =
                names.stream().filter(name -> cluster.indexOf(name) >= 0).toList();
        if (left.size() == names.size()) {
            return command;
        }
        names.stream().filter(name -> cluster.indexOf(name) < 0).forEach(gone::add);
        Settings options = command.options().without("Nodes");
        return new AdminCommand(
                command.time(),
                command.verb(),
                command.targets(),
                left.isEmpty() ? options : options.with("Nodes", HostList.compress(left)),
                command.location());
    }
}
