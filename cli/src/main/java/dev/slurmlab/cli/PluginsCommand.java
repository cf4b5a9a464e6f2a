package dev.slurmlab.cli;

import dev.slurmlab.inspect.check.PluginList;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "plugins", description = "List the plugins that slurm.conf may name.")
final class PluginsCommand extends Subcommand {
    @Mixin
    PluginOptions plugins = new PluginOptions();

    @Option(names = "--options", description = "Also list the settings that each plugin reads.")
    boolean options;

    @Option(names = "--json", description = "Print the list as JSON.")
    boolean json;

    @Override
    void execute() {
        PluginList list = new PluginList(plugins.load(warnings()));
        if (json) {
            list.toJson().print(out());
        } else {
            list.print(out(), options);
        }
    }
}
