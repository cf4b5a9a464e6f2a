package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sprio;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sprio", description = "Slurm's sprio, at any moment of a run.", sortOptions = false)
final class SprioCommand extends MomentCommand {
    @Mixin
    Sprio sprio = new Sprio();

    @Override
    void execute() {
        show(
                Moment.Topic.PRIORITIES,
                (moment, screen) -> sprio.withEnvironment().print(moment, screen, warnings()));
    }
}
