package dev.slurmlab.inspect.client;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.result.ClusterState.NodeFlag;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.inspect.moment.NodeView;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A node's state in sinfo's words. */
record NodeStateNames(boolean newer) {
    private static final Map<String, String> COMPACT = Map.of(
            "allocated", "alloc",
            "completing", "comp",
            "drained", "drain",
            "draining", "drng",
            "future", "futr",
            "mixed", "mix",
            "planned", "plnd",
            "reserved", "resv");

    /** From least to most significant in the order of rows. */
    private static final List<String> RANKS =
            List.of(("DOWN IDLE ALLOCATED MIXED FUTURE RESERVED CLOUD DRAIN COMPLETING"
                            + " POWERED_DOWN POWERING_UP MAINTENANCE POWERING_DOWN PLANNED BLOCKED")
                    .split(" "));

    /** States that -t takes and no node here ever has. */
    private static final Set<String> NEVER = Set.of(
            "fail",
            "failing",
            "no_respond",
            "npc",
            "perfctrs",
            "power_down",
            "reboot_issued",
            "reboot_requested",
            "unknown",
            "unk",
            "blocked",
            "inval");

    String full(NodeView node) {
        return word(node) + mark(node);
    }

    String compact(NodeView node) {
        return COMPACT.getOrDefault(word(node), word(node)) + mark(node);
    }

    long rank(NodeView node) {
        return parts(node).stream().mapToLong(part -> 1L << RANKS.indexOf(part)).sum();
    }

    /** Whether it counts under A in A/I/O/T. */
    boolean isAllocated(NodeView node) {
        return !node.has(NodeFlag.DOWN)
                && (node.has(NodeFlag.COMPLETING)
                        || List.of("ALLOCATED", "MIXED").contains(node.baseState(newer)));
    }

    static boolean isOutOfService(NodeView node) {
        return node.has(NodeFlag.DOWN)
                || node.has(NodeFlag.DRAIN)
                || node.node().state() == Node.State.FUTURE;
    }

    /** Reads {@code -t}: states separated by commas for any of them, or by {@code &} for all. */
    Predicate<NodeView> filter(String list) {
        List<Predicate<NodeView>> tests = Splitter.onPattern("[,&]")
                .omitEmptyStrings()
                .splitToStream(list.toLowerCase(Locale.ROOT))
                .map(this::test)
                .toList();
        return list.contains("&") || tests.isEmpty()
                ? node -> tests.stream().allMatch(test -> test.test(node))
                : node -> tests.stream().anyMatch(test -> test.test(node));
    }

    private Predicate<NodeView> test(String state) {
        String part = switch (state) {
            case "mix" -> "MIXED";
            case "comp" -> "COMPLETING";
            case "futr" -> "FUTURE";
            case "maint" -> "MAINTENANCE";
            case "plnd" -> "PLANNED";
            case "resv" -> "RESERVED";
            default -> state.toUpperCase(Locale.ROOT);
        };
        return switch (state) {
            case "all" -> node -> true;
            case "alloc", "allocated" -> this::isAllocated;
            case "drained" -> node -> node.has(NodeFlag.DRAIN) && !isAllocated(node);
            case "draining", "drng" -> node -> node.has(NodeFlag.DRAIN) && isAllocated(node);
            default -> {
                if (!RANKS.contains(part) && !NEVER.contains(state)) {
                    throw new InputException(
                            "sinfo: error: Bad state string: \"" + state + "\"",
                            "use idle, mix, alloc, comp, drain, drained, draining, down, maint, resv, planned or powered_down");
                }
                yield node -> parts(node).contains(part);
            }
        };
    }

    private List<String> parts(NodeView node) {
        return Splitter.on('+').splitToList(node.fullState(newer));
    }

    private String word(NodeView node) {
        String base = node.baseState(newer).toLowerCase(Locale.ROOT);
        boolean idle = base.equals("idle");
        if (node.has(NodeFlag.MAINTENANCE) && idle && !node.has(NodeFlag.DRAIN)) {
            return "maint";
        }
        if (node.has(NodeFlag.DRAIN)) {
            return isAllocated(node) ? "draining" : "drained";
        }
        if (node.has(NodeFlag.COMPLETING) && !node.has(NodeFlag.DOWN)) {
            return "completing";
        }
        if (!idle || !powerMark(node).isEmpty()) {
            return base;
        }
        if (node.has(NodeFlag.BLOCKED)) {
            return "blocked";
        }
        return node.has(NodeFlag.RESERVED) ? "reserved" : node.isPlanned(newer) ? "planned" : base;
    }

    private String mark(NodeView node) {
        if (node.has(NodeFlag.MAINTENANCE) && !word(node).equals("maint")) {
            return "$";
        }
        return ValueText.or(powerMark(node), word(node).equals("mixed") && node.isPlanned(newer) ? "-" : "");
    }

    private static String powerMark(NodeView node) {
        if (node.has(NodeFlag.POWERING_UP)) {
            return "#";
        }
        return node.has(NodeFlag.POWERING_DOWN) ? "%" : node.has(NodeFlag.POWERED_DOWN) ? "~" : "";
    }
}
