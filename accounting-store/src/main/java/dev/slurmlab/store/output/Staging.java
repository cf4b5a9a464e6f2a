package dev.slurmlab.store.output;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A claim on a folder, and a hidden place beside it in which new contents are made. They then take the folder's place by
 * renaming. What the user has put into the folder stays there.
 */
public final class Staging implements AutoCloseable {
    /** A kind of folder that slurmlab writes. */
    public interface Kind {
        /** For a folder that is never replaced. */
        Kind NEW = () -> "empty";

        /** What follows "is not" in a message. */
        String noun();

        /** Whether slurmlab made the folder, sound or damaged. */
        default boolean recognises(Path folder) {
            return false;
        }

        /** The test for the files and folders in it that slurmlab wrote, by names such as {@code results/0-1.json}. */
        default Predicate<String> ownFiles(Path folder) {
            return name -> false;
        }
    }

    private final Path given;
    private final Path target;
    private final Kind kind;
    private final boolean force;
    private final Supplier<Set<Path>> inputs;
    private final Path claim;
    private final Thread onInterrupt = new Thread(this::release);
    private boolean closed;

    private Staging(Path given, Path target, Kind kind, boolean force, Supplier<Set<Path>> inputs) throws IOException {
        this.given = given;
        this.target = target;
        this.kind = kind;
        this.force = force;
        this.inputs = inputs;
        claim = FolderClaim.take(target, given);
        try {
            Files.createDirectory(folder());
            if (Files.isDirectory(setAside(target))) {
                settleEarlier();
            }
        } catch (IOException | RuntimeException e) {
            discard(claim);
            throw e;
        }
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    static Staging begin(Path given, Kind kind, boolean force, Supplier<Set<Path>> inputs) {
        try {
            Path target = Output.place(given);
            if (target.getParent() == null) {
                throw notOurs(given, kind);
            }
            return new Staging(given, target, kind, force, inputs);
        } catch (IOException e) {
            throw Output.failure(given, e);
        }
    }

    /** Where a folder's earlier contents are in the instant between their leaving and the new ones' arriving. */
    public static Path setAside(Path folder) {
        Path whole = folder.toAbsolutePath().normalize();
        return whole.resolveSibling("." + whole.getFileName() + ".replaced");
    }

    /** Where the new contents are made. */
    public Path folder() {
        return claim.resolve("new");
    }

    /** The names of what has been put into {@link #folder}. */
    public List<String> names() {
        try {
            return entries(folder()).stream()
                    .map(entry -> entry.getFileName().toString())
                    .toList();
        } catch (IOException e) {
            throw Output.failure(given, e);
        }
    }

    /** Refuses a folder that {@link #publish} would refuse, so that no work is spent on it. */
    public void check() {
        try {
            checkTarget();
        } catch (IOException e) {
            throw Output.failure(given, e);
        }
    }

    /** Refuses to go on if an input stands among the folder's own files, which are written again. */
    public void checkInputs() throws IOException {
        List<Path> kept = foreign(target);
        for (Path input : inputs.get()) {
            Path real = Files.isRegularFile(input) ? input.toRealPath() : input;
            if (real.startsWith(target) && kept.stream().noneMatch(target.relativize(real)::startsWith)) {
                throw Output.isInput(input);
            }
        }
    }

    /** Makes the new contents durable and then visible. The claim lasts until {@link #close}. */
    public synchronized void publish() {
        try {
            if (closed) {
                throw new IOException("interrupted");
            }
            Privacy privacy = new Privacy(inputs.get(), target);
            for (Path path : tree(folder())) {
                privacy.restrict(path);
                Output.sync(path);
            }
            checkTarget();
            List<Path> fresh = entries(folder());
            if (!Files.exists(target)) {
                move(folder(), target);
            } else if (fresh.size() == 1 && replacesOnly(fresh.get(0))) {
                move(fresh.get(0), target.resolve(fresh.get(0).getFileName()));
            } else {
                swapFolders();
            }
            Output.sync(target);
            Output.sync(requireNonNull(target.getParent()));
        } catch (IOException e) {
            throw Output.failure(given, e);
        }
    }

    /** Removes whatever was not published, and ends the claim. */
    @Override
    public void close() {
        release();
        try {
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        } catch (IllegalStateException e) {
            // The program is already ending.
        }
    }

    private synchronized void release() {
        closed = true;
        discard(claim);
    }

    private void checkTarget() throws IOException {
        if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)
                || (Files.isDirectory(target) && entries(target).isEmpty())) {
            return;
        }
        if (!kind.recognises(target)) {
            throw notOurs(given, kind);
        }
        if (!force) {
            throw new InputException(
                    Location.of(given.toString()),
                    "already holds " + kind.noun(),
                    "name another folder, or add --force to replace it");
        }
        checkInputs();
        for (Path name : foreign(target)) {
            if (Files.exists(folder().resolve(name))) {
                throw new InputException(
                        Location.of(given.resolve(name).toString()),
                        "is in the way, and slurmlab did not write it",
                        "move it, or name another folder");
            }
        }
    }

    /** Whether one rename of this file is all that it takes. */
    private boolean replacesOnly(Path file) throws IOException {
        Predicate<String> own = kind.ownFiles(target);
        return Files.isRegularFile(file)
                && entries(target).stream()
                        .map(Path::getFileName)
                        .allMatch(name -> name.equals(file.getFileName()) || !own.test(name.toString()));
    }

    private void swapFolders() throws IOException {
        move(target, setAside(target));
        try {
            move(folder(), target);
        } finally {
            settleEarlier();
        }
    }

    /** Puts earlier contents back if nothing took their place. Otherwise drops them, but for what the user put there. */
    private void settleEarlier() throws IOException {
        Path earlier = setAside(target);
        if (!Files.exists(target)) {
            move(earlier, target);
            return;
        }
        for (Path name : foreign(earlier)) {
            Files.createDirectories(requireNonNull(target.resolve(name).getParent()));
            Files.move(earlier.resolve(name), target.resolve(name));
        }
        move(earlier, Files.createTempDirectory(claim, "old").resolve("contents"));
    }

    /** What a folder holds that slurmlab did not write, relative to it. */
    private List<Path> foreign(Path folder) throws IOException {
        Predicate<String> own = kind.ownFiles(folder);
        List<Path> found = new ArrayList<>();
        Deque<Path> waiting = new ArrayDeque<>(entries(folder));
        while (!waiting.isEmpty()) {
            Path path = waiting.remove();
            Path name = folder.relativize(path);
            if (!own.test(name.toString().replace(File.separatorChar, '/'))) {
                found.add(name);
            } else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                waiting.addAll(entries(path));
            }
        }
        return found;
    }

    private static void move(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }

    /** Everything in a folder, children before their parents. */
    private static List<Path> tree(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    static void discard(Path folder) {
        try {
            for (Path path : tree(folder)) {
                Files.deleteIfExists(path);
            }
        } catch (IOException | UncheckedIOException e) {
            // It is gone already, or the next writer clears it away.
        }
    }

    private static InputException notOurs(Path folder, Kind kind) {
        return new InputException(
                Location.of(folder.toString()),
                "already exists and is not " + kind.noun() + ", so it will not be replaced",
                "name a new or empty folder");
    }
}
