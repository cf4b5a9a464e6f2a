package dev.slurmlab.cli;

import picocli.CommandLine.Mixin;

/** What the commands share that simulate or examine a configuration. */
abstract class SiteCommand extends Subcommand {
    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Mixin
    PluginOptions plugins = new PluginOptions();
}
