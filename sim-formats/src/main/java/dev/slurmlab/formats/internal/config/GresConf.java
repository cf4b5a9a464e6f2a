package dev.slurmlab.formats.internal.config;

import com.google.common.collect.Lists;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Device;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Applies gres.conf. Counts come from slurm.conf; gres.conf gives types to GRES that have none there, and sockets. */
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

    private final Map<String, List<Line>> byNode = new HashMap<>();
    private final List<Line> everywhere = new ArrayList<>();
    private final Map<Location, List<String>> disagreeing = new LinkedHashMap<>();
    private final Map<List<Object>, Integer> socketsByLayout = new HashMap<>();
    private final Hosts hosts;
    private final Warnings warnings;
    private final Set<Location> reported = new HashSet<>();

    /** @param files how many device files it names, or 0 */
    private record Line(Gres gres, boolean counted, int files, Optional<Setting> cores, Location location) {}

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
            if (!line.has("AutoDetect")) {
                warnings.warn(
                        text.location(),
                        "this line of gres.conf has no Name, and is ignored; add one, such as Name=gpu");
            }
            return;
        }
        if (line.text("Flags", "").toLowerCase(Locale.ROOT).matches(".*\\b(?:explicit|all_sharing)\\b.*")
                && reported.add(Location.NONE)) {
            warnings.warn(text.location(), "the flags explicit and all_sharing of gres.conf are not modelled");
        }
        int files = line.get("File")
                .or(() -> line.get("Files"))
                .map(list -> hosts.expand(list).size())
                .orElse(0);
        Optional<Long> count = line.get("Count")
                .map(NodeRecords::gresCount)
                .or(() -> Optional.of((long) files).filter(named -> named > 0));
        Gres gres = new Gres(line.text("Name", ""), line.text("Type", ""), count.orElse(1L));
        if (!gres.type().matches("[^\\s,:()]*") || gres.type().matches("(?i)-\\d+|no_consume")) {
            throw new InputException(
                    text.location(), "'" + gres.type() + "' cannot be a GRES type", "write one word, such as a100");
        }
        Line device = new Line(
                gres,
                count.isPresent() || line.has("MultipleFiles"),
                files,
                line.get("Cores").or(() -> line.get("CPUs")),
                text.location());
        line.get("NodeName")
                .ifPresentOrElse(
                        list -> hosts.expand(list)
                                .forEach(name -> add(byNode.computeIfAbsent(name, key -> new ArrayList<>(1)), device)),
                        () -> add(everywhere, device));
    }

    private static void add(List<Line> devices, Line device) {
        devices.add(device);
        ConfigLimits.check(
                devices.size(), ConfigLimits.ATTRIBUTES_PER_LINE, "gres.conf lines for a node", device.location());
    }

    private Node refine(Node node) {
        List<Line> own = byNode.getOrDefault(node.name(), List.of());
        List<Device> devices = new ArrayList<>();
        for (String name : node.gres().stream().map(Gres::name).distinct().toList()) {
            List<Line> lines = named(own, name);
            devices.addAll(devices(node, name, lines.isEmpty() ? named(everywhere, name) : lines));
        }
        for (Line device : own) {
            Stream<Gres> configured = Stream.concat(node.gres().stream(), node.unconsumedGres().stream());
            if (configured.noneMatch(other -> other.name().equals(device.gres().name()))) {
                disagree(node, device);
            }
        }
        return node.toBuilder()
                .gres(NodeRecords.merged(Lists.transform(devices, Device::gres)))
                .devices(NodeRecords.worthKeeping(devices))
                .build();
    }

    private static List<Line> named(List<Line> devices, String name) {
        return devices.stream()
                .filter(device -> device.gres().name().equals(name))
                .toList();
    }

    /** The node's GRES of one name: as the lines have them if they agree with slurm.conf, and else as that has them. */
    private List<Device> devices(Node node, String name, List<Line> lines) {
        List<Gres> configured =
                node.gres().stream().filter(gres -> gres.name().equals(name)).toList();
        List<Device> stated = node.devices().isEmpty()
                ? Lists.transform(configured, gres -> new Device(gres, Device.ANY_SOCKET))
                : node.devices().stream()
                        .filter(device -> device.gres().name().equals(name))
                        .toList();
        if (lines.isEmpty() || !lines.stream().allMatch(Line::counted)) {
            return stated;
        }
        if (lines.stream().mapToLong(line -> line.gres().count()).sum()
                != configured.stream().mapToLong(Gres::count).sum()) {
            disagree(node, lines.get(0));
            return stated;
        }
        String soleType = configured.size() == 1 ? configured.get(0).type() : "";
        List<Device> devices = new ArrayList<>();
        for (Line line : lines) {
            // A count of shards is divided among the GPUs that its line names.
            int parts =
                    line.gres().isShared() && line.files() > 1 && line.gres().count() % line.files() == 0
                            ? line.files()
                            : 1;
            Gres gres = new Gres(
                    name,
                    soleType.isEmpty() ? line.gres().type() : soleType,
                    line.gres().count() / parts);
            devices.addAll(Collections.nCopies(
                    parts,
                    new Device(
                            gres, line.cores().map(cores -> socket(node, cores)).orElse(Device.ANY_SOCKET))));
        }
        boolean agree = configured.size() == 1
                || Set.copyOf(NodeRecords.merged(Lists.transform(devices, Device::gres)))
                        .equals(Set.copyOf(configured));
        return agree ? devices : stated;
    }

    /** Slurm counts a device on the first socket that has any of its cores, unless all have. */
    private int socket(Node node, Setting cores) {
        return socketsByLayout.computeIfAbsent(
                List.of(cores, node.sockets(), node.coresPerSocket()), key -> findSocket(node, cores));
    }

    private int findSocket(Node node, Setting cores) {
        BitSet sockets = new BitSet();
        for (String core :
                hosts.expand(Attributes.valued(cores, "[" + cores.value().replaceAll("[\\[\\]]", "") + "]"))) {
            sockets.set((int) Math.min(node.sockets(), Long.parseLong(core) / node.coresPerSocket()));
        }
        if (sockets.get(node.sockets())) {
            if (reported.add(cores.location())) {
                warnings.warn(
                        cores.location(),
                        cores + " names cores that " + node.name()
                                + " lacks, which are left out; count cores from 0, not threads");
            }
            sockets.clear(node.sockets());
        }
        return sockets.cardinality() == node.sockets() ? Device.ANY_SOCKET : sockets.nextSetBit(0);
    }

    private void disagree(Node node, Line device) {
        List<String> names = disagreeing.computeIfAbsent(device.location(), where -> new ArrayList<>());
        if (names.isEmpty() || !names.get(names.size() - 1).equals(node.name())) {
            names.add(node.name());
        }
    }
}
