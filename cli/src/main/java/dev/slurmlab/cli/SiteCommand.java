package dev.slurmlab.cli;

import dev.slurmlab.analysis.variant.Setups;
import dev.slurmlab.analysis.variant.Variant;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.inspect.run.RunInputs;
import picocli.CommandLine.Mixin;

/** What the commands share that simulate or examine a configuration. */
abstract class SiteCommand extends Subcommand {
    @Mixin
    ConfigOptions.Required config = new ConfigOptions.Required();

    @Mixin
    PluginOptions plugins = new PluginOptions();

    /** The site and the workload with every change of --set. */
    final RunInputs inputs(WindowOptions window, long seed) {
        Setups setups =
                new Setups(config.sources(window.applyTo(config.beforeChanges(plugins, warnings()))), warnings());
        Variant changes = config.changes();
        Site site = setups.site(changes);
        return new RunInputs(site, setups.workload(changes, site, seed), seed, plugins.load(site, warnings()));
    }
}
