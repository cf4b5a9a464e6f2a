package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Splits the lines of scripts and dumps, where either kind of quote protects what it encloses. */
final class ScriptWords {
    private static final int MAX_WORDS = 10_000;

    private ScriptWords() {}

    /** The words between separators, without their quotes, up to a comment. */
    static List<String> split(String line, IntPredicate separator) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        char quote = 0;
        for (int i = 0; i < line.length() && (quote != 0 || line.charAt(i) != '#'); i++) {
            char c = line.charAt(i);
            if (quote == 0 && c == '\\' && i + 1 < line.length()) {
                word.append(line.charAt(++i));
            } else if (quote == 0 && (c == '\'' || c == '"')) {
                quote = c;
            } else if (quote != 0 && c == quote && (quote == '"' || !isApostrophe(line, i))) {
                quote = 0;
            } else if (quote == 0 && separator.test(c)) {
                end(word, words);
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new InputException("a quote is never closed", "close it with " + quote);
        }
        end(word, words);
        return words;
    }

    /** sacctmgr dumps a description such as 'o'brien lab' without escaping it. */
    private static boolean isApostrophe(String line, int at) {
        return at + 1 < line.length() && Character.isLetter(line.charAt(at + 1));
    }

    private static void end(StringBuilder word, List<String> words) {
        if (!word.toString().isBlank()) {
            words.add(word.toString().strip());
            AccountBook.requireRoom(words.size(), MAX_WORDS, "words on a line");
        }
        word.setLength(0);
    }

    /** Text that {@link #split} reads back as part of one word. */
    static String quoted(String text) {
        if (text.matches("[\\w.,:=/@+-]+")) {
            return text;
        }
        return '"' + text.replace("\"", "\"\\\"\"") + '"';
    }
}
