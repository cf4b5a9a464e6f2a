package dev.slurmlab.cli;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.internal.text.InputFiles;
import dev.slurmlab.formats.internal.text.ReadOptions;
import java.util.ArrayList;
import java.util.List;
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

    private final InputFiles files = new InputFiles();

    boolean anyGiven() {
        return strict || !fields.isEmpty();
    }

    InputFiles files() {
        return files;
    }

    ReadOptions options(Warnings warnings) {
        return new ReadOptions(Subcommand.zone(), fields, strict, files(), warnings);
    }
}
