package dev.slurmlab.formats.internal.config;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.internal.accounts.FileHead;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputFiles;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a file in the grammar of slurm.conf into lines, without comments and with its includes in place. */
final class ConfReader {
    private static final Pattern INCLUDE = Pattern.compile("(?is)include\\s++([^=].*)");

    private final List<ConfLine> lines = new ArrayList<>();
    private final Deque<Path> including = new ArrayDeque<>();
    private final Warnings warnings;
    private final InputFiles inputs;
    private String clusterName = "";
    private long chars;
    private long settings;
    private int files;

    private ConfReader(InputFiles inputs, Warnings warnings) {
        this.inputs = inputs;
        this.warnings = warnings;
    }

    static List<ConfLine> read(Path file, ReadOptions options) {
        ConfReader reader = new ConfReader(options.files(), options.warnings());
        reader.readFile(file);
        return reader.lines;
    }

    /** Reads text that is not in a folder, and so can include nothing. */
    static List<ConfLine> read(TextFile text) {
        ConfReader reader = new ConfReader(new InputFiles(), Warnings.IGNORE);
        reader.readText(text);
        return reader.lines;
    }

    private void readFile(Path file) {
        including.push(file);
        readText(inputs.open(file));
        including.pop();
    }

    private void readText(TextFile file) {
        StringBuilder joined = new StringBuilder();
        Location start = file.location();
        try (Lines physical = file.open()) {
            for (String line = physical.next(); line != null; line = physical.next()) {
                start = joined.length() == 0 ? physical.location() : start;
                chars += line.length() + 1;
                ConfigLimits.check(chars, ConfigLimits.TOTAL_CHARS, "characters in a configuration", start);
                String code = withoutComment(FileHead.withPlainBlanks(line)).stripTrailing();
                boolean continues = endsInLoneBackslash(code);
                joined.append(code, 0, code.length() - (continues ? 1 : 0));
                ConfigLimits.check(joined.length(), ConfigLimits.LINE_CHARS, "characters in a line", start);
                if (!continues) {
                    accept(joined.toString(), start);
                    joined.setLength(0);
                }
            }
        }
        accept(joined.toString(), start);
    }

    private void accept(String text, Location where) {
        if (text.isBlank()) {
            return;
        }
        Matcher include = INCLUDE.matcher(text.strip());
        if (include.matches()) {
            include(include.group(1).replace("\"", "").replace("%c", clusterName), where);
            return;
        }
        ConfLine line = ConfLine.parse(text, where);
        if (line.is("ClusterName")) {
            clusterName = Spelling.fold(line.head().value());
        }
        settings += 1 + line.rest().size();
        ConfigLimits.check(settings, ConfigLimits.TOTAL_SETTINGS, "settings in a configuration", where);
        lines.add(line);
    }

    private void include(String name, Location where) {
        if (including.isEmpty()) {
            throw new InputException(where, "Include cannot be used here", "put the included lines in its place");
        }
        Path file = locate(name, where);
        if (including.stream().anyMatch(open -> isSame(open, file))) {
            throw new InputException(where, file + " includes itself", "remove this Include");
        }
        ConfigLimits.check(including.size(), ConfigLimits.INCLUDE_DEPTH, "nested includes", where);
        ConfigLimits.check(++files, ConfigLimits.INCLUDED_FILES, "included files", where);
        readFile(file);
    }

    private Path locate(String name, Location where) {
        Path named;
        try {
            named = Path.of(name);
        } catch (InvalidPathException e) {
            throw new InputException(where, "Include does not name a file: " + e.getReason(), "correct the path");
        }
        List<Path> folders = List.of(
                including.getFirst().resolveSibling(""), including.getLast().resolveSibling(""));
        for (Path folder : folders) {
            if (Files.isRegularFile(folder.resolve(named))) {
                warnOfLocalCopy(named, where);
                return folder.resolve(named);
            }
        }
        Path copy = Optional.of(named)
                .filter(Path::isAbsolute)
                .flatMap(path -> findTail(path, folders))
                .orElseThrow(() -> new InputException(
                        where,
                        "the included file " + Excerpts.brief(name) + " is missing",
                        "copy it " + (named.isAbsolute() ? "" : "to that path from ") + "beside " + including.getFirst()
                                + ", or correct the Include line"));
        warnings.warn(where, named + " does not exist here, so " + copy + " is read in its place");
        return copy;
    }

    /** A copy of /etc/slurm keeps its absolute paths, so ever shorter tails of one are tried in the folders. */
    static Optional<Path> findTail(Path path, List<Path> folders) {
        int parts = path.getNameCount();
        return IntStream.range(Math.max(0, parts - 32), parts)
                .boxed()
                .flatMap(skipped -> folders.stream().map(folder -> folder.resolve(path.subpath(skipped, parts))))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    /** On the cluster itself, an edited copy would otherwise be passed over for the live file without a word. */
    private void warnOfLocalCopy(Path named, Location where) {
        if (named.isAbsolute()) {
            Path copy = including.getFirst().resolveSibling(named.getFileName());
            if (Files.isRegularFile(copy) && !isSame(copy, named)) {
                warnings.warn(
                        where,
                        "Include reads " + named + ", not the copy " + copy + "; make the path relative to use that");
            }
        }
    }

    static boolean isSame(Path one, Path other) {
        return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }

    private static String withoutComment(String line) {
        for (int i = 0; i < line.length(); i++) {
            if (line.charAt(i) == '\\') {
                i++;
            } else if (line.charAt(i) == '#') {
                return line.substring(0, i);
            }
        }
        return line;
    }

    private static boolean endsInLoneBackslash(String code) {
        int end = code.length();
        while (end > 0 && code.charAt(end - 1) == '\\') {
            end--;
        }
        return (code.length() - end) % 2 == 1;
    }
}
