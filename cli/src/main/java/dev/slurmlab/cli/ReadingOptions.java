package dev.slurmlab.cli;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.ReadOptions;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads the user's files. */
final class ReadingOptions {
    @Option(
            names = "--fields",
            paramLabel = "LIST",
            split = ",",
            description = "The columns of a sacct export that has no header.")
    List<String> fields = new ArrayList<>();

    @Option(names = "--strict", description = "Refuse rows that would be dropped or guessed at.")
    boolean strict;

    @Option(
            names = "--skip-bad-rows",
            description = "Go on without the jobs whose rows cannot be read, and count them.")
    boolean skipBadRows;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The encoding of files that are not plain ASCII, such as UTF-16LE. Default: detected.")
    @Nullable
    String encoding;

    private @Nullable InputFiles files;

    boolean anyGiven() {
        return strict || skipBadRows || encoding != null || !fields.isEmpty();
    }

    InputFiles files() {
        if (files == null) {
            files = new InputFiles(Optional.ofNullable(encoding).map(ReadingOptions::charset));
        }
        return files;
    }

    String text(Path file) {
        return files().open(file).text();
    }

    ReadOptions options(Warnings warnings) {
        return new ReadOptions(Subcommand.zone(), fields, strict, skipBadRows, files(), warnings);
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    Location.of("--encoding"),
                    "unknown encoding " + Excerpts.quote(name),
                    "name one such as UTF-8, UTF-16LE, windows-1252 or Shift_JIS");
        }
    }
}
