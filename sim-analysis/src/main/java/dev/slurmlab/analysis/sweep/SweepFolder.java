package dev.slurmlab.analysis.sweep;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import dev.slurmlab.analysis.internal.study.Question;
import dev.slurmlab.analysis.internal.study.Reading;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.formats.output.Csv;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a sweep, as docs/sweeps.md lists them. Each appears whole or not at all, so any interruption is safe. */
final class SweepFolder {
    static final String MANIFEST = "sweep.json";

    /** Made when it is needed, for every run asks whether its folder is a sweep. */
    private static final Supplier<Gson> GSON = Suppliers.memoize(() -> new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .registerTypeHierarchyAdapter(
                    Tres.class, (JsonSerializer<Tres>) (tres, type, context) -> new JsonPrimitive(tres.toString()))
            .registerTypeHierarchyAdapter(
                    Tres.class, (JsonDeserializer<Tres>) (json, type, context) -> Tres.parse(json.getAsString()))
            .disableHtmlEscaping()
            .create());

    private static final String STAMP = "digest";
    private static final Pattern OWN = Pattern.compile(String.join(
            "|",
            "sweep\\.json|summary\\.json|(?:variants|groups|metrics|runs|timing)\\.csv",
            "inputs(?:/" + InputStore.NAME + "(?:/" + InputStore.SITE_FILE + ")?)?",
            "results(?:/[0-9a-f]+-\\d+\\.(?:json|jobs\\.gz))?",
            "slurm(?:/task\\.sh|/task-\\d+_\\d+\\.log)?",
            "(?:[\\w-]+/)*\\.[0-9a-z-]+\\.partial"));

    static final String REPORT = "report.html";

    /** Tells a sweep's own files from the others in its folder. */
    static final Staging.Kind KIND = new Staging.Kind() {
        @Override
        public String noun() {
            return "a sweep";
        }

        @Override
        public boolean recognises(Path folder) {
            return holdsSweep(folder);
        }

        @Override
        public Predicate<String> ownFiles(Path folder) {
            boolean page = Output.isPage(folder.resolve(REPORT));
            return OWN.asMatchPredicate().or(name -> page && name.equals(REPORT));
        }
    };

    private final Path path;
    private final Output output;

    SweepFolder(Path path) {
        this.path = path;
        // The manifest was made as private as the sweep's inputs.
        output = new Output(false, () -> Set.of(path.resolve(MANIFEST)));
    }

    /** Whether slurmlab made the folder, sound or damaged. Another program's sweep.json does not count. */
    static boolean holdsSweep(Path path) {
        return new SweepFolder(path).format() > 0 || InputStore.isIn(path.resolve("inputs"));
    }

    Path path() {
        return path;
    }

    InputStore inputs(ZoneId zone) {
        return new InputStore(path.resolve("inputs"), zone);
    }

