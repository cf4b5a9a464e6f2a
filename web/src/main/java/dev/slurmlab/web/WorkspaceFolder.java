package dev.slurmlab.web;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.store.output.Output;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Where studies are kept: for each, the folder that its command made, and beside that a file of its question and answer. */
final class WorkspaceFolder {
    private final Path root;

    WorkspaceFolder(Path root) throws IOException {
        this.root = root.toAbsolutePath().normalize();
        if (!Files.isDirectory(root)
                && root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(
                    root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Files.createDirectories(root);
    }

    /** Notes whose studies these are, and refuses another cluster's. */
    void claim(String cluster) throws IOException {
        Path file = root.resolve("cluster");
        if (!Files.exists(file)) {
            Files.writeString(file, cluster);
        } else if (!Files.readString(file).equals(cluster)) {
            throw new InputException(
                    Location.of(root.toString()),
                    "holds the studies of " + Excerpts.quote(Files.readString(file)) + ", not of "
                            + Excerpts.quote(cluster),
                    "name another folder with --workspace");
        }
    }

    /** A kind of study, and a name that is safe as a file's. */
    record Id(String kind, String name) {
        Id {
            if (!kind.matches("variants|searches|runs|checks")) {
                throw new Refusal(404, "there is no such page", "see docs/serve.md");
            }
            if (!name.matches("\\w[\\w-]{0,63}")) {
                throw new Refusal(400, "'" + name + "' cannot be a name", "use up to 64 letters, digits, - and _");
            }
        }
    }

    Path folder(Id id) {
        return root.resolve(id.kind).resolve(id.name);
    }

    /** For what a command must write but nobody keeps. */
    Path scratch(Id id) {
        return root.resolve(id.kind).resolve(id.name + ".patch");
    }

    private Path file(Id id) {
        return root.resolve(id.kind).resolve(id.name + ".json");
    }

    List<Id> list(String kind) throws IOException {
        Path place = requireNonNull(folder(new Id(kind, "any")).getParent());
        try (Stream<Path> files = Files.isDirectory(place) ? Files.list(place) : Stream.empty()) {
            return files.map(path -> path.getFileName().toString())
                    .filter(name -> name.matches("\\w[\\w-]{0,63}\\.json"))
                    .sorted()
                    .map(name -> new Id(kind, name.replace(".json", "")))
                    .toList();
        }
    }

    JsonObject read(Id id) throws IOException {
        if (!Files.isRegularFile(file(id))) {
            throw new Refusal(404, "there is nothing called " + id.name, "it may have been deleted");
        }
        return JsonParser.parseString(Files.readString(file(id))).getAsJsonObject();
    }

    void write(Id id, JsonObject study) {
        new Output(true, Set::of)
                .put(file(id), out -> out.write(study.toString().getBytes(StandardCharsets.UTF_8)));
    }

    void delete(Id id) throws IOException {
        Files.deleteIfExists(file(id));
        for (Path path : List.of(folder(id), scratch(id))) {
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
    }
}
