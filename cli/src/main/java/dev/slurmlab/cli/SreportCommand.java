package dev.slurmlab.cli;

import dev.slurmlab.inspect.printing.TableStyle;
import dev.slurmlab.inspect.sreport.Sreport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sreport",
        description = "Slurm's sreport, over a simulated run or an imported history.",
        sortOptions = false,
        footer = "%nWithout start= and end= a report covers the whole run.")
final class SreportCommand extends Subcommand {
    @Option(names = "--run", required = true, paramLabel = "DIR", description = "The run to report on.")
    Path run = Path.of("");

    @Parameters(
            arity = "1..*",
            paramLabel = "WORD",
            description = "cluster Utilization, cluster AccountUtilizationByUser, cluster UserUtilizationByAccount or"
                    + " user Top; then any of start=, end=, accounts=, users=, topcount=, format=, tree and group.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "-t",
            paramLabel = "UNIT",
            description = "seconds, minutes (default), hours, percent, secper, minper or hourper.")
    String unit = "minutes";

    @Option(
            names = {"-T", "--tres"},
            paramLabel = "LIST",
            description = "Report these resources, such as cpu,gres/gpu.")
    String resources = "";

    @Mixin
    ParsableOptions parsable = new ParsableOptions();

    @Override
    void execute() {
        TableStyle.Style style = parsable.style();
        Sreport.print(run, new Sreport.Options(words, unit, resources, style, zone()), out(), warnings());
    }
}