    private int format() {
        try {
            // Every run asks, and Gson is slow to start, so the file comes first.
            String text = Files.readString(path.resolve(MANIFEST));
            JsonObject json = GSON.get().fromJson(text, JsonObject.class);
            return json != null
                            && Stream.of("format", "version", "zone", "variants")
                                    .allMatch(json::has)
                    ? GSON.get().fromJson(json.get("format"), int.class)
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
                .filter(Manifest::isWhole)
                .orElseThrow(() -> damaged(path.resolve(MANIFEST)));
    }

    static InputException damaged(Path file) {
        return new InputException(
                Location.of(file.toString()),
                Files.exists(file) ? "is damaged" : "is missing, so the sweep is damaged",
                "restore it from a copy, or run the sweep again from its configuration with --force");
    }

    /** Writes the manifest of a folder that is not yet published. */
    void begin(Manifest manifest) throws IOException {
        Files.writeString(path.resolve(MANIFEST), text(manifest));
    }

    void save(Manifest manifest) {
        write(MANIFEST, text(manifest));
    }

    /** As privately as {@code way} writes, which the files that follow take from it. */
    void save(Manifest manifest, Output way) {
        way.put(path.resolve(MANIFEST), out -> out.write(text(manifest).getBytes(StandardCharsets.UTF_8)));
    }

    private static String text(Manifest manifest) {
        return GSON.get().newBuilder().setPrettyPrinting().create().toJson(manifest) + "\n";
    }

    /** The result of a run. One that is damaged counts as missing, and is run again. */
    Optional<RunResult> result(RunId run) throws IOException {
        Optional<JsonObject> json = read(path.resolve(name(run)), JsonObject.class);
        try {
            if (isFormatOne(run)) {
                return json.filter(found -> GSON.get()
                                .fromJson(found, FormatOneResult.class)
                                .isWhole())
                        .map(found -> GSON.get().fromJson(found, RunResult.class))
                        .filter(result ->
                                Stream.of(result.warnings(), result.error()).allMatch(Objects::nonNull));
            }
            Optional<RunResult> result = json.filter(found -> Objects.equals(found.remove(STAMP), digest(run, found)))
                    .map(found -> GSON.get().fromJson(found, RunResult.class));
            return result.isEmpty()
                            || result.get().failed()
                            || jobsDigest(run).equals(result.get().jobsDigest())
                    ? result
                    : Optional.empty();
        } catch (JsonParseException | java.nio.file.NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Measures a run that has a good {@link #result}. */
    Reading reading(RunId run, RunResult result, Question question) throws IOException {
        return isFormatOne(run)
                ? read(path.resolve(name(run)), FormatOneResult.class)
                        .orElseThrow()
                        .reading(question)
                : Reading.of(MoreFiles.asByteSource(jobs(run)), requireNonNull(result.scope()), question);
    }

    private static boolean isFormatOne(RunId run) {
        return run.name().equals(run.variant() + "-" + run.replica());
    }

    /** Writes the file of a run's jobs, and returns its digest. */
    String saveJobs(RunId run, Output.Bytes content) throws IOException {
        output.put(jobs(run), content);
        return jobsDigest(run);
    }

    private String jobsDigest(RunId run) throws IOException {
        return MoreFiles.asByteSource(jobs(run)).hash(Hashing.crc32()).toString();
    }

    private Path jobs(RunId run) {
        return path.resolve("results/" + run.name() + ".jobs.gz");
    }

    /** Takes the inputs that it lacks from a folder that is not published, as privately as {@code way} writes. */
    void addInputs(Path staged, Output way) throws IOException {
        for (Path file : MoreFiles.fileTraverser().breadthFirst(staged.resolve("inputs"))) {
            Path target = path.resolve(staged.relativize(file).toString());
            if (Files.isRegularFile(file) && !Files.exists(target)) {
                way.put(target, out -> Files.copy(file, out));
            }
        }
    }

    boolean isSound(RunId run) {
        try {
            return result(run).isPresent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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

    void save(RunId run, RunResult result) {
        JsonObject json = GSON.get().toJsonTree(result).getAsJsonObject();
        json.add(STAMP, digest(run, json));
        write(name(run), GSON.get().toJson(json) + "\n");
    }

    private static JsonPrimitive digest(RunId run, JsonObject result) {
        return new JsonPrimitive(InputStore.digest(run.name() + GSON.get().toJson(result)));
    }

    void write(String name, String text) {
        output.put(path.resolve(name), out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    void writeCsv(String name, Consumer<Csv> rows) {
        output.put(path.resolve(name), out -> {
            try (Csv csv = new Csv(new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8)))) {
                rows.accept(csv);
            }
        });
    }

    void writeReport(String html) {
        output.writePage(path.resolve(REPORT), html);
    }

    private static String name(RunId run) {
        return "results/" + run.name() + ".json";
    }

    private static <T> Optional<T> read(Path file, Class<T> type) throws IOException {
        try {
            return Optional.ofNullable(GSON.get().fromJson(Files.readString(file), type));
        } catch (java.nio.file.NoSuchFileException | java.nio.charset.CharacterCodingException | JsonParseException e) {
            return Optional.empty();
        }
    }
}
