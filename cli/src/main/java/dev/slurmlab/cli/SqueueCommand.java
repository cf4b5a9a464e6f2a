package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Squeue;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "squeue", description = "Slurm's squeue, at any moment of a run.", sortOptions = false)
final class SqueueCommand extends MomentCommand {
    @Mixin
    Squeue squeue = new Squeue();

    @Override
    void execute() {
        show(Moment.Topic.JOBS, squeue.withEnvironment()::print);
    }
}
