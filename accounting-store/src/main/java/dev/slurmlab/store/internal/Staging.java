package dev.slurmlab.store.internal;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A hidden folder beside a run's folder, in which the run is written and which then takes its place by renaming. What a
 * killed writer leaves behind has no run.db until it is whole, and the next writer clears it away.
 */
public final class Staging implements AutoCloseable {
    private static final String UNFINISHED = "unfinished.db";
    private static final String REPORT = "report.html";

    private final Path given;
    private final Path target;
    private final boolean force;
    private final WriterLock lock;
    private final Path folder;
    private final Thread onInterrupt = new Thread(this::discard);
    private boolean closed;

    private Staging(Path given, Path target, boolean force, WriterLock lock) throws IOException {
        this.given = given;
        this.target = target;
        this.force = force;
        this.lock = lock;
        if (lock.isExclusive()) {
            recover();
        }
        checkTarget();
        folder = newFolder();
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    public static Staging begin(Path dir, boolean force) {
        try {
            Path target =
                    Files.exists(dir) ? dir.toRealPath() : dir.toAbsolutePath().normalize();
            Path parent = target.getParent();
            if (parent == null) {
                throw notARun(dir);
            }
            if (!Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            WriterLock lock = WriterLock.take(beside(target, "lock")).orElseThrow(() -> inUse(dir));
            try {
                return new Staging(dir, target, force, lock);
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw cannotWrite(dir, e);
        }
    }

    /** Where an earlier run is in the instant between its leaving and the new one's arriving. */
    static Path setAside(Path dir) {
        return beside(dir.toAbsolutePath().normalize(), "replaced");
    }

    public Path folder() {
        return folder;
    }

    public Path database() {
        return folder.resolve(UNFINISHED);
    }

    /** The names of what has been put beside the database. */
    public List<String> extraFiles() {
        try {
            return names(folder).stream()
                    .filter(name -> !name.equals(UNFINISHED))
                    .toList();
        } catch (IOException e) {
            throw cannotWrite(given, e);
        }
    }

    /** Makes the run durable and then visible. */
    public synchronized void publish() {
        if (closed) {
            throw cannotWrite(given, new IOException("interrupted"));
        }
        try {
            for (Path file : tree(folder)) {
                sync(file);
            }
            checkTarget();
            if (!Files.exists(target)) {
                moveFolderIn();
            } else if (extraFiles().isEmpty() && List.of(Database.FILE_NAME).containsAll(filesOfRun(target))) {
                move(database(), target.resolve(Database.FILE_NAME));
            } else {
                swapFolders();
            }
            sync(target);
            sync(requireNonNull(target.getParent()));
        } catch (IOException e) {
            throw cannotWrite(given, e);
        }
    }

    /** Removes whatever was not published. */
    @Override
    public void close() {
        discard();
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        } catch (IllegalStateException e) {
            // The program is already ending.
        }
    }

    private synchronized void discard() {
        if (!closed) {
            closed = true;
            try (lock) {
                delete(folder);
            } catch (IOException e) {
                // The next writer clears it away.
            }
        }
    }

    private void checkTarget() throws IOException {
        if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)
                || (Files.isDirectory(target) && names(target).isEmpty())) {
            return;
        }
        if (!Files.isRegularFile(target.resolve(Database.FILE_NAME))) {
            throw notARun(given);
        }
        if (!force) {
            throw new InputException(
                    Location.of(given.toString()),
                    "already holds a run",
                    "name another folder, or add --force to replace it");
        }
    }

    private void moveFolderIn() throws IOException {
        move(database(), folder.resolve(Database.FILE_NAME));
        move(folder, target);
    }

    private void swapFolders() throws IOException {
        move(target, setAside(target));
        try {
            moveFolderIn();
        } finally {
            settleEarlierRun();
        }
    }

    /** Puts an earlier run back if nothing took its place. Otherwise drops it, but keeps what the user put there. */
    private void settleEarlierRun() throws IOException {
        Path earlier = setAside(target);
        if (!Files.exists(target)) {
            move(earlier, target);
            return;
        }
        List<String> own = filesOfRun(earlier);
        for (String name : names(earlier)) {
            if (!own.contains(name) && !Files.exists(target.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                move(earlier.resolve(name), target.resolve(name));
            }
        }
        Path doomed = newFolder();
        move(earlier, doomed.resolve("replaced"));
        delete(doomed);
    }

    private void recover() throws IOException {
        if (Files.isDirectory(setAside(target))) {
            settleEarlierRun();
        }
        Path parent = requireNonNull(target.getParent());
        String prefix = beside(target, "partial-").getFileName().toString();
        for (String name : names(parent)) {
            if (name.startsWith(prefix) && name.substring(prefix.length()).matches("\\d+")) {
                delete(parent.resolve(name));
            }
        }
    }

    // Not a temporary directory, which only its owner could read.
    private Path newFolder() throws IOException {
        for (int number = 1; ; number++) {
            try {
                return Files.createDirectory(beside(target, "partial-" + number));
            } catch (FileAlreadyExistsException e) {
                // Try the next number.
            }
        }
    }

    /** The names in a folder that belong to its run and would be wrong beside another. */
    private static List<String> filesOfRun(Path dir) throws IOException {
        List<String> present = names(dir);
        List<String> own = new ArrayList<>(List.of(Database.FILE_NAME, REPORT));
        if (!own.containsAll(present)) {
            try (Database run = Database.open(dir)) {
                run.meta(Meta.FILES).orElse("").lines().forEach(own::add);
            } catch (InputException e) {
                // A damaged run cannot say which files are its own, so all are kept.
            }
        }
        own.retainAll(present);
        return own;
    }

    private static Path beside(Path target, String suffix) {
        return target.resolveSibling("." + target.getFileName() + "." + suffix);
    }

    private static void move(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException e) {
            // Not every file system can sync a folder.
            if (!Files.isDirectory(path)) {
                throw e;
            }
        }
    }

    private static List<String> names(Path dir) throws IOException {
        try (Stream<Path> entries = Files.list(dir)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }

    /** Everything in a folder, children before their parents. */
    private static List<Path> tree(Path dir) throws IOException {
        try (Stream<Path> paths = Files.walk(dir)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    private static void delete(Path dir) throws IOException {
        if (Files.exists(dir)) {
            for (Path path : tree(dir)) {
                Files.deleteIfExists(path);
            }
        }
    }

    private static InputException notARun(Path dir) {
        return new InputException(
                Location.of(dir.toString()),
                "exists and is not a run, so it will not be replaced",
                "name a new or empty folder");
    }

    private static InputException inUse(Path dir) {
        return new InputException(
                Location.of(dir.toString()),
                "another slurmlab is writing a run to this folder",
                "wait for it to end, or name another folder");
    }

    private static UncheckedIOException cannotWrite(Path dir, IOException cause) {
        return new UncheckedIOException(
                new IOException(dir + ": the run cannot be stored: " + cause.getMessage(), cause));
    }
}
