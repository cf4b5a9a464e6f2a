package dev.slurmlab.api.site;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.NodeMask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes sets of nodes as host lists range by range, where {@link HostList#compress} would parse every name. */
final class HostRanges {
    private final List<String> names;
    /** The nodes that continue their predecessor's range. */
    private final NodeMask continuing;
    /** For each node, where its number begins, or -1 if it has none. */
    private final int[] numberAt;

    private final String[] numbers;

    /** Nodes that may share one pair of brackets have the same value here. */
    private final int[] family;

    HostRanges(List<String> names) {
        this.names = names;
        continuing = new NodeMask(names.size());
        numbers = new String[names.size()];
        numberAt = new int[names.size()];
        family = new int[names.size()];
        Map<String, Integer> families = new HashMap<>();
        for (int node = 0; node < names.size(); node++) {
            String name = names.get(node);
            numberAt[node] = HostList.compress(List.of(name, name)).indexOf('[');
            numbers[node] = name.substring(Math.max(0, numberAt[node]));
            family[node] = numberAt[node] < 0
                    ? -1 - node
                    : families.computeIfAbsent(name.substring(0, numberAt[node]), prefix -> families.size());
            if (node > 0 && family[node] == family[node - 1]) {
                continuing.set(
                        node,
                        HostList.compress(names.subList(node - 1, node + 1)).indexOf(',') < 0);
            }
        }
    }

    String write(NodeMask mask) {
        int first = mask.next(0);
        StringBuilder text = new StringBuilder();
        long[] members = mask.words();
        while (first >= 0) {
            int next = mask.next(first + 1);
            text.append(text.isEmpty() ? "" : ",");
            if (next < 0 || family[next] != family[first]) {
                text.append(names.get(first));
                first = next;
            } else {
                first = appendFamily(text, mask, members, first);
            }
        }
        return text.toString();
    }

    /** Writes one pair of brackets, and returns the next node. */
    private int appendFamily(StringBuilder text, NodeMask mask, long[] members, int first) {
        text.append(names.get(first), 0, numberAt[first]);
        int low = first;
        while (low >= 0 && family[low] == family[first]) {
            int high = endOfRange(members, low) - 1;
            text.append(low == first ? '[' : ',').append(numbers[low]);
            if (high > low) {
                text.append('-').append(numbers[high]);
            }
            low = mask.next(high + 1);
        }
        text.append(']');
        return low;
    }

    /** The first node after {@code low} that is missing or does not continue the range. */
    private int endOfRange(long[] members, int low) {
        long above = -2L << low;
        for (int word = low >>> 6; word < members.length; word++) {
            long breaks = ~(members[word] & continuing.words()[word]) & above;
            if (breaks != 0) {
                return word << 6 | Long.numberOfTrailingZeros(breaks);
            }
            above = -1L;
        }
        return names.size();
    }
}
