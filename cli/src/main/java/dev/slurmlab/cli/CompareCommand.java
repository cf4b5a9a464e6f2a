package dev.slurmlab.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "compare", description = "Set two or more runs side by side, job by job.")
final class CompareCommand extends Subcommand {
    @Parameters(
            paramLabel = "DIR",
            arity = "2..*",
            description = "Runs or imported histories; the first is the baseline.")
    List<Path> folders = new ArrayList<>();

    @Mixin
    ReportOptions options = new ReportOptions();

    @Override
    void execute() throws IOException {
        options.produce(folders, options.file, this, report -> report.printComparison(out()));
    }
}
