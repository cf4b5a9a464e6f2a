package dev.slurmlab.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Write one self-contained HTML page on a run or an imported history.",
        footer = "%nWithout --out, --json or --csv, the page is DIR/report.html.")
final class ReportCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "A folder made by run --out or by import.")
    Path folder = Path.of("");

    @Mixin
    ReportOptions options = new ReportOptions();

    @Override
    void execute() throws IOException {
        Path beside = Files.isDirectory(folder) ? folder.resolve("report.html") : folder.resolveSibling("report.html");
        Path page = options.file != null || options.printsData() ? options.file : beside;
        options.produce(List.of(folder), page, this, report -> {
            report.printScope(err());
            err().flush();
            out().println(page);
        });
    }
}
