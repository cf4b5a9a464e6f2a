package dev.slurmlab.engine;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PluginContext;
import dev.slurmlab.api.site.Site;
import java.util.List;

/** What every plugin may know. */
class BaseContext implements PluginContext {
    final Controller controller;

    BaseContext(Controller controller) {
        this.controller = controller;
    }

    @Override
    public final Site site() {
        return controller.partitions.site();
    }

    @Override
    public final long now() {
        return controller.clock.now();
    }

    @Override
    public final boolean exhaustive() {
        return controller.exhaustive();
    }

    @Override
    public final Warnings warnings() {
        return controller.warnings;
    }

    @Override
    public final List<Job> running() {
        return controller.nodes.runningView();
    }
}
