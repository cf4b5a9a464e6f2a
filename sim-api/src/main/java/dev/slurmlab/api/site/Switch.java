package dev.slurmlab.api.site;

import java.util.List;

/** A switch of topology/tree: a leaf lists nodes, and any other lists switches. */
public record Switch(String name, List<String> nodes, List<String> switches) {
    public Switch {
        nodes = List.copyOf(nodes);
        switches = List.copyOf(switches);
    }
}
