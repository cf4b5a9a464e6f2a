package dev.slurmlab.formats.history;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonToken;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.JsonInput;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The jobs of {@code sacct --json} or {@code squeue --json}, one in memory at a time. Several documents may follow each other. */
final class JsonRows implements Cursor<Row> {

    private final TextFile file;

    private final JsonInput json;
    private final BiFunction<JsonObject, Location, List<String>> cells;
    private boolean inDocument;
    private boolean inJobs;

    JsonRows(TextFile file, BiFunction<JsonObject, Location, List<String>> cells) {
        this.file = file;
        this.cells = cells;
        this.json = new JsonInput(file, JsonRows::checkSize);
        json.setStrictness(Strictness.LENIENT);
    }

    @Override
    public @Nullable Row next() {
        try {
            json.beginRecord();
            return findJob() ? job() : null;
        } catch (IOException | JsonParseException | IllegalStateException e) {
            throw new InputException(
                    json.location(),
                    "the JSON is malformed, cut short or not Slurm's, at " + Excerpts.quote(json.getPath()),
                    "export again with sacct --json");
        } catch (InputException e) {
            throw e.at(json.location());
        }
    }

    @Override
    public void close() {
        TextFile.close(json, file.name());
    }

    private boolean findJob() throws IOException {
        while (!(inJobs && json.hasNext())) {
            if (inJobs) {
                json.endArray();
                inJobs = false;
            } else if (inDocument) {
                member();
            } else if (json.peek() == JsonToken.END_DOCUMENT) {
                return false;
            } else if (json.peek() == JsonToken.BEGIN_ARRAY) {
                json.beginArray();
                inJobs = true;
            } else {
                json.beginObject();
                inDocument = true;
            }
        }
        return true;
    }

    private void member() throws IOException {
        if (!json.hasNext()) {
            json.endObject();
            inDocument = false;
        } else if (json.nextName().equals("jobs")) {
            json.beginArray();
            inJobs = true;
        } else {
            json.skipValue();
        }
    }

    private Row job() throws IOException {
        JsonObject job = new JsonObject();
        json.beginObject();
        Location where = json.location();
        while (json.hasNext()) {
            String name = json.nextName();
            if (name.equals("steps") && json.peek() == JsonToken.BEGIN_ARRAY) {
                skipSteps();
            } else if (JsonJob.MEMBERS.contains(name) || QueueJson.MEMBERS.contains(name)) {
                job.add(name, JsonParser.parseReader(json));
            } else {
                json.skipValue();
            }
        }
        json.endObject();
        return new Row(cells.apply(job, where), where);
    }

    private void skipSteps() throws IOException {
        json.beginArray();
        while (json.hasNext()) {
            json.skipValue();
            json.beginRecord();
        }
        json.endArray();
    }

    private static void checkSize(long characters) {
        if (characters > InputLimits.RECORD_BYTES) {
            throw new InputException(
                    "a JSON value is longer than the limit of 4 MiB", "check that sacct wrote the file");
        }
    }

    /** Whether the first job is one of the controller's, and not an accounting record. */
    static boolean isListing(TextFile file) {
        try (JsonRows rows = new JsonRows(file, (job, where) -> List.copyOf(job.keySet()))) {
            Row first = rows.next();
            return first != null && first.cells().contains("job_state");
        }
    }

    static JsonRows ofSacct(TextFile file) {
        return new JsonRows(file, (job, where) -> {
            if (!job.has("time")) {
                throw new InputException(
                        where,
                        "the job has no \"time\", so this is not an accounting record",
                        "export with sacct --json");
            }
            return new JsonJob(job).cells();
        });
    }

    static JsonRows ofSqueue(TextFile file, DateReader moments) {
        return new JsonRows(file, (job, where) -> {
            ListedJob listed = QueueJson.of(job);
            if (!listed.isWhole()) {
                throw new InputException(
                        where,
                        "the job lacks its state, submit time, partition or CPUs",
                        "save the whole of: squeue --json");
            }
            return listed.cells(moments, where);
        });
    }
}
