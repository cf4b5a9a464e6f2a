package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sinfo;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sinfo", description = "Slurm's sinfo, at any moment of a run.", sortOptions = false)
final class SinfoCommand extends MomentCommand {
    @Mixin
    Sinfo sinfo = new Sinfo();

    @Override
    void execute() {
        show(Moment.Topic.NODES, sinfo.withEnvironment()::print);
    }
}
