package dev.slurmlab.store.internal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/** Keeps a second writer away from a run's folder. The system drops the lock when its process dies. */
final class WriterLock implements Closeable {
    private final Path file;
    private final FileChannel channel;
    private final boolean exclusive;

    private WriterLock(Path file, FileChannel channel, boolean exclusive) {
        this.file = file;
        this.channel = channel;
        this.exclusive = exclusive;
    }

    /** Empty if another writer has the lock. */
    static Optional<WriterLock> take(Path file) throws IOException {
        while (true) {
            Optional<Object> before = identity(file);
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (channel.tryLock() == null) {
                    channel.close();
                    return Optional.empty();
                }
            } catch (OverlappingFileLockException e) {
                channel.close();
                return Optional.empty();
            } catch (IOException e) {
                return Optional.of(new WriterLock(file, channel, false));
            }
            // The last holder deletes the file, so the one that is now locked may no longer have this name.
            if (before.isPresent() && before.equals(identity(file))) {
                return Optional.of(new WriterLock(file, channel, true));
            }
            channel.close();
        }
    }

    /** False on a file system without locks, where other writers may be at work. */
    boolean isExclusive() {
        return exclusive;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(file);
        }
    }

    private static Optional<Object> identity(Path file) throws IOException {
        try {
            Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
            return Optional.of(key == null ? file : key);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }
}
