package dev.slurmlab.cli;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Warnings;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: help, results on standard output, and warnings on standard error. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    // Not -h, which squeue and sinfo use for --noheader.
    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final Warnings warnings = new PrintedWarnings(this::err);

    /** Does the work. Bad input is an {@link InputException}. */
    abstract void execute() throws IOException;

    /** The exit code after {@link #execute} has returned. */
    int exitCode() {
        return 0;
    }

    @Override
    public final Integer call() throws IOException {
        execute();
        return exitCode();
    }

    final PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    final PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    final Warnings warnings() {
        return warnings;
    }

    /** The zone of {@code TZ}, in which times are read and printed. */
    static ZoneId zone() {
        return ZoneId.systemDefault();
    }
}
