package dev.slurmlab.formats.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Device;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Spelling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the attributes of a NodeName line into a node, and back. */
final class NodeRecords {
    private static final long MAX_MEGABYTES = 1L << 40;
    private static final long MAX_WEIGHT = 0xFFFF_FFFEL;

    private static final Pattern BRACKETS = Pattern.compile("\\([^()]*+\\)");
    private static final Pattern SOCKETS =
            Pattern.compile("\\(S:(\\d{1,2}(?:-\\d{1,2})?(?:;\\d{1,2}(?:-\\d{1,2})?){0,63})\\)");

    private NodeRecords() {}

    /** The attributes of one line under their present names. */
    static Attributes present(List<Setting> written) {
        Attributes attributes = new Attributes(written.stream()
                .map(setting -> Attributes.spelt(Catalogue.NODE, setting))
                .toList());
        attributes.rename("Procs", "CPUs");
        attributes.take("Feature").ifPresent(feature -> attributes.put(Attributes.named(feature, "Features")));
        return attributes;
    }

    /** A node without a name or group, to be copied for each name on the line. */
    static Node toNode(Settings line, Warnings warnings) {
        Node.Builder builder = Node.builder("")
                .memory(line.number("RealMemory", 1, 0, MAX_MEGABYTES))
                .tmpDisk(line.number("TmpDisk", 0, 0, MAX_MEGABYTES))
                .weight(line.number("Weight", 1, 0, MAX_WEIGHT))
                .features(line.get("Features").map(NodeRecords::features).orElse(List.of()))
                .state(line.get("State").map(NodeRecords::state).orElse(Node.State.UP))
                .reason(line.text("Reason", ""));
        layOut(line, builder, warnings);
        line.get("Gres").ifPresent(gres -> addGres(gres, builder));
        builder.restrictedCoresPerGpu((int) line.number("RestrictedCoresPerGPU", 0, 0, ConfigLimits.CPUS_PER_NODE));
        Node node = builder.build();
        int specialized = line.get("CpuSpecList")
                .map(list -> specializedCores(list, node))
                .orElseGet(() -> (int) line.number("CoreSpecCount", 0, 0, node.cores() - 1));
        return builder.specializedCores(specialized)
                .specializedMemory(line.number("MemSpecLimit", 0, 0, node.memory()))
                .build();
    }

    private static List<String> features(Setting list) {
        List<String> features = list.asList();
        ConfigLimits.check(features.size(), ConfigLimits.LIST_ITEMS, "features on a node", list.location());
        return features.stream().distinct().toList();
    }

    private static void layOut(Settings line, Node.Builder node, Warnings warnings) {
        long boards = size(line, "Boards", 1);
        long cores = size(line, "CoresPerSocket", 1);
        long threads = size(line, "ThreadsPerCore", 1);
        long cpus = size(line, "CPUs", 0);
        long implied = cpus > 0 && cpus % (cores * threads) == 0 ? cpus / (cores * threads) : boards;
        long sockets = line.has("SocketsPerBoard")
                ? boards * size(line, "SocketsPerBoard", 1)
                : size(line, "Sockets", implied);
        Location where = line.all().isEmpty()
                ? Location.NONE
                : line.all().get(line.all().size() - 1).location();
        ConfigLimits.check(sockets * cores, ConfigLimits.CPUS_PER_NODE, "CPUs on a node", where);
        long product = sockets * cores * threads;
        ConfigLimits.check(product, ConfigLimits.CPUS_PER_NODE, "CPUs on a node", where);
        boolean consistent = cpus == product || cpus == sockets * cores || cpus == sockets;
        if (cpus > 0 && !consistent) {
            warnings.warn(
                    line.get("CPUs").orElseThrow().location(),
                    "CPUs=" + cpus + " is not the number of sockets, cores or threads; as in Slurm, it becomes "
                            + product);
        }
        node.cpus((int) (consistent ? cpus : product))
                .sockets((int) sockets)
                .coresPerSocket((int) cores)
                .threadsPerCore((int) threads);
    }

    private static long size(Settings line, String key, long unset) {
        return line.number(key, unset, 1, ConfigLimits.CPUS_PER_NODE);
    }

    private static int specializedCores(Setting list, Node node) {
        BitSet cores = new BitSet();
        for (String cpu : list.parse(ids -> HostList.expand("[" + ids + "]"))) {
            cores.set((int) Math.min(node.cores(), Long.parseLong(cpu) / node.threadsPerCore()));
        }
        if (cores.get(node.cores()) || cores.cardinality() == node.cores()) {
            throw list.invalid(
                    "names CPUs that the node lacks, or all that it has", "list some of its CPU ids, counted from 0");
        }
        return cores.cardinality();
    }

    static Node.State state(Setting state) {
        return switch (Spelling.fold(state.value())) {
            case "", "unknown", "idle", "up", "resume" -> Node.State.UP;
            case "down" -> Node.State.DOWN;
            case "drain", "drained", "draining", "fail", "failing" -> Node.State.DRAIN;
            case "cloud" -> Node.State.CLOUD;
            case "future" -> Node.State.FUTURE;
            default -> throw state.invalid("is not a node state", "write UNKNOWN, DOWN, DRAIN, FAIL, CLOUD or FUTURE");
        };
    }

