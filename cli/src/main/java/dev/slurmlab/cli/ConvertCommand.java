package dev.slurmlab.cli;

import dev.slurmlab.formats.workload.Conversion;
import dev.slurmlab.store.output.Output;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "convert",
        description = "Write a workload or a sacct export as events, CSV or SWF, saying what the target cannot hold.",
        footer = "%nExample: slurmlab convert sacct.psv --out jobs.events")
final class ConvertCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            converter = Bundled.class,
            description = "A workload or an export, in any form that is read.")
    Path source = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "OUT", description = "The same as --out.")
    @Nullable
    Path second;

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description = "The file to write, gzipped if it ends in .gz. Default: standard output.")
    @Nullable
    Path out;

    @Option(
            names = "--to",
            paramLabel = "FORM",
            description = "events, csv or swf. Default: as the file's name says, or events.")
    Conversion.@Nullable Form form;

    @Mixin
    ReadingOptions reading = new ReadingOptions();

    @Option(names = "--lossy", description = "Convert even if what is lost would change the schedule.")
    boolean lossy;

    @Option(names = "--force", description = "Replace the file if it exists.")
    boolean force;

    @Override
    void execute() throws IOException {
        require(out == null || second == null, "two files to write are named", "give either OUT or --out");
        Path target = out == null ? second : out;
        Conversion.Form chosen =
                form != null ? form : target == null ? Conversion.Form.EVENTS : Conversion.Form.of(target);
        Conversion conversion = new Conversion(source, reading.options(warnings()));
        conversion.check(chosen, lossy);
        if (target == null) {
            conversion.write(chosen, out());
            return;
        }
        new Output(force, reading.files()::opened).write(target, file -> conversion.write(chosen, file));
        err().printf(Locale.ROOT, "Wrote %,d jobs to %s%n", conversion.jobs(), target);
    }
}
