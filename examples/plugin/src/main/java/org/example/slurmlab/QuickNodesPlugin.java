package org.example.slurmlab;

import dev.slurmlab.api.plugin.NodeFilter;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;

/** {@code NodeFilterPlugins=quick}: nodes with the feature {@code quick} take no job that asks for over an hour. */
public final class QuickNodesPlugin implements Plugin.Filter {
    @Override
    public String name() {
        return "node_filter/quick";
    }

    @Override
    public String description() {
        return "Keeps the nodes with the feature quick for short jobs";
    }

    @Override
    public NodeFilter create(PluginContext context) {
        return (entry, node) ->
                entry.timeLimit() > 3600 && node.node().features().contains("quick")
                        ? "quick nodes take jobs of up to an hour"
                        : null;
    }
}
