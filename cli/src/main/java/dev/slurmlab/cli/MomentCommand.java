package dev.slurmlab.cli;

import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.inspect.client.Screen;
import dev.slurmlab.inspect.moment.Moment;
import dev.slurmlab.inspect.moment.Moments;
import dev.slurmlab.inspect.printing.TimeFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What Slurm's client commands share: a stored run, and a moment of it. */
abstract class MomentCommand extends Subcommand {
    @Option(names = "--run", required = true, paramLabel = "DIR", description = "The run to ask.", order = -3)
    Path run = Path.of("");

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "The moment, such as 2025-03-03T08:05 or now-2hours. The default, now, is the run's last.",
            order = -2)
    String at = "now";

    @Mixin
    PluginOptions plugins = new PluginOptions();

    /** Prints something of the moment. */
    final void show(Moment.Topic topic, BiConsumer<Moment, Screen> printer) {
        // Finding plugins takes time, and the engine finds those of the class path by itself.
        List<Plugin> found = plugins.folders().isEmpty() ? List.of() : plugins.load(warnings());
        new Moments(run, at, zone(), found, warnings()).read(topic, moment -> {
            TimeFormat times = TimeFormat.ofEnvironment(zone(), moment.now());
            printer.accept(moment, new Screen(out(), zone(), times));
        });
    }
}
