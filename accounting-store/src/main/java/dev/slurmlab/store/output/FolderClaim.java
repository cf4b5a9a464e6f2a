package dev.slurmlab.store.output;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a second writer away from a folder without locks, which Lustre and NFS often lack. Each writer makes a hidden
 * folder beside the target, named for its host and process, and goes on only if it then sees no other's.
 */
final class FolderClaim {
    private static final Pattern OWNER = Pattern.compile("(\\d{1,18})-(\\d{1,18})-[0-9a-f]+@(.*)");
    private static final int TRIES = 4;

    private FolderClaim() {}

    /** Returns the hidden folder, which only its owner can enter. Deleting it ends the claim. */
    static Path take(Path target, Path given) throws IOException {
        String prefix = "." + target.getFileName() + ".partial-";
        ProcessHandle self = ProcessHandle.current();
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String host = host();
        Path own = target.resolveSibling(
                prefix + self.pid() + "-" + began(self) + "-" + Integer.toHexString(random.nextInt()) + "@" + host);
        for (int tries = 1; ; tries++) {
            Optional<Path> rival = rival(Privacy.createHidden(own), prefix, host);
            if (rival.isEmpty()) {
                return own;
            }
            Files.delete(own);
            if (tries == TRIES) {
                throw new InputException(
                        Location.of(given.toString()),
                        "another slurmlab is writing to this folder",
                        "wait for it to end, or name another folder; if it has ended, remove " + rival.get());
            }
            // Two that came at once have both stepped back.
            LockSupport.parkNanos(random.nextLong(80_000_000));
        }
    }

    /** Clears away what dead writers of this host have left. Whether another host's is dead cannot be told. */
    private static Optional<Path> rival(Path own, String prefix, String host) throws IOException {
        for (Path other : Staging.entries(requireNonNull(own.getParent()))) {
            String name = String.valueOf(other.getFileName());
            Matcher owner = OWNER.matcher(name.startsWith(prefix) ? name.substring(prefix.length()) : "");
            if (other.equals(own) || !owner.matches()) {
                continue;
            }
            if (!owner.group(3).equals(host)
                    || isAlive(Long.parseLong(owner.group(1)), Long.parseLong(owner.group(2)))) {
                return Optional.of(other);
            }
            Staging.discard(other);
        }
        return Optional.empty();
    }

    /** A process id is used again, and a start time drifts with the clock. */
    private static boolean isAlive(long pid, long began) {
        return ProcessHandle.of(pid)
                .map(FolderClaim::began)
                .filter(start -> start == 0 || Math.abs(start - began) <= 60)
                .isPresent();
    }

    private static long began(ProcessHandle process) {
        return process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
    }

    // Java's own way asks the name service, which can take seconds.
    private static String host() {
        byte[] name = Output.head(Path.of("/proc/sys/kernel/hostname"), 64);
        return new String(name, StandardCharsets.UTF_8).replaceAll("[^\\w.-]", "");
    }
}
