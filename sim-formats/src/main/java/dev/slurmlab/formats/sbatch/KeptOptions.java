package dev.slurmlab.formats.sbatch;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterators;
import dev.slurmlab.api.InputException;
import java.util.Iterator;
import java.util.StringJoiner;

/**
 * Cuts a SubmitLine down to the options that bear on scheduling. The rest, such as {@code --export}, {@code --comment},
 * a wrapped command, the script and its arguments, is where tokens and passwords stand.
 */
public final class KeptOptions {
    /** Stands where options had to be cut unread. No client takes it. */
    private static final String CUT = "--...";

    private static final Splitter WORDS =
            Splitter.on(CharMatcher.inRange('\0', ' ')).omitEmptyStrings();

    private final Iterator<String> words;
    private final OptionIndex options;
    private final StringJoiner kept = new StringJoiner(" ");

    private KeptOptions(Iterator<String> words, OptionIndex options) {
        this.words = words;
        this.options = options;
    }

    /** The client's name and its options; nothing if the line is not one of sbatch, srun or salloc. */
    public static String of(String line) {
        Iterator<String> words = WORDS.split(line).iterator();
        String path = words.hasNext() ? words.next() : "";
        String client = path.substring(path.lastIndexOf('/') + 1);
        return switch (client) {
            case "sbatch" -> new KeptOptions(words, OptionIndex.SBATCH).read(client);
            case "srun", "salloc" -> new KeptOptions(words, OptionIndex.SRUN_SALLOC).read(client);
            default -> "";
        };
    }

    private String read(String client) {
        kept.add(client);
        try {
            while (words.hasNext()) {
                String word = words.next();
                if (word.equals(":")) {
                    kept.add(word);
                } else if (word.startsWith("--wrap")) {
                    kept.add(Iterators.any(words, rest -> rest.startsWith("-")) ? "--wrap " + CUT : "--wrap");
                    break;
                } else if (word.equals("--") || word.length() < 2 || word.charAt(0) != '-') {
                    // Each component of srun's has a command of its own.
                    if (client.equals("sbatch") || !Iterators.contains(words, ":")) {
                        break;
                    }
                    return kept.add(":").toString();
                } else if (word.charAt(1) == '-') {
                    longOption(word);
                } else {
                    shortOptions(word);
                }
            }
        } catch (InputException e) {
            kept.add(CUT);
        }
        return kept.toString();
    }

    private void longOption(String word) {
        int equals = word.indexOf('=');
        SbatchOption option = options.byName(word.substring(2, equals < 0 ? word.length() : equals));
        keep(option, word, equals < 0);
    }

    private void shortOptions(String word) {
        for (int at = 1; at < word.length(); at++) {
            SbatchOption option = options.byLetter(word.charAt(at), word);
            if (option.value() != SbatchOption.Value.NONE) {
                keep(option, "-" + word.substring(at), at + 1 == word.length());
                return;
            }
            keep(option, "-" + option.letter(), true);
        }
    }

    /** {@code bare} says that no value is attached to the word. */
    private void keep(SbatchOption option, String word, boolean bare) {
        boolean needsValue = option.value() == SbatchOption.Value.REQUIRED;
        String typed = bare && needsValue ? word + " " + Sbatch.value(word, words) : word;
        if (option.status() == SbatchOption.Status.NOT_MODELLED) {
            // A replay warns of it by name.
            kept.add("--" + option.name() + (needsValue ? "=..." : ""));
        } else if (option.status() != SbatchOption.Status.NO_EFFECT
                && !option.name().equals("comment")) {
            kept.add(typed);
        }
    }
}
