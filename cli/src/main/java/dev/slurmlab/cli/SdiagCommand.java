package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sdiag;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "sdiag", description = "Slurm's sdiag, at any moment of a run.", sortOptions = false)
final class SdiagCommand extends MomentCommand {
    @Option(
            names = {"-a", "--all"},
            description = "Report everything, as is always done.")
    boolean all;

    @Override
    void execute() {
        show(Moment.Topic.STATISTICS, Sdiag::print);
    }
}
