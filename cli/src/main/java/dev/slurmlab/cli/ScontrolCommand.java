package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.Scontrol;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "scontrol", description = "Slurm's scontrol show, at any moment of a run.", sortOptions = false)
final class ScontrolCommand extends MomentCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "WORD",
            description = "show job|node|partition|reservation|licenses [NAME]")
    List<String> words = new ArrayList<>();

    @Option(
            names = {"-o", "--oneliner"},
            description = "Print each record on one line.")
    boolean oneLine;

    @Option(
            names = {"-d", "--details"},
            description = "Show what a job holds on each node.")
    boolean details;

    @Option(
            names = {"-a", "--all"},
            description = "Include hidden partitions, as is always done.")
    boolean all;

    @Override
    void execute() {
        Scontrol scontrol = new Scontrol(words, oneLine, details);
        show(scontrol.topic(), scontrol::print);
    }
}
