package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Sinfo;
import dev.slurmlab.inspect.moment.Moment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sinfo", description = "Slurm's sinfo, at any moment of a run.", sortOptions = false)
final class SinfoCommand extends MomentCommand {
    @Mixin
    ListingOptions listing = new ListingOptions();

    @Option(
            names = {"-O", "--Format"},
            paramLabel = "LIST",
            description = "Columns by name, such as NodeList,GresUsed.")
    String namedFormat = "";

    @Option(
            names = {"-t", "--states", "--state"},
            paramLabel = "LIST",
            description = "Only nodes in these states.")
    String states = "";

    @Option(
            names = {"-n", "--nodes"},
            paramLabel = "HOSTS",
            description = "Only these nodes.")
    String nodes = "";

    @Option(
            names = {"-N", "--Node"},
            description = "One line for each node and partition.")
    boolean byNode;

    @Option(
            names = {"-s", "--summarize"},
            description = "One line for each partition.")
    boolean summary;

    @Option(
            names = {"-R", "--list-reasons"},
            description = "Show why nodes are down or drained.")
    boolean reasons;

    @Option(
            names = {"-T", "--reservation"},
            description = "Show reservations.")
    boolean reservations;

    @Option(
            names = {"-e", "--exact"},
            description = "Do not merge nodes of different sizes.")
    boolean exact;

    @Option(
            names = {"-d", "--dead"},
            description = "Only nodes that do not respond; there are none.")
    boolean dead;

    @Option(
            names = {"-a", "--all", "-r", "--responding"},
            description = "Include every partition and responding node, as is always done.")
    boolean[] all = {};

    @Override
    void execute() {
        Sinfo sinfo = new Sinfo();
        sinfo.list.namedFormat = namedFormat;
        listing.applyTo(sinfo.list, "SINFO_FORMAT");
        sinfo.states = states;
        sinfo.nodes = nodes;
        sinfo.byNode = byNode;
        sinfo.summary = summary;
        sinfo.reasons = reasons;
        sinfo.reservations = reservations;
        sinfo.exact = exact;
        sinfo.dead = dead;
        show(Moment.Topic.NODES, sinfo::print);
    }
}
