package dev.slurmlab.store.output;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;

/**
 * The one way by which a command's results reach the disk. They appear whole or not at all, never replace one of its
 * inputs, and are no more readable than the most private of those. A failure names the file.
 */
public final class Output {
    /** How every page of ours begins. Such a file is replaced without {@code --force}. */
    public static final String PAGE_START = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; \
            img-src data:; script-src 'sha256-""";

    private static final int BUFFER = 1 << 16;

    /** Writes the text of a file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(Writer out) throws IOException;
    }

    /** Writes the bytes of a file. */
    @FunctionalInterface
    public interface Bytes {
        void writeTo(OutputStream out) throws IOException;
    }

    private final boolean force;
    private final Supplier<Set<Path>> inputs;

    /** {@code inputs} gives the files that the command has read so far. */
    public Output(boolean force, Supplier<Set<Path>> inputs) {
        this.force = force;
        this.inputs = inputs;
    }

    public boolean isForced() {
        return force;
    }

    /** Refuses a file that {@link #write} would refuse, so that no work is spent on it. */
    public void check(Path file) {
        check(file, force);
    }

    public void checkPage(Path file) {
        check(file, force || isPage(file));
    }

    /** Writes a file, gzipped if its name ends in {@code .gz}. */
    public void write(Path file, Content content) {
        check(file);
        store(file, text(file, content), true);
    }

    public void writePage(Path file, String html) {
        checkPage(file);
        store(file, text(file, out -> out.write(html)), true);
    }

    /** Writes one of the many small files of a folder that is ours, without waiting for the disk. */
    public void put(Path file, Bytes content) {
        store(file, content, false);
    }

    /** Claims a folder. Only one writer at a time can, until it closes the claim. */
    public Staging claim(Path folder, Staging.Kind kind) {
        return Staging.begin(folder, kind, force, inputs);
    }

    public static boolean isPage(Path file) {
        byte[] start = PAGE_START.getBytes(StandardCharsets.UTF_8);
        return Arrays.equals(head(file, start.length), start);
    }

    /** Up to {@code count} of the first bytes of a plain file; none of anything else. */
    public static byte[] head(Path file, int count) {
        if (!Files.isRegularFile(file)) {
            return new byte[0];
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            return bytes.readNBytes(count);
        } catch (IOException e) {
            return new byte[0];
        }
    }

    /** A failure in the name that the user gave, not that of our hidden copy. */
    public static UncheckedIOException failure(Path given, IOException cause) {
        String reason = cause instanceof FileSystemException fault ? fault.getReason() : cause.getMessage();
        return new UncheckedIOException(
                new IOException(given + ": cannot be written" + (reason == null ? "" : ": " + reason), cause));
    }

    private void check(Path file, boolean mayReplace) {
        Location where = Location.of(file.toString());
        if (Files.isDirectory(file)) {
            throw new InputException(where, "is a folder", "name a file");
        }
        if (isDevice(file) || !Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (inputs.get().stream().anyMatch(input -> isSame(input, file))) {
            throw isInput(file);
        }
        boolean empty = Files.isRegularFile(file) && file.toFile().length() == 0;
        if (!mayReplace && !empty) {
            throw new InputException(where, "already exists", "name another file, or add --force to replace it");
        }
    }

    static InputException isInput(Path file) {
        return new InputException(
                Location.of(file.toString()),
                "is one of this command's inputs, so it will not be replaced",
                "write the result somewhere else");
    }

    private void store(Path file, Bytes content, boolean durable) {
        try {
            if (durable && isDevice(file)) {
                fill(Files.newOutputStream(file, StandardOpenOption.APPEND), content);
            } else {
                replace(file, content, durable);
            }
        } catch (IOException e) {
            throw failure(file, e);
        } catch (UncheckedIOException e) {
            throw failure(file, requireNonNull(e.getCause()));
        }
    }

    private void replace(Path file, Bytes content, boolean durable) throws IOException {
        boolean existed = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        // A link among our own files leads to something that is not ours.
        Path target = durable
                ? place(file)
                : Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()))
                        .toRealPath()
                        .resolve(file.getFileName());
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path partial = target.resolveSibling(".slurmlab-" + unique + ".partial");
        try {
            new Privacy(inputs.get(), target).create(partial);
            if (durable) {
                partial.toFile().deleteOnExit();
            }
            fill(Files.newOutputStream(partial), content);
            if (durable) {
                sync(partial);
            }
            if (existed || !durable) {
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            } else {
                // This fails if another writer has come first.
                Files.move(partial, target);
            }
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void fill(OutputStream file, Bytes content) throws IOException {
        try (file) {
            content.writeTo(file);
        }
    }

    private static Bytes text(Path name, Content content) {
        return file -> {
            try (OutputStream bytes = name.toString().endsWith(".gz") ? new GZIPOutputStream(file, BUFFER) : file;
                    Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8), BUFFER)) {
                content.writeTo(out);
            }
        };
    }

    /** Where a path really leads. The folder that holds it is made if need be. */
    static Path place(Path given) throws IOException {
        if (Files.exists(given)) {
            return given.toRealPath();
        }
        Path parent = requireNonNull(given.toAbsolutePath().getParent());
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        return parent.toRealPath().resolve(given.getFileName()).normalize();
    }

    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException e) {
            // Not every file system can sync a folder.
            if (!Files.isDirectory(path)) {
                throw e;
            }
        }
    }

    /** A pipe, /dev/null, or whatever /dev/stdout stands for is written to, never replaced. */
    private static boolean isDevice(Path file) {
        return file.toString().matches("/dev/std(?:out|err)|/(?:dev|proc/self)/fd/\\d+")
                || (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file));
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException e) {
            return false;
        }
    }
}
