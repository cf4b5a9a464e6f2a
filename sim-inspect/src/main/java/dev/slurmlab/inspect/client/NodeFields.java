package dev.slurmlab.inspect.client;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.NodeView;
import dev.slurmlab.inspect.printing.Commas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The columns of sinfo, and how each of them splits nodes into rows. */
final class NodeFields {
    private static final char NONE = FormatField.NO_LETTER;

    /** What a column says of a row. */
    enum Kind {
        /** The same for all its partitions. */
        PARTITION,
        /** The same for all its nodes. */
        NODE,
        /** The least among its nodes, unless rows are to be exact. */
        RANGE,
        /** A sum over its nodes. */
        TOTAL
    }

    private final List<FormatField<NodeGroup>> fields = new ArrayList<>();
    private final Map<String, Kind> kinds = new HashMap<>();
    private final Moment moment;
    private final NodeStateNames states;

    NodeFields(Moment moment, Screen screen) {
        this.moment = moment;
        states = new NodeStateNames(moment.hasNewerLayouts());
        addPartitionFields();
        addNodeFields(screen);
        addAmounts();
    }

    FieldSet<NodeGroup> catalogue() {
        return new FieldSet<>("sinfo", fields);
    }

    Kind kindOf(FormatField<NodeGroup> field) {
        return requireNonNull(kinds.get(field.name()));
    }

    private void addPartitionFields() {
        partition('P', "Partition", "PARTITION", part -> part.name() + (part.isDefault() ? "*" : ""));
        partition('R', "PartitionName", "PARTITION", Partition::name);
        partition(
                'a',
                "Available",
                "AVAIL",
                part -> part.state() == Partition.State.INACTIVE
                        ? "inact"
                        : lower(part.state().name()));
        partition('B', "MaxCPUsPerNode", "MAX_CPUS_PER_NODE", part -> PartitionText.count(part.maxCpusPerNode()));
        partition('g', "Groups", "GROUPS", part -> listOrAll(part, "AllowGroups"));
        partition('h', "OverSubscribe", "OVERSUBSCRIBE", PartitionText::overSubscribe);
        partition('I', "PriorityJobFactor", "PRIO_JOB_FACTOR", part -> Integer.toString(part.priorityJobFactor()));
        partition('p', "PriorityTier", "PRIO_TIER", part -> Integer.toString(part.priorityTier()));
        partition('M', "PreemptMode", "PREEMPT_MODE", part -> PartitionText.preemptMode(part, moment));
        partition('r', "Root", "ROOT", part -> part.options().bool("RootOnly", false) ? "yes" : "no");
        partition('s', "Size", "JOB_SIZE", NodeFields::jobSize);
        partition('S', "AllocNodes", "ALLOCNODES", part -> listOrAll(part, "AllocNodes"));
        limit('l', "Time", "TIMELIMIT", Partition::maxTime);
        limit('L', "DefaultTime", "DEFAULTTIME", part -> part.defaultTime().orElse(-1));
        total('V', "Cluster", "CLUSTER", group -> ValueText.NOT_APPLICABLE);
    }

    private void addNodeFields(Screen screen) {
        state('t', "StateCompact", "STATE", states::compact);
        state('T', "StateLong", "STATE", states::full);
        state(NONE, "StateComplete", "STATECOMPLETE", node -> lower(node.fullState(states.newer())));
        node('f', "Features", "AVAIL_FEATURES", NodeText::features);
        node('b', "features_act", "ACTIVE_FEATURES", NodeText::features);
        node('G', "Gres", "GRES", NodeText::gres);
        node(NONE, "GresUsed", "GRES_USED", this::gresUsed);
        node('E', "Reason", "REASON", node -> ValueText.or(node.status().reason(), "none"));
        node('H', "TimeStamp", "TIMESTAMP", node -> screen.time(node.status().since()));
        node('u', "User", "USER", node -> node.status().since() == Times.UNKNOWN ? "Unknown" : "root");
        node('U', "UserLong", "USER", node -> node.status().since() == Times.UNKNOWN ? "Unknown" : "root(0)");
        node('n', "NodeHost", "HOSTNAMES", node -> node.node().name());
        node('o', "NodeAddr", "NODE_ADDR", node -> node.node().name());
        node('O', "CPUsLoad", "CPU_LOAD", node -> ValueText.NOT_APPLICABLE);
        node('e', "FreeMem", "FREE_MEM", node -> ValueText.NOT_APPLICABLE);
        node('v', "Version", "VERSION", node -> moment.release().toString());
        node(NONE, "AllocMem", "ALLOCMEM", node -> Long.toString(node.status().allocatedMemory()));
    }

