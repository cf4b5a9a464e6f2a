package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Squeue;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "squeue", description = "Slurm's squeue, at any moment of a run.", sortOptions = false)
final class SqueueCommand extends MomentCommand {
    @Mixin
    ListingOptions listing = new ListingOptions();

    @Option(
            names = {"-O", "--Format"},
            paramLabel = "LIST",
            description = "Columns by name, such as JobID:10,Reason.")
    String namedFormat = "";

    @Option(
            names = {"-t", "--states", "--state"},
            paramLabel = "LIST",
            description = "Only these states, or all.")
    String states = "";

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
            names = {"-A", "--account", "--accounts"},
            paramLabel = "LIST",
            description = "Only these accounts.")
    String accounts = "";

    @Option(
            names = {"-q", "--qos"},
            paramLabel = "LIST",
            description = "Only these QOS.")
    String qos = "";

    @Option(
            names = {"-n", "--name"},
            paramLabel = "LIST",
            description = "Only jobs of these names.")
    String names = "";

    @Option(
            names = {"-w", "--nodelist", "--nodes"},
            paramLabel = "HOSTS",
            description = "Only jobs on these nodes.")
    String nodes = "";

    @Option(
            names = {"-R", "--reservation"},
            paramLabel = "LIST",
            description = "Only jobs in these reservations.")
    String reservations = "";

    @Option(
            names = {"-L", "--licenses"},
            paramLabel = "LIST",
            description = "Only jobs that ask for these licences.")
    String licenses = "";

    @Option(
            names = {"-r", "--array"},
            description = "Show each array task on its own line.")
    boolean expandArrays;

    @Option(names = "--start", description = "Show when and where pending jobs are expected to start.")
    boolean start;

    @Option(
            names = {"-a", "--all"},
            description = "Include hidden partitions, as is always done.")
    boolean all;

    @Override
    void execute() {
        Squeue squeue = new Squeue();
        squeue.list.namedFormat = namedFormat;
        listing.applyTo(squeue.list, "SQUEUE_FORMAT");
        squeue.states = states;
        squeue.jobs = jobs;
        squeue.users = users;
        squeue.accounts = accounts;
        squeue.qos = qos;
        squeue.names = names;
        squeue.nodes = nodes;
        squeue.reservations = reservations;
        squeue.licenses = licenses;
        squeue.expandArrays = expandArrays;
        squeue.start = start;
        show(Moment.Topic.JOBS, squeue::print);
    }
}
