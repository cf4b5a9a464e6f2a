package dev.slurmlab.formats.text;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the user's files for one command, and remembers them, so that its output neither replaces nor exposes one. */
public final class InputFiles {
    private final Set<Path> opened = ConcurrentHashMap.newKeySet();
    private final Map<Path, TextFile> known = new ConcurrentHashMap<>();
    private final Map<String, Long> leftOut = new ConcurrentHashMap<>();
    private final Optional<Charset> encoding;

    /** Files whose encodings are to be detected. */
    public InputFiles() {
        this(Optional.empty());
    }

    /** {@code encoding} is that of every file that is not plain ASCII. */
    public InputFiles(Optional<Charset> encoding) {
        this.encoding = encoding;
    }

    /** A file whose content the command uses. */
    public TextFile open(Path path) {
        opened.add(path);
        return probe(path);
    }

    /** A file that is only looked at, to see what it is. */
    public TextFile probe(Path path) {
        return known.computeIfAbsent(path, absent -> TextFile.of(path, encoding));
    }

    /** The same files as they would be with other contents in some. */
    public InputFiles with(Map<Path, byte[]> contents) {
        InputFiles other = new InputFiles(encoding);
        other.known.putAll(known);
        contents.forEach((path, bytes) -> other.known.put(path, TextFile.ofBytes(path.toString(), bytes, encoding)));
        return other;
    }

    public Set<Path> opened() {
        return Set.copyOf(opened);
    }

    /** The rows that could not be read, in all the files so far. Each counts once, however often its file is read. */
    public long rowsLeftOut() {
        return leftOut.values().stream().mapToLong(Long::longValue).sum();
    }

    /** One pass has come to {@code rows} rows of a kind that is peculiar to its file. */
    public void leftOut(String kind, long rows) {
        leftOut.merge(kind, rows, Math::max);
    }
}
