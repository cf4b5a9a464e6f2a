package dev.slurmlab.formats.internal.config;

import static java.util.Objects.requireNonNull;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Edits words in files of slurm.conf's grammar, and leaves every other byte as it is. Lines are named by their places in
 * the files as they were at the last {@link #contents}.
 */
final class ConfEditor {
    /** A value may run on over a backslash at the end of a line. */
    private static final String VALUE = "(\"[^\"]*+\"|(?:\\\\\\r?\\n|\\\\.|[^\\s\\\\])*+)";

    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#[^\\r\\n]*");
    private static final Pattern CONTINUES = Pattern.compile("\\\\\\s*$");
    private static final int CONTEXT_LINES = 3;

    private final Path root;
    private final Map<Path, Optional<String>> originals = new TreeMap<>();

    /** Each file's lines with their ends, one character for each byte. A continued line is joined when it is edited. */
    private final Map<Path, List<String>> files = new TreeMap<>();

    private final Map<Location, String> insertions = new HashMap<>();

    /** Only files under {@code root} are edited, for {@code patch} touches no others. */
    ConfEditor(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    boolean canEdit(Location line) {
        return line.line() > 0
                && originals.computeIfAbsent(Path.of(line.source()), this::read).isPresent();
    }

    private Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .filter(text -> text.indexOf(0) < 0
                            && file.toAbsolutePath().normalize().startsWith(root));
        } catch (IOException e) {
            throw TextFile.unreadable(Location.of(file.toString()), e);
        }
    }

    /** Changes the value of a key that the line has, under any of the names between bars. An empty result takes the word out. */
    void change(Location line, String key, UnaryOperator<String> change) {
        edit(line, text -> changed(text, key, change));
    }

    /** Gives a key a value, in its place or else at the end of the line. */
    void set(Location line, String names, String value) {
        edit(line, text -> with(text, names, value));
    }

    /** Adds a key with no value, which overrules one that the line would inherit. */
    void blank(Location line, String key) {
        edit(line, text -> appended(text, key + "=\"\""));
    }

    void remove(Location line) {
        edit(line, text -> "");
    }

    void insertAfter(Location line, String words) {
        if (canEdit(line)) {
            insertions.merge(line, bytes(words) + ending(text(line)), String::concat);
        }
    }

    /** Inserts a copy of a line, without its comments and with some values set. */
    void insertCopy(Location line, Map<String, String> values) {
        if (canEdit(line)) {
            String copy = COMMENT.matcher(text(line)).replaceAll("").stripTrailing() + ending(text(line));
            for (Map.Entry<String, String> value : values.entrySet()) {
                copy = with(copy, value.getKey(), value.getValue());
            }
            insertions.merge(line, copy, String::concat);
        }
    }

    /** The files that differ from what is on the disk. Later edits name lines by their places in these. */
    Map<Path, byte[]> contents() {
        insertions.forEach((line, added) ->
                edit(line, text -> text.isEmpty() || text.endsWith("\n") ? text + added : text + ending(text) + added));
        insertions.clear();
        files.replaceAll((file, lines) -> split(String.join("", lines)));
        return new TreeMap<>(
                Maps.transformValues(files, lines -> String.join("", lines).getBytes(StandardCharsets.ISO_8859_1)));
    }

    /** A unified diff for {@code patch -p1} in the root. */
    byte[] diff() {
        StringBuilder diff = new StringBuilder();
        files.forEach((file, lines) -> {
            List<String> before =
                    forDiff(split(requireNonNull(originals.get(file)).orElseThrow()));
            String name = bytes(
                    Joiner.on('/').join(root.relativize(file.toAbsolutePath().normalize())));
            // patch takes a blank for the end of a name, unless a tab follows.
            String end = name.contains(" ") ? "\t" : "";
            UnifiedDiffUtils.generateUnifiedDiff(
                            "a/" + name + end,
                            "b/" + name + end,
                            before,
                            DiffUtils.diff(before, forDiff(lines)),
                            CONTEXT_LINES)
                    .forEach(line -> diff.append(line).append('\n'));
        });
        return diff.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    private static List<String> forDiff(List<String> lines) {
        return lines.stream()
                .map(line -> line.endsWith("\n")
                        ? line.substring(0, line.length() - 1)
                        : line + "\n\\ No newline at end of file")
                .toList();
    }

    private void edit(Location line, UnaryOperator<String> change) {
        if (canEdit(line)) {
            lines(line).set((int) line.line() - 1, change.apply(text(line)));
        }
    }

    private String text(Location line) {
        List<String> lines = lines(line);
        int first = (int) line.line() - 1;
        for (int next = first + 1;
                next < lines.size() && CONTINUES.matcher(code(lines.get(first))).find();
                next++) {
            lines.set(first, lines.get(first) + lines.set(next, ""));
        }
        return lines.get(first);
    }

    private List<String> lines(Location line) {
        return files.computeIfAbsent(
                Path.of(line.source()),
                file -> split(requireNonNull(originals.get(file)).orElseThrow()));
    }

    private static List<String> split(String text) {
        return new ArrayList<>(List.of(text.split("(?<=\n)", 0)));
    }

    private static String with(String text, String names, String value) {
        String word = bytes(ConfLine.word(names.replaceFirst("\\|.*", ""), value));
        if (value.isEmpty() || word(names).matcher(code(text)).find()) {
            return changed(text, names, old -> value.isEmpty() ? "" : word.substring(word.indexOf('=') + 1));
        }
        return appended(text, word);
    }

    private static String appended(String text, String word) {
        int end = code(text).stripTrailing().length();
        return text.substring(0, end) + " " + word + text.substring(end);
    }

    private static String changed(String text, String names, UnaryOperator<String> change) {
        MatchResult last = word(names)
                .matcher(code(text))
                .results()
                .reduce((earlier, later) -> later)
                .orElse(null);
        if (last == null) {
            return text;
        }
        String value = change.apply(last.group(1));
        if (!value.isEmpty()) {
            return text.substring(0, last.start(1)) + value + text.substring(last.end());
        }
        String rest = text.substring(0, last.start()).replaceFirst("[ \\t]+\\z", "") + text.substring(last.end());
        return rest.isBlank() ? "" : rest;
    }

    private static Pattern word(String names) {
        return Pattern.compile("(?i)(?<![\\w.,=:/-])(?:" + names + ")[ \\t]*+=[ \\t]*+" + VALUE);
    }

    /** The text with blanks in place of its comments. */
    private static String code(String text) {
        return COMMENT.matcher(text)
                .replaceAll(comment -> " ".repeat(comment.group().length()));
    }

    private static String ending(String text) {
        return text.endsWith("\r\n") ? "\r\n" : "\n";
    }

    static String bytes(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }
}
