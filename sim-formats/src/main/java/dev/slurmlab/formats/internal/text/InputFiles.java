package dev.slurmlab.formats.internal.text;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the user's files for one command, and remembers them, so that its output neither replaces nor exposes one. */
public final class InputFiles {
    private final Set<Path> opened = ConcurrentHashMap.newKeySet();

    /** A file whose content the command uses. */
    public TextFile open(Path path) {
        opened.add(path);
        return probe(path);
    }

    /** A file that is only looked at, to see what it is. */
    public TextFile probe(Path path) {
        return TextFile.of(path);
    }

    public Set<Path> opened() {
        return Set.copyOf(opened);
    }
}
