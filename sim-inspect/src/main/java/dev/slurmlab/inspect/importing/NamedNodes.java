package dev.slurmlab.inspect.importing;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.util.HashSet;
import java.util.Set;

/** Holds the nodes that an import's records name to the limit on the nodes of a configuration. */
final class NamedNodes {
    private static final int REMEMBERED_LISTS = 1 << 13;

    private final Set<String> names = new HashSet<>();
    private final Set<String> lists = new HashSet<>();

    void add(String nodeList, Location where) {
        if (nodeList.isEmpty() || names.contains(nodeList) || !lists.add(nodeList)) {
            return;
        }
        if (lists.size() == REMEMBERED_LISTS) {
            lists.clear();
        }
        names.addAll(HostList.expandOrEmpty(nodeList));
        if (names.size() > HostList.MAX_NAMES) {
            throw new InputException(
                    where,
                    "NodeList: the jobs name more nodes than the limit of 262,144",
                    "look for a slip in a range");
        }
    }
}
