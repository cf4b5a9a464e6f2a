package dev.slurmlab.testkit;

import dev.slurmlab.api.plugin.Plugin;
import java.util.Set;

/** Takes a plugin's place, so that a contract can watch what the engine and the plugin say. */
abstract class StandIn implements Plugin {
    private final Plugin plugin;

    StandIn(Plugin plugin) {
        this.plugin = plugin;
    }

    @Override
    public final String name() {
        return plugin.name() + "-watched";
    }

    @Override
    public final Set<String> options() {
        return plugin.options();
    }
}