    private static void addGres(Setting list, Node.Builder node) {
        List<Device> consumed = new ArrayList<>();
        List<Gres> unconsumed = new ArrayList<>();
        int sockets = node.build().sockets();
        // The sockets that scontrol appends may hold commas, as in gpu:2(S:0,1).
        List<String> items = Attributes.valued(
                        list,
                        BRACKETS.matcher(list.value())
                                .replaceAll(found ->
                                        Matcher.quoteReplacement(found.group().replace(',', ';'))))
                .asList();
        ConfigLimits.check(items.size(), ConfigLimits.ATTRIBUTES_PER_LINE, "kinds of GRES on a node", list.location());
        for (String item : items) {
            List<String> parts = new ArrayList<>(
                    Splitter.on(':').splitToList(BRACKETS.matcher(item).replaceAll("")));
            if (parts.removeIf("no_consume"::equalsIgnoreCase)) {
                unconsumed.add(gres(parts, list));
            } else {
                consumed.addAll(onSockets(gres(parts, list), item, sockets));
            }
        }
        List<Gres> used = merged(Lists.transform(consumed, Device::gres));
        List<Gres> unused = merged(unconsumed);
        Stream.concat(used.stream(), unused.stream())
                .forEach(sum -> gresCount(Attributes.valued(list, Long.toString(sum.count()))));
        node.gres(used).unconsumedGres(unused).devices(worthKeeping(consumed));
    }

    /** scontrol does not say how many are on each socket, so they are dealt evenly if they can be. */
    private static List<Device> onSockets(Gres gres, String item, int sockets) {
        Matcher listed = SOCKETS.matcher(item);
        List<Integer> near = listed.find()
                ? HostList.expand("[" + listed.group(1).replace(';', ',') + "]").stream()
                        .map(Integer::valueOf)
                        .toList()
                : List.of();
        if (near.isEmpty()
                || gres.isShared()
                || gres.count() % near.size() != 0
                || sockets == 1
                || Collections.max(near) >= sockets) {
            return List.of(new Device(gres, Device.ANY_SOCKET));
        }
        return Lists.transform(
                near, socket -> new Device(new Gres(gres.name(), gres.type(), gres.count() / near.size()), socket));
    }

    /** The devices, or none if they say no more than their sums. */
    static List<Device> worthKeeping(List<Device> devices) {
        List<Gres> shares =
                devices.stream().map(Device::gres).filter(Gres::isShared).toList();
        boolean telling = devices.stream().anyMatch(device -> device.socket() != Device.ANY_SOCKET)
                || shares.size() > merged(shares).size();
        return telling ? devices : List.of();
    }

    private static Gres gres(List<String> parts, Setting list) {
        boolean counted = parts.size() > 1 && parts.get(parts.size() - 1).matches("(?i)\\d+[KMGTP]?");
        int words = parts.size() - (counted ? 1 : 0);
        if (words < 1
                || words > 2
                || parts.contains("")
                || parts.stream().anyMatch(part -> part.matches("-\\d+|.*[()].*"))) {
            throw list.invalid("is not a list of GRES", "write each as name[:type][:no_consume]:count");
        }
        long count = counted ? gresCount(Attributes.valued(list, parts.get(words))) : 1;
        return new Gres(parts.get(0), words == 2 ? parts.get(1) : "", count);
    }

    static long gresCount(Setting text) {
        long count = text.parse(Tres::parseCount);
        if (count < 0 || count > 1L << 44) {
            throw text.invalid("is out of range", "write a count from 0 to 16T");
        }
        return count;
    }

    /** Adds up the counts of each name and type. */
    static List<Gres> merged(List<Gres> all) {
        Map<List<String>, Gres> byKind = new LinkedHashMap<>();
        for (Gres gres : all) {
            byKind.merge(
                    List.of(gres.name(), gres.type()),
                    gres,
                    (a, b) -> new Gres(a.name(), a.type(), a.count() + b.count()));
        }
        return byKind.values().stream().filter(gres -> gres.count() > 0).toList();
    }

    /** The attributes that {@link #toNode} reads back, without those that have their default value. */
    static List<Setting> toSettings(Node node) {
        Attributes line = new Attributes(List.of(
                Attributes.of("CPUs", node.cpus()),
                Attributes.of("Sockets", node.sockets()),
                Attributes.of("CoresPerSocket", node.coresPerSocket()),
                Attributes.of("ThreadsPerCore", node.threadsPerCore()),
                Attributes.of("RealMemory", node.memory()),
                Attributes.of("TmpDisk", node.tmpDisk()),
                Attributes.of("Weight", node.weight()),
                Attributes.of("Features", String.join(",", node.features())),
                Attributes.of("Gres", gresText(node)),
                Attributes.of("CoreSpecCount", node.specializedCores()),
                Attributes.of("RestrictedCoresPerGPU", node.restrictedCoresPerGpu()),
                Attributes.of("MemSpecLimit", node.specializedMemory()),
                Attributes.of("State", node.state()),
                Attributes.of("Reason", node.reason())));
        List.of("TmpDisk", "CoreSpecCount", "RestrictedCoresPerGPU", "MemSpecLimit")
                .forEach(key -> line.dropIf(key, "0"));
        List.of("Features", "Gres", "Reason").forEach(line::dropIf);
        line.dropIf("Weight", "1");
        line.dropIf("State", "UP");
        return line.all();
    }

    private static String gresText(Node node) {
        Stream<String> unconsumed = node.unconsumedGres().stream()
                .map(gres ->
                        gres.name() + (gres.type().isEmpty() ? "" : ":" + gres.type()) + ":no_consume:" + gres.count());
        List<?> consumed = node.devices().isEmpty() ? node.gres() : node.devices();
        return Stream.concat(consumed.stream().map(Object::toString), unconsumed)
                .collect(Collectors.joining(","));
    }
}
