package dev.slurmlab.inspect.run;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import java.util.List;

/** Reads the NodeList of a record. */
public final class NodeLists {
    private NodeLists() {}

    /** None if the list cannot be read, as when an export has cut it short. */
    public static List<String> expand(String nodeList) {
        try {
            return HostList.expand(nodeList);
        } catch (InputException e) {
            return List.of();
        }
    }
}
