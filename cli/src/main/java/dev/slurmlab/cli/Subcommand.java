package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.output.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: help, results on standard output, and warnings on standard error. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    // Not -h, which squeue and sinfo use for --noheader.
    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Nullable
    Terminal terminal;

    /** Does the work. Bad input is an {@link InputException}. */
    abstract void execute() throws IOException;

    /** The exit code after {@link #execute} has returned. */
    int exitCode() {
        return 0;
    }

    @Override
    public final Integer call() throws IOException {
        try {
            execute();
        } catch (InputException e) {
            throw blamed(e);
        }
        return exitCode();
    }

    /** The items of a list share its place in the file, though {@code --set} may have put one there. */
    private InputException blamed(InputException mistake) {
        OptionSpec set = requireNonNull(spec).findOption("--set");
        boolean given = set != null
                && set.stringValues().stream()
                        .filter(word -> word.matches("\\w+\\.\\w+=.*"))
                        .map(word -> word.substring(word.indexOf('.') + 1, word.indexOf('=')))
                        .anyMatch(item -> mistake.problem().matches("(?is)(?:\\w+\\.)?" + item + "[=:].*"));
        return given ? new InputException(Location.of("--set"), mistake.problem(), mistake.remedy()) : mistake;
    }

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    final Progress warnings() {
        return requireNonNull(terminal);
    }

    /** The zone of {@code TZ}, in which times are read and printed. */
    static ZoneId zone() {
        return ZoneId.systemDefault();
    }

    static void require(boolean holds, String problem, String remedy) {
        if (!holds) {
            throw new InputException(problem, remedy);
        }
    }

    static Path whole(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
