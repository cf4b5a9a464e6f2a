package dev.slurmlab.cli;

import dev.slurmlab.formats.text.Spelling;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line, and what may have been meant. */
final class UsageMistakes {
    private UsageMistakes() {}

    static void explain(ParameterException failure, PrintWriter err) {
        CommandLine command = failure.getCommandLine();
        List<String> unmatched = failure instanceof UnmatchedArgumentException words ? words.getUnmatched() : List.of();
        String word = unmatched.isEmpty() ? "" : unmatched.get(0);
        if (word.startsWith("--")) {
            String option = word.split("=", 2)[0];
            unknown("option", option, command.getCommandSpec().optionsMap().keySet(), err);
        } else if (!word.isEmpty() && !word.startsWith("-") && command.getParent() == null) {
            unknown("command", word, command.getSubcommands().keySet(), err);
        } else {
            err.println(failure.getMessage());
        }
        err.println("  see: " + command.getCommandSpec().qualifiedName() + " --help");
    }

    private static void unknown(String kind, String word, Collection<String> known, PrintWriter err) {
        err.println("Unknown " + kind + ": '" + word + "'");
        known.stream()
                .filter(name -> word.length() > 3 && name.startsWith(word))
                .findFirst()
                .or(() -> Spelling.nearest(word, known))
                .ifPresent(match -> err.println("  did you mean " + match + "?"));
    }
}
