package dev.slurmlab.cli;

import dev.slurmlab.inspect.client.ListOptions;
import java.util.Objects;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that squeue, sinfo and sprio share. */
final class ListingOptions {
    @Option(
            names = {"-o", "--format"},
            paramLabel = "FORMAT",
            description = "Columns by letter, such as '%%.10i %%u'.")
    String format = "";

    @Option(
            names = {"-S", "--sort"},
            paramLabel = "KEYS",
            parameterConsumer = NextWord.class,
            description = "Sort by these letters; - before one reverses it.")
    String sort = "";

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "LIST",
            description = "Only these partitions.")
    String partitions = "";

    @Option(
            names = {"-h", "--noheader"},
            description = "Leave out the header.")
    boolean noHeader;

    @Option(
            names = {"-l", "--long"},
            description = "Show more columns.")
    boolean longFormat;

    /** {@code variable} names the environment variable that gives the format when no option does. */
    void applyTo(ListOptions options, String variable) {
        boolean chosen = !format.isEmpty() || !options.namedFormat.isEmpty() || longFormat;
        options.format = chosen ? format : Objects.requireNonNullElse(System.getenv(variable), "");
        options.sort = sort;
        options.partitions = partitions;
        options.header = !noHeader;
        options.longFormat = longFormat;
    }

    /** Takes the next word even if it looks like an option, as the key in {@code -S -p} does. */
    static final class NextWord implements IParameterConsumer {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's own type
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            if (words.isEmpty()) {
                throw new ParameterException(command.commandLine(), "Missing required parameter for option '--sort'");
            }
            option.setValue(words.pop());
        }
    }
}
