package dev.slurmlab.cli;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.workload.Conversion;
import java.io.IOException;
import java.nio.file.Files;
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
        footer = "%nExample: slurmlab convert sacct.psv --out jobs.csv")
final class ConvertCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "A workload or an export, in any form that is read.")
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

    @Option(names = "--force", description = "Replace the file if it exists.")
    boolean force;

    @Override
    void execute() throws IOException {
        if (out != null && second != null) {
            throw new InputException("two files to write are named", "give either OUT or --out");
        }
        Path target = out == null ? second : out;
        if (target == null) {
            read().write(form == null ? Conversion.Form.EVENTS : form, out());
            return;
        }
        checkTarget(target);
        Conversion.Form chosen = form == null ? Conversion.Form.of(target) : form;
        Conversion conversion = read();
        conversion.write(chosen, target);
        err().printf(Locale.ROOT, "Wrote %,d jobs to %s%n", conversion.jobs(), target);
    }

    private Conversion read() {
        return new Conversion(source, reading.options(warnings()));
    }

    private void checkTarget(Path target) throws IOException {
        Location where = Location.of(target.toString());
        Path folder = target.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new InputException(where, "its folder does not exist", "make the folder first");
        }
        if (Files.exists(target) && Files.exists(source) && Files.isSameFile(source, target)) {
            throw new InputException(where, "this is the file being converted", "name another");
        }
        if (Files.exists(target) && !force) {
            throw new InputException(where, "the file exists", "name another, or give --force to replace it");
        }
    }
}
