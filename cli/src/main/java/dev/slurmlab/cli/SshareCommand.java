package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sshare;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sshare", description = "Slurm's sshare, at any moment of a run.", sortOptions = false)
final class SshareCommand extends MomentCommand {
    @Option(
            names = {"-a", "--all"},
            description = "Show every user.")
    boolean allUsers;

    @Option(
            names = {"-u", "--users", "--user"},
            paramLabel = "LIST",
            description = "Show these users.")
    String users = "";

    @Option(
            names = {"-A", "--accounts", "--account"},
            paramLabel = "LIST",
            description = "Only these accounts.")
    String accounts = "";

    @Option(
            names = {"-U", "--Users"},
            description = "Leave out the rows of accounts.")
    boolean onlyUsers;

    @Option(
            names = {"-l", "--long"},
            description = "Show more columns.")
    boolean longFormat;

    @Option(
            names = {"-m", "--partition"},
            description = "Show each association's partition.")
    boolean partitions;

    @Option(
            names = {"-o", "--format"},
            paramLabel = "LIST",
            description = "These columns, such as User,FairShare%%12.")
    String format = "";

    @Mixin
    ParsableOptions parsable = new ParsableOptions();

    @Override
    void execute() {
        Sshare sshare = new Sshare();
        sshare.allUsers = allUsers;
        sshare.users = users;
        sshare.accounts = accounts;
        sshare.onlyUsers = onlyUsers;
        sshare.longFormat = longFormat;
        sshare.partitions = partitions;
        sshare.format = format;
        sshare.style = parsable.style();
        show(Moment.Topic.SHARES, (moment, screen) -> sshare.print(moment, screen, warnings()));
    }
}
