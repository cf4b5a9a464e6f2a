package org.example.slurmlab;

import dev.slurmlab.api.plugin.NodeScore;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginContext;

/** {@code NodeScorePlugin=same_end}: nodes then tend to come free whole, for the jobs that need them so. */
public final class SameEndPlugin implements Plugin.Score {
    @Override
    public String name() {
        return "node_score/same_end";
    }

    @Override
    public String description() {
        return "Prefers the node whose jobs end nearest to this one's end";
    }

    @Override
    public NodeScore create(PluginContext context) {
        return (entry, node) -> (double) -Math.abs(node.start() + entry.plannedTime() - node.lastEnd());
    }
}
