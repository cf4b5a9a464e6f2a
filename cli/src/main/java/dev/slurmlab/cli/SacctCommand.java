package dev.slurmlab.cli;

import dev.slurmlab.api.InputException;
import dev.slurmlab.inspect.sacct.Sacct;
import dev.slurmlab.inspect.sacct.SacctOptions;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sacct",
        description = "Slurm's sacct, over a simulated run or an imported history.",
        abbreviateSynopsis = true,
        sortOptions = false,
        footer = "%nWithout -S, -E or -s every job is listed. \"now\" is the run's last moment.")
final class SacctCommand extends Subcommand {
    @Option(names = "--run", paramLabel = "DIR", description = "The run to query.")
    @Nullable
    Path run;

    @Mixin
    SacctOptions options = new SacctOptions();

    @Override
    void execute() {
        if (options.listFields) {
            Sacct.printFields(Optional.ofNullable(run), out());
        } else if (run == null) {
            throw new InputException(
                    "sacct needs a run", "add --run DIR, a folder made by slurmlab run or slurmlab import");
        } else {
            Sacct.print(run, options, zone(), out(), warnings());
        }
    }
}
