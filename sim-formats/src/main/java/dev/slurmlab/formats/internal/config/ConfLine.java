package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.formats.settings.Catalogue;
import dev.slurmlab.formats.text.Excerpts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One logical line in the grammar of slurm.conf: a first setting, and any number after it. */
record ConfLine(Setting head, List<Setting> rest) {
    boolean is(String key) {
        return head.key().equalsIgnoreCase(key);
    }

    Location location() {
        return head.location();
    }

    Settings attributes() {
        return Settings.of(rest);
    }

    List<Setting> all() {
        List<Setting> all = new ArrayList<>(List.of(head));
        all.addAll(rest);
        return all;
    }

    /** Reads {@code Key=value} words, from text that has no comment. */
    static ConfLine parse(String text, Location where) {
        List<Setting> settings = new Scanner(text, where).settings();
        return new ConfLine(settings.get(0), settings.subList(1, settings.size()));
    }

    /** Writes a setting so that {@link #parse} reads it back. */
    static String word(String key, String value) {
        String escaped = value.replace("\\", "\\\\").replace("#", "\\#").replace("\"", "\\\"");
        boolean plain = !value.isEmpty() && value.chars().noneMatch(Character::isWhitespace);
        return key + "=" + (plain ? escaped : '"' + escaped + '"');
    }

    static String words(List<Setting> settings) {
        return settings.stream()
                .map(setting -> word(setting.key(), setting.value()))
                .collect(Collectors.joining(" "));
    }

    /** Refuses characters that no line of a written configuration could hold. */
    static void requireText(String text, Location where) {
        if (text.chars().anyMatch(c -> (c < ' ' && c != '\t') || c == '\u00A0')) {
            throw new InputException(where, "the line holds control characters", "check that this is a text file");
        }
    }

    private static final class Scanner {
        private static final Pattern KEY = Pattern.compile("([A-Za-z][\\w.]*+)\\s*+=");

        private final String text;
        private final Location where;
        private final Matcher key;
        private int at;

        Scanner(String text, Location where) {
            requireText(text, where);
            this.text = text;
            this.where = where;
            key = KEY.matcher(text);
        }

        List<Setting> settings() {
            List<Setting> settings = new ArrayList<>();
            skipBlanks();
            do {
                if (!atKey()) {
                    throw new InputException(
                            where,
                            "expected Key=value, but found '"
                                    + Excerpts.brief(text.substring(at).strip()) + "'",
                            "write Key=value; a list has no blanks, and a value with blanks needs double quotes");
                }
                String name = key.group(1);
                at = key.end();
                boolean gap = skipBlanks();
                settings.add(new Setting(name, gap && atAttribute() ? "" : value(), where));
                ConfigLimits.check(settings.size(), ConfigLimits.ATTRIBUTES_PER_LINE, "settings on a line", where);
                skipBlanks();
            } while (at < text.length());
            return settings;
        }

        private boolean atKey() {
            return key.region(at, text.length()).lookingAt();
        }

        /** In {@code Nodes= Default=YES}, the second word is not the value of the first. */
        private boolean atAttribute() {
            return atKey()
                    && (Catalogue.find(Catalogue.PARTITION, key.group(1)).isPresent()
                            || Catalogue.find(Catalogue.NODE, key.group(1)).isPresent());
        }

        private String value() {
            if (at < text.length() && text.charAt(at) == '"') {
                int opening = at++;
                String quoted = until(c -> c == '"');
                if (at == text.length()) {
                    throw new InputException(
                            where, "a quote is never closed", "close it; a # inside quotes must be written \\#");
                }
                at++;
                if (at == text.length() || Character.isWhitespace(text.charAt(at))) {
                    return quoted;
                }
                at = opening;
            }
            return until(Character::isWhitespace);
        }

        private String until(IntPredicate end) {
            StringBuilder value = new StringBuilder();
            for (; at < text.length() && !end.test(text.charAt(at)); at++) {
                if (text.charAt(at) == '\\' && at + 1 < text.length()) {
                    at++;
                }
                value.append(text.charAt(at));
            }
            return value.toString();
        }

        private boolean skipBlanks() {
            int from = at;
            while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
            return at > from;
        }
    }
}
