package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sprio;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sprio", description = "Slurm's sprio, at any moment of a run.", sortOptions = false)
final class SprioCommand extends MomentCommand {
    @Mixin
    ListingOptions listing = new ListingOptions();

    @Option(
            names = {"-j", "--jobs", "--job"},
            paramLabel = "LIST",
            description = "Only these jobs.")
    String jobs = "";

    @Option(
            names = {"-u", "--user", "--users"},
            paramLabel = "LIST",
            description = "Only these users.")
    String users = "";

    @Option(
            names = {"-n", "--norm"},
            description = "Show the factors before they are weighted.")
    boolean normalized;

    @Option(
            names = {"-w", "--weights"},
            description = "Show the weights.")
    boolean weights;

    @Override
    void execute() {
        Sprio sprio = new Sprio();
        listing.applyTo(sprio.list, "SPRIO_FORMAT");
        sprio.jobs = jobs;
        sprio.users = users;
        sprio.normalized = normalized;
        sprio.weights = weights;
        show(Moment.Topic.PRIORITIES, (moment, screen) -> sprio.print(moment, screen, warnings()));
    }
}
