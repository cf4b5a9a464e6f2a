package dev.slurmlab.inspect.client;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.NodeView;
import dev.slurmlab.inspect.printing.Commas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Slurm's sinfo, with its options. */
public final class Sinfo {
    private static final String USUAL = "%#9P %.5a %.10l %.6D %.6t %N";
    private static final String LONG = "%#9P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %N";
    private static final String SUMMARY = "%#9P %.5a %.10l %.16F %N";
    private static final String BY_NODE = "%#9N %.6D %#.9P %6t";
    private static final String BY_NODE_LONG = "%#9N %.6D %#.9P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E";
    private static final String REASONS = "%20E %9u %19H %N";
    private static final String REASONS_LONG = "%20E %12U %19H %6t %N";

    @Mixin
    private final ListOptions list = new ListOptions();

    @Option(
            names = {"-O", "--Format"},
            paramLabel = "LIST",
            description = "Columns by name, such as NodeList,GresUsed.")
    private String namedFormat = "";

    @Option(
            names = {"-t", "--states", "--state"},
            paramLabel = "LIST",
            description = "Only nodes in these states.")
    private String states = "";

    @Option(
            names = {"-n", "--nodes"},
            paramLabel = "HOSTS",
            description = "Only these nodes.")
    private String nodes = "";

    @Option(
            names = {"-N", "--Node"},
            description = "One line for each node and partition.")
    private boolean byNode;

    @Option(
            names = {"-s", "--summarize"},
            description = "One line for each partition.")
    private boolean summary;

    @Option(
            names = {"-R", "--list-reasons"},
            description = "Show why nodes are down or drained.")
    private boolean reasons;

    @Option(
            names = {"-T", "--reservation"},
            description = "Show reservations.")
    private boolean reservations;

    @Option(
            names = {"-e", "--exact"},
            description = "Do not merge nodes of different sizes.")
    private boolean exact;

    @Option(
            names = {"-d", "--dead"},
            description = "Only nodes that do not respond; there are none.")
    private boolean dead;

    @Option(
            names = {"-a", "--all", "-r", "--responding"},
            description = "Include every partition and responding node, as is always done.")
    boolean[] all = {};

    /** Takes the default format from SINFO_FORMAT, which the snapshots of a run must not. */
    public Sinfo withEnvironment() {
        list.useFormatOf("SINFO_FORMAT", namedFormat);
        return this;
    }

    public void print(Moment moment, Screen screen) {
        if (reservations) {
            ReservationText.printTable(moment, !list.noHeader, screen);
            return;
        }
        NodeFields fields = new NodeFields(moment, screen);
        Format<NodeGroup> format = list.layout(namedFormat, usualFormat(), fields.catalogue());
        List<NodeGroup> rows = rows(moment, fields, format.fields());
        rows.sort(order(fields, format.fields()));
        if (list.longFormat && !list.noHeader) {
            screen.banner(moment.now());
        }
        format.print(rows, !list.noHeader, screen.out());
    }

    private String usualFormat() {
        if (summary) {
            return SUMMARY;
        }
        if (byNode) {
            return list.longFormat ? BY_NODE_LONG : BY_NODE;
        }
        if (reasons) {
            return list.longFormat ? REASONS_LONG : REASONS;
        }
        return list.longFormat ? LONG : USUAL;
    }

    private Comparator<NodeGroup> order(NodeFields fields, List<FormatField<NodeGroup>> shown) {
        String usual = byNode ? "N" : showsPartitions(fields, shown) ? "#P,-t" : "-t";
        Comparator<NodeGroup> order = Comparator.comparingInt(unused -> 0);
        for (String key : Commas.items(ValueText.or(list.sort, usual))) {
            order = order.thenComparing(
                    key.equals("#P")
                            ? Comparator.comparingInt(NodeGroup::position)
                            : fields.catalogue().order(key));
        }
        return order;
    }

    private static boolean showsPartitions(NodeFields fields, List<FormatField<NodeGroup>> shown) {
        return shown.stream().anyMatch(field -> fields.kindOf(field) == NodeFields.Kind.PARTITION);
    }

    private List<NodeGroup> rows(Moment moment, NodeFields fields, List<FormatField<NodeGroup>> shown) {
        Cluster cluster = moment.cluster();
        List<NodeView> views = moment.nodes();
        Predicate<NodeView> wanted = nodeFilter(moment);
        List<FormatField<NodeGroup>> keys =
                shown.stream().filter(field -> splitsRows(fields.kindOf(field))).toList();
        boolean keepsEmpty = !byNode && !reasons && showsPartitions(fields, shown);
        Map<List<String>, NodeGroup> groups = new LinkedHashMap<>();
        Set<List<Object>> placed = new HashSet<>();
        for (int position = 0; position < cluster.partitions().size(); position++) {
            Partition partition = cluster.partitions().get(position);
            if (!ListOptions.filter(list.partitions).test(partition.name())) {
                continue;
            }
            List<NodeView> members = Arrays.stream(
                            cluster.mask(partition.nodes()).toArray())
                    .mapToObj(views::get)
                    .filter(wanted)
                    .toList();
            NodeGroup empty = new NodeGroup(partition, position, List.of());
            if (members.isEmpty() && keepsEmpty) {
                groups.putIfAbsent(List.of("", "", partition.name()), empty);
            }
            for (NodeView node : members) {
                List<String> key = keyOf(new NodeGroup(partition, position, List.of(node)), keys);
                // A node of two partitions counts once in a row that covers both.
                if (placed.add(List.of(key, node.node().name()))) {
                    groups.computeIfAbsent(key, unused -> new NodeGroup(partition, empty.position(), new ArrayList<>()))
                            .nodes()
                            .add(node);
                }
            }
        }
        return new ArrayList<>(groups.values());
    }

    private boolean splitsRows(NodeFields.Kind kind) {
        return kind != NodeFields.Kind.TOTAL && (kind != NodeFields.Kind.RANGE || exact);
    }

    private List<String> keyOf(NodeGroup single, List<FormatField<NodeGroup>> keys) {
        List<String> key = new ArrayList<>(List.of(byNode ? single.hostList() + " " + single.position() : "nodes"));
        keys.forEach(field -> key.add(field.text().apply(single)));
        return key;
    }

    private Predicate<NodeView> nodeFilter(Moment moment) {
        Set<String> names = new HashSet<>(nodes.isEmpty() ? List.of() : HostList.expand(nodes));
        String wanted = ValueText.or(states, reasons ? "down,drain" : "");
        return new NodeStateNames(moment.hasNewerLayouts())
                .filter(wanted)
                .and(node ->
                        !dead && (names.isEmpty() || names.contains(node.node().name())))
                .and(node -> node.node().state() != Node.State.FUTURE || !wanted.isEmpty());
    }
}
