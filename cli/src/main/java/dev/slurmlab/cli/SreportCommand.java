package dev.slurmlab.cli;

import dev.slurmlab.inspect.sreport.Sreport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sreport",
        description = "Slurm's sreport, over a simulated run or an imported history.",
        sortOptions = false,
        footer = "%nWithout start= and end= a report covers the whole run.")
final class SreportCommand extends Subcommand {
    @Option(names = "--run", required = true, paramLabel = "DIR", description = "The run to report on.")
    Path run = Path.of("");

    @Mixin
    Sreport.Options options = new Sreport.Options();

    @Override
    void execute() {
        Sreport.print(run, options, zone(), out(), warnings());
    }
}
