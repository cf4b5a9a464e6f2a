package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sshare;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sshare", description = "Slurm's sshare, at any moment of a run.", sortOptions = false)
final class SshareCommand extends MomentCommand {
    @Mixin
    Sshare sshare = new Sshare();

    @Override
    void execute() {
        show(Moment.Topic.SHARES, (moment, screen) -> sshare.print(moment, screen, warnings()));
    }
}
