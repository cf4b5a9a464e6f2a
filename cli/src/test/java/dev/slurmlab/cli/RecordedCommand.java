package dev.slurmlab.cli;

import dev.slurmlab.formats.text.ShellWords;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A command that real Slurm answered, from a file whose first two lines give the time and the command line. */
record RecordedCommand(String name, List<String> words, String output) {
    static final Path FOLDER = Checkout.ROOT.resolve("cli/src/test/resources/client-output");

    static RecordedCommand read(Path file) {
        try {
            String[] parts = Files.readString(file).split("\n", 3);
            String name = FOLDER.relativize(file).toString().replace(".txt", "");
            return new RecordedCommand(name, ShellWords.split(parts[1], "$ ".length()), parts[2]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a name such as {@code 22.05/sacct-brief}. */
    static RecordedCommand named(String name) {
        return read(FOLDER.resolve(name + ".txt"));
    }

    static List<RecordedCommand> all(String recording, String command) {
        try (Stream<Path> files = Files.list(FOLDER.resolve(recording))) {
            return files.sorted()
                    .map(RecordedCommand::read)
                    .filter(each -> each.words().get(0).equals(command))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks the same of a stored run. */
    Cli askOf(Path run) {
        return Cli.run(Stream.concat(words.stream(), Stream.of("--run", run)).toArray());
    }

    @Override
    public String toString() {
        return name;
    }
}