    private void addAmounts() {
        range('c', "CPUs", "CPUS", Node::cpus);
        range('m', "Memory", "MEMORY", Node::memory);
        range('d', "Disk", "TMP_DISK", Node::tmpDisk);
        range('w', "Weight", "WEIGHT", Node::weight);
        range('X', "Sockets", "SOCKETS", Node::sockets);
        range('Y', "Cores", "CORES", Node::coresPerSocket);
        range('Z', "Threads", "THREADS", Node::threadsPerCore);
        add(Kind.RANGE, FormatField.of('z', "SocketCoreThread", "S:C:T", NodeFields::geometry));
        add(
                Kind.TOTAL,
                FormatField.of('N', "NodeList", "NODELIST", NodeGroup::hostList).sortedBy(NodeGroup.BY_FIRST_NODE));
        add(Kind.TOTAL, FormatField.ofNumber('D', "Nodes", "NODES", NodeGroup::size));
        total('A', "NodeAI", "NODES(A/I)", group -> group.count(states::isAllocated) + "/" + idleNodes(group));
        total('F', "NodeAIOT", "NODES(A/I/O/T)", this::nodeCounts);
        total('C', "CPUsState", "CPUS(A/I/O/T)", NodeFields::cpuCounts);
    }

    private long idleNodes(NodeGroup group) {
        return group.count(node -> !states.isAllocated(node) && !NodeStateNames.isOutOfService(node));
    }

    private String nodeCounts(NodeGroup group) {
        return counts(group.count(states::isAllocated), idleNodes(group), group.size());
    }

    private static String cpuCounts(NodeGroup group) {
        long idle = group.sum(node -> NodeStateNames.isOutOfService(node)
                ? 0
                : Math.max(0, node.node().usableCpus() - node.status().allocatedCpus()));
        return counts(
                group.sum(node -> node.status().allocatedCpus()),
                idle,
                group.sum(node -> node.node().cpus()));
    }

    private static String counts(long allocated, long idle, long total) {
        return allocated + "/" + idle + "/" + (total - allocated - idle) + "/" + total;
    }

    private static String geometry(NodeGroup group) {
        return group.range(Node::sockets) + ":"
                + group.range(Node::coresPerSocket) + ":"
                + group.range(Node::threadsPerCore);
    }

    private String gresUsed(NodeView node) {
        List<String> used = new ArrayList<>();
        for (Gres kind : node.node().gres()) {
            String tres = "gres/" + kind.name() + (kind.type().isEmpty() ? "" : ":" + kind.type());
            used.add(ValueText.devices(
                    new Gres(kind.name(), kind.type(), node.held().get(tres))));
        }
        for (String name : Commas.items(moment.settings().text("GresTypes", ""))) {
            if (node.node().gres().stream().noneMatch(kind -> kind.name().equals(name))) {
                used.add(name + ":0");
            }
        }
        return ValueText.orNull(String.join(",", used));
    }

    private static String jobSize(Partition partition) {
        int least = Math.max(1, partition.minNodes());
        int most = partition.maxNodes();
        return least == most ? Integer.toString(least) : least + "-" + (most == Integer.MAX_VALUE ? "infinite" : most);
    }

    private static String listOrAll(Partition partition, String key) {
        String list = partition.options().text(key, "all");
        return list.equals("ALL") ? "all" : list;
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    private void partition(char letter, String name, String header, Function<Partition, String> text) {
        add(Kind.PARTITION, FormatField.of(letter, name, header, group -> text.apply(group.partition())));
    }

    private void limit(char letter, String name, String header, ToLongFunction<Partition> seconds) {
        ToLongFunction<NodeGroup> value = group -> seconds.applyAsLong(group.partition());
        Function<NodeGroup, String> text = group -> {
            long limit = value.applyAsLong(group);
            return limit < 0 ? "n/a" : limit >= Durations.UNLIMITED ? "infinite" : ValueText.shortDuration(limit);
        };
        add(Kind.PARTITION, FormatField.of(letter, name, header, text).sortedBy(value));
    }

    private void state(char letter, String name, String header, Function<NodeView, String> text) {
        add(
                Kind.NODE,
                FormatField.<NodeGroup>of(letter, name, header, group -> group.common(text))
                        .sortedBy((NodeGroup group) -> group.least(states::rank)));
    }

    private void node(char letter, String name, String header, Function<NodeView, String> text) {
        add(Kind.NODE, FormatField.of(letter, name, header, group -> group.common(text)));
    }

    private void range(char letter, String name, String header, ToLongFunction<Node> value) {
        add(Kind.RANGE, FormatField.of(letter, name, header, group -> group.range(value)));
    }

    private void total(char letter, String name, String header, Function<NodeGroup, String> text) {
        add(Kind.TOTAL, FormatField.of(letter, name, header, text));
    }

    private void add(Kind kind, FormatField<NodeGroup> field) {
        fields.add(field);
        kinds.put(field.name(), kind);
    }
}
