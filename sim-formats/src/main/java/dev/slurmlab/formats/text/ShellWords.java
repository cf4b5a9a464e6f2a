package dev.slurmlab.formats.text;

import dev.slurmlab.api.InputException;
import java.util.ArrayList;
import java.util.List;

/** Splits and quotes words as a POSIX shell does, without expansions. {@code $'...'} holds line breaks. */
public final class ShellWords {
    private static final String PLAIN_MARKS = "-_=+.,:/@%";

    private ShellWords() {}

    /** The words of {@code line} from {@code from} on. A {@code #} that begins a word begins a comment. */
    public static List<String> split(String line, int from) {
        List<String> words = new ArrayList<>(24);
        int at = from;
        while (at < line.length()) {
            if (isBlank(line.charAt(at))) {
                at++;
            } else if (line.charAt(at) == '#') {
                break;
            } else {
                at = word(line, at, words);
                InputLimits.checkPieces(words.size());
            }
        }
        return words;
    }

    /** Appends {@code word} so that {@link #split} and a shell read it back, on one line. */
    public static void quote(String word, StringBuilder out) {
        boolean plain = !word.isEmpty();
        boolean control = false;
        for (int at = 0; at < word.length(); at++) {
            char next = word.charAt(at);
            plain &= (next >= 'a' && next <= 'z')
                    || (next >= '0' && next <= '9')
                    || (next >= 'A' && next <= 'Z')
                    || PLAIN_MARKS.indexOf(next) >= 0;
            control |= next == '\n' || next == '\r';
        }
        if (plain) {
            out.append(word);
        } else if (control) {
            String escaped = word.replace("\\", "\\\\").replace("'", "\\'");
            out.append("$'")
                    .append(escaped.replace("\n", "\\n").replace("\r", "\\r"))
                    .append('\'');
        } else {
            out.append('\'').append(word.replace("'", "'\\''")).append('\'');
        }
    }

    private static int word(String line, int from, List<String> words) {
        int at = from;
        for (int end = line.length(); at < end; at++) {
            char next = line.charAt(at);
            if ((next <= '\'' || next == '\\' || next > '~') && !isLiteral(next)) {
                break;
            }
        }
        if (at == line.length() || isBlank(line.charAt(at))) {
            words.add(line.substring(from, at));
            return at;
        }
        StringBuilder word = new StringBuilder().append(line, from, at);
        while (at < line.length() && !isBlank(line.charAt(at))) {
            char next = line.charAt(at++);
            if (next == '$' && line.startsWith("'", at)) {
                at = quoted(line, at + 1, '\'', "\\'nrt", word);
            } else if (next == '\'' || next == '"') {
                at = quoted(line, at, next, next == '"' ? "\\\"$`" : "", word);
            } else {
                word.append(next == '\\' && at < line.length() ? line.charAt(at++) : next);
            }
        }
        words.add(word.toString());
        return at;
    }

    // Text that is pasted from a web page has no-break spaces.
    private static boolean isBlank(char next) {
        return next <= ' ' || next == '\u00A0';
    }

    private static boolean isLiteral(char next) {
        return !isBlank(next) && next != '\'' && next != '"' && next != '\\' && next != '$';
    }

    private static int quoted(String line, int from, char closing, String escapes, StringBuilder word) {
        int at = from;
        while (at < line.length()) {
            char next = line.charAt(at++);
            if (next == closing) {
                return at;
            }
            if (next == '\\' && at < line.length() && escapes.indexOf(line.charAt(at)) >= 0) {
                char escaped = line.charAt(at++);
                int control = "nrt".indexOf(escaped);
                next = control < 0 ? escaped : "\n\r\t".charAt(control);
            }
            word.append(next);
        }
        throw new InputException("a quotation mark " + closing + " is never closed", "close it on the same line");
    }
}
