package dev.slurmlab.inspect.client;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.printing.Commas;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.Stack;
import java.util.function.Predicate;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that squeue, sinfo and sprio share. */
public final class ListOptions {
    @Option(
            names = {"-o", "--format"},
            paramLabel = "FORMAT",
            description = "Columns by letter, such as '%%.10i %%u'.")
    private String format = "";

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
    public boolean longFormat;

    /** Lets an environment variable give the format when no option does. {@code named} is the value of {@code -O}. */
    void useFormatOf(String variable, String named) {
        if (format.isEmpty() && named.isEmpty() && !longFormat) {
            format = Objects.requireNonNullElse(System.getenv(variable), "");
        }
    }

    /** The user's {@code -o}, or {@code -O} as {@code named} has it, or else {@code usual}. */
    <T> Format<T> layout(String named, String usual, FieldSet<T> fields) {
        if (!format.isEmpty() && !named.isEmpty()) {
            throw new InputException("-o and -O cannot be combined", "give one of them");
        }
        return named.isEmpty() ? Format.ofLetters(ValueText.or(format, usual), fields) : Format.ofNames(named, fields);
    }

    /** Whether a comma-separated filter lets a value pass, as an empty one always does. */
    static Predicate<String> filter(String list) {
        Set<String> wanted = new HashSet<>(Commas.items(list));
        return value -> wanted.isEmpty() || wanted.contains(value);
    }

    /** A filter of users, by name or uid. */
    static Predicate<JobRecord> owners(String users) {
        Predicate<String> passes = filter(users);
        return job -> passes.test(job.user()) || passes.test(Long.toString(job.uid()));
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
