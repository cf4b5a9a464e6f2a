package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import java.util.List;

/** What every plugin may know. */
public class BaseContext implements PluginContext {
    final NodeTable nodeTable;
    final Effort effort;
    private final Partitions partitions;
    private final Clock clock;
    private final Warnings warnings;

    public BaseContext(Partitions partitions, NodeTable nodeTable, Clock clock, Effort effort, Warnings warnings) {
        this.partitions = partitions;
        this.nodeTable = nodeTable;
        this.clock = clock;
        this.effort = effort;
        this.warnings = warnings;
    }

    BaseContext(BaseContext base) {
        this(base.partitions, base.nodeTable, base.clock, base.effort, base.warnings);
    }

    @Override
    public final Site site() {
        return partitions.site();
    }

    @Override
    public final long now() {
        return clock.now();
    }

    @Override
    public final boolean exhaustive() {
        return effort.exhaustive;
    }

    @Override
    public final Warnings warnings() {
        return warnings;
    }

    @Override
    public final List<Job> running() {
        return nodeTable.runningView();
    }
}
