package dev.slurmlab.analysis.internal.syntax;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import java.util.ArrayList;
import java.util.List;

/** The syntax of descriptions, experiments and rules: slurm.conf's {@code Key=value} words, with quotes and brackets. */
public final class Words {
    private Words() {}

    /** The settings of each line that has any. {@code #} starts a comment, and a final backslash continues a line. */
    public static List<List<Setting>> lines(String source, String text) {
        List<List<Setting>> lines = new ArrayList<>();
        List<Setting> line = new ArrayList<>();
        int number = 0;
        for (String written : text.lines().toList()) {
            Location location = new Location(source, ++number);
            int comment = indexOutside(written, "#", 0);
            String content = (comment < 0 ? written : written.substring(0, comment)).strip();
            boolean continued = content.endsWith("\\");
            for (String word : split(content.substring(0, content.length() - (continued ? 1 : 0)), " \t")) {
                line.add(unquoted(assignment(word, location)));
            }
            if (!continued && !line.isEmpty()) {
                lines.add(line);
                line = new ArrayList<>();
            }
        }
        if (!line.isEmpty()) {
            lines.add(line);
        }
        return lines;
    }

    /** Cuts a word at its first {@code =} outside brackets. The value keeps its quotes. */
    public static Setting assignment(String word, Location location) {
        int equals = indexOutside(word, "=", 0);
        if (equals <= 0 || word.chars().filter(c -> c == '"').count() % 2 != 0) {
            throw new InputException(
                    location,
                    "'" + word + "' is not of the form Key=value",
                    "leave no space around '=', and close every bracket and quote");
        }
        return new Setting(word.substring(0, equals), word.substring(equals + 1), location);
    }

    public static List<String> written(List<Setting> settings) {
        return settings.stream().map(one -> one.key() + "=" + one.value()).toList();
    }

    public static Setting unquoted(Setting setting) {
        return new Setting(setting.key(), setting.value().replace("\"", ""), setting.location());
    }

    /** Splits at any of the separators that is outside brackets and double quotes, and drops empty parts. */
    public static List<String> split(String text, String separators) {
        List<String> parts = new ArrayList<>();
        int from = 0;
        while (from < text.length()) {
            int found = indexOutside(text, separators, from);
            int end = found < 0 ? text.length() : found;
            String part = text.substring(from, end).strip();
            if (!part.isEmpty()) {
                parts.add(part);
            }
            from = end + 1;
        }
        return parts;
    }

    /** Refuses a key that is not listed, so that a misspelt one cannot pass for a default. */
    public static void requireKnown(List<Setting> settings, List<String> keys) {
        for (Setting setting : settings) {
            if (keys.stream().noneMatch(setting.key()::equalsIgnoreCase)) {
                throw new InputException(
                        setting.location(),
                        "unknown key '" + setting.key() + "'",
                        "use one of: " + String.join(", ", keys));
            }
        }
    }

    private static int indexOutside(String text, String wanted, int from) {
        int depth = 0;
        boolean quoted = false;
        for (int i = from; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"') {
                quoted = !quoted;
            } else if (!quoted && (c == '[' || c == ']')) {
                depth += c == '[' ? 1 : -1;
            } else if (!quoted && depth == 0 && wanted.indexOf(c) >= 0) {
                return i;
            }
        }
        return -1;
    }
}
