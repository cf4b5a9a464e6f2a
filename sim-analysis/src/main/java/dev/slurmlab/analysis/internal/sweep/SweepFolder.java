package dev.slurmlab.analysis.internal.sweep;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The files of a sweep, as docs/sweeps.md lists them. Each appears whole or not at all, so any interruption is safe. */
final class SweepFolder {
    private static final String MANIFEST = "sweep.json";
    private static final Gson GSON = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .disableHtmlEscaping()
            .create();

    private final Path path;

    SweepFolder(Path path) {
        this.path = path;
    }

    /** Whether the folder has a manifest. Another program's sweep.json does not count, so --force cannot delete its folder. */
    static boolean holdsSweep(Path path) {
        return Files.isRegularFile(path.resolve(MANIFEST))
                && Files.isDirectory(path.resolve("inputs"))
                && new SweepFolder(path).format() > 0;
    }

    Path path() {
        return path;
    }

    InputStore inputs(ZoneId zone) {
        return new InputStore(path.resolve("inputs"), zone);
    }

    private int format() {
        try {
            JsonObject json = GSON.fromJson(Files.readString(path.resolve(MANIFEST)), JsonObject.class);
            return json != null && json.has("variants") && json.has("format")
                    ? GSON.fromJson(json.get("format"), int.class)
                    : 0;
        } catch (IOException | JsonParseException e) {
            return 0;
        }
    }

    Manifest manifest() throws IOException {
        Location place = Location.of(path.resolve(MANIFEST).toString());
        if (format() > Manifest.FORMAT) {
            throw new InputException(
                    place,
                    "has format " + format() + ", but this slurmlab reads up to " + Manifest.FORMAT,
                    "use a newer slurmlab");
        }
        return read(path.resolve(MANIFEST), Manifest.class)
                .filter(manifest -> Stream.of(manifest.version(), manifest.zone(), manifest.plugins(), manifest.focus())
                        .allMatch(Objects::nonNull))
                .orElseThrow(() -> new InputException(place, "is damaged", "run the sweep again with --force"));
    }

    void save(Manifest manifest) throws IOException {
        write(MANIFEST, GSON.newBuilder().setPrettyPrinting().create().toJson(manifest) + "\n");
    }

    /** The result of a run. One that a crash of the machine has cut short counts as missing, and is run again. */
    Optional<RunResult> result(RunId run) throws IOException {
        return read(path.resolve(name(run)), RunResult.class)
                .filter(result -> Stream.of(result.metrics(), result.groups(), result.warnings(), result.error())
                        .allMatch(Objects::nonNull));
    }

    boolean hasResult(RunId run) {
        return Files.exists(path.resolve(name(run)));
    }

    /** The runs that have no good result. What they left is removed, so that a new result can be told from the old. */
    List<RunId> clearUnfinished(List<RunId> runs) throws IOException {
        List<RunId> unfinished = new ArrayList<>();
        for (RunId run : runs) {
            if (result(run).map(RunResult::failed).orElse(true)) {
                Files.deleteIfExists(path.resolve(name(run)));
                unfinished.add(run);
            }
        }
        return unfinished;
    }

    void save(RunId run, RunResult result) throws IOException {
        write(name(run), GSON.toJson(result) + "\n");
    }

    void write(String name, String text) throws IOException {
        Path file = path.resolve(name);
        Files.createDirectories(file.getParent());
        Path partial = file.resolveSibling("." + UUID.randomUUID() + ".partial");
        try {
            Files.writeString(partial, text);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static String name(RunId run) {
        return "results/" + run.variant() + "-" + run.replica() + ".json";
    }

    private static <T> Optional<T> read(Path file, Class<T> type) throws IOException {
        try {
            return Optional.ofNullable(GSON.fromJson(Files.readString(file), type));
        } catch (java.nio.file.NoSuchFileException | java.nio.charset.CharacterCodingException | JsonParseException e) {
            return Optional.empty();
        }
    }
}
