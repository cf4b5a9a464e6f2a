package dev.slurmlab.store.output;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Who may read an output: only those who could read all that went into it, and what it replaces. */
final class Privacy {

    private boolean others = true;
    private boolean group = true;

    /** The groups to which some input is confined. */
    private final Set<GroupPrincipal> groups = new HashSet<>();

    /** {@code target} is a real path. */
    Privacy(Set<Path> inputs, Path target) {
        if (hasModes(target)) {
            inputs.forEach(input -> admit(input, target));
            if (Files.exists(target)) {
                admit(target, target);
            }
        }
    }

    /** Makes a folder that only its owner can enter. */
    static Path createHidden(Path folder) throws IOException {
        return hasModes(folder) ? Files.createDirectory(folder, mode("rwx------")) : Files.createDirectory(folder);
    }

    /** Makes an empty file. The umask still applies. */
    void create(Path file) throws IOException {
        if (others) {
            Files.createFile(file);
        } else {
            restrict(Files.createFile(file, mode(group ? "rw-rw----" : "rw-------")));
        }
    }

    void restrict(Path path) throws IOException {
        if (others) {
            return;
        }
        PosixFileAttributes made = Files.readAttributes(path, PosixFileAttributes.class);
        boolean shared = group && groups.equals(Set.of(made.group()));
        Set<PosixFilePermission> kept = new HashSet<>(made.permissions());
        if (kept.retainAll(PosixFilePermissions.fromString(shared ? "rwxrwx---" : "rwx------"))) {
            Files.setPosixFilePermissions(path, kept);
        }
    }

    private void admit(Path input, Path target) {
        try {
            Path real = input.toRealPath();
            narrow(real, GROUP_READ, OTHERS_READ);
            // A folder that holds the target too guards both alike.
            for (Path above = real.getParent(); above != null && !target.startsWith(above); above = above.getParent()) {
                narrow(above, GROUP_EXECUTE, OTHERS_EXECUTE);
            }
        } catch (IOException e) {
            // A pipe, of whose source nothing is known.
            others = false;
            group = false;
        }
    }

    private void narrow(Path path, PosixFilePermission ofGroup, PosixFilePermission ofOthers) throws IOException {
        PosixFileAttributes found = Files.readAttributes(path, PosixFileAttributes.class);
        if (!found.permissions().containsAll(List.of(ofGroup, ofOthers))) {
            others = false;
            group &= found.permissions().contains(ofGroup);
            groups.add(found.group());
        }
    }

    private static boolean hasModes(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static FileAttribute<Set<PosixFilePermission>> mode(String letters) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(letters));
    }
}
