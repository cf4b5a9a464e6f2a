package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies gres.conf. Counts come from slurm.conf; gres.conf can give types to GRES that have none there. */
final class GresConf {
    private static final List<String> KEYS = List.of(
            "NodeName",
            "Name",
            "Type",
            "Count",
            "File",
            "Files",
            "MultipleFiles",
            "Cores",
            "CPUs",
            "Link",
            "Links",
            "Flags",
            "AutoDetect",
            "UUID");

    private final Map<String, List<Device>> byNode = new HashMap<>();
    private final List<Device> everywhere = new ArrayList<>();
    private final Map<Location, List<String>> disagreeing = new LinkedHashMap<>();
    private final Hosts hosts;
    private final Warnings warnings;
    private boolean boundToCores;

    private record Device(Gres gres, boolean counted, Location location) {}

    private GresConf(Hosts hosts, Warnings warnings) {
        this.hosts = hosts;
        this.warnings = warnings;
    }

    static void apply(List<ConfLine> lines, NodeDefinitions nodes, Hosts hosts, Warnings warnings) {
        if (lines.isEmpty()) {
            return;
        }
        GresConf conf = new GresConf(hosts, warnings);
        lines.forEach(conf::read);
        nodes.all().forEach(node -> nodes.update(node.name(), conf::refine));
        conf.disagreeing.forEach((where, names) -> warnings.warn(
                where, "gres.conf disagrees with the Gres of " + Hosts.brief(names) + " in slurm.conf, which is used"));
    }

    private void read(ConfLine text) {
        for (Setting setting : text.all()) {
            if (KEYS.stream().noneMatch(setting.key()::equalsIgnoreCase)) {
                warnings.warn(
                        text.location(),
                        setting.key() + " is unknown and ignored; " + Spelling.advice(setting.key(), KEYS));
            }
        }
        Settings line = Settings.of(text.all());
        if (!line.has("Name")) {
            return;
        }
        if (!boundToCores && (line.has("Cores") || line.has("CPUs"))) {
            boundToCores = true;
            warnings.warn(text.location(), "Cores in gres.conf is not modelled: a GRES may be used from any core");
        }
        Optional<Long> count = line.get("Count")
                .map(NodeRecords::gresCount)
                .or(() -> line.get("File").or(() -> line.get("Files")).map(files ->
                        (long) hosts.expand(files).size()));
        Gres gres = new Gres(line.text("Name", ""), line.text("Type", ""), count.orElse(1L));
        if (!gres.type().matches("[^\\s,:()]*") || gres.type().matches("(?i)-\\d+|no_consume")) {
            throw new InputException(
                    text.location(), "'" + gres.type() + "' cannot be a GRES type", "write one word, such as a100");
        }
        Device device = new Device(gres, count.isPresent() || line.has("MultipleFiles"), text.location());
        line.get("NodeName")
                .ifPresentOrElse(
                        list -> hosts.expand(list)
                                .forEach(name -> add(byNode.computeIfAbsent(name, key -> new ArrayList<>(1)), device)),
                        () -> add(everywhere, device));
    }

    private static void add(List<Device> devices, Device device) {
        devices.add(device);
        ConfigLimits.check(
                devices.size(), ConfigLimits.ATTRIBUTES_PER_LINE, "gres.conf lines for a node", device.location());
    }

    private Node refine(Node node) {
        List<Device> own = byNode.getOrDefault(node.name(), List.of());
        List<Gres> gres = new ArrayList<>();
        for (Gres configured : node.gres()) {
            List<Device> devices = named(own, configured.name());
            gres.addAll(typed(node, configured, devices.isEmpty() ? named(everywhere, configured.name()) : devices));
        }
        for (Device device : own) {
            Stream<Gres> configured = Stream.concat(node.gres().stream(), node.unconsumedGres().stream());
            if (configured.noneMatch(other -> other.name().equals(device.gres().name()))) {
                disagree(node, device);
            }
        }
        return gres.equals(node.gres())
                ? node
                : node.toBuilder().gres(NodeRecords.merged(gres)).build();
    }

    private static List<Device> named(List<Device> devices, String name) {
        return devices.stream()
                .filter(device -> device.gres().name().equals(name))
                .toList();
    }

    private List<Gres> typed(Node node, Gres configured, List<Device> devices) {
        if (devices.isEmpty() || !devices.stream().allMatch(Device::counted)) {
            return List.of(configured);
        }
        long wanted = node.gres().stream()
                .filter(gres -> gres.name().equals(configured.name()))
                .mapToLong(Gres::count)
                .sum();
        if (devices.stream().mapToLong(device -> device.gres().count()).sum() != wanted) {
            disagree(node, devices.get(0));
        } else if (configured.type().isEmpty() && configured.count() == wanted) {
            return devices.stream().map(Device::gres).toList();
        }
        return List.of(configured);
    }

    private void disagree(Node node, Device device) {
        List<String> names = disagreeing.computeIfAbsent(device.location(), where -> new ArrayList<>());
        if (names.isEmpty() || !names.get(names.size() - 1).equals(node.name())) {
            names.add(node.name());
        }
    }
}
