package dev.slurmlab.formats.history;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The jobs of {@code sacct --json}, one in memory at a time. Several documents may follow each other. */
final class JsonRows implements Cursor<Row> {
    private static final Pattern LINE = Pattern.compile(" at line (\\d+) ");

    private final TextFile file;
    private final Allowance allowance;
    private final JsonReader json;
    private boolean inDocument;
    private boolean inJobs;

    JsonRows(TextFile file) {
        this.file = file;
        this.allowance = new Allowance(file.reader());
        this.json = new JsonReader(allowance);
        json.setStrictness(Strictness.LENIENT);
    }

    @Override
    public @Nullable Row next() {
        try {
            allowance.renew();
            return findJob() ? job() : null;
        } catch (IOException | JsonParseException | IllegalStateException e) {
            if (allowance.isSpent()) {
                throw new InputException(
                        location(),
                        "a JSON value is longer than the limit of 4 MiB",
                        "check that sacct wrote the file");
            }
            throw new InputException(
                    location(),
                    "the JSON is malformed, cut short or not sacct's, at " + Excerpts.quote(json.getPath()),
                    "export again with sacct --json");
        }
    }

    @Override
    public void close() {
        try {
            json.close();
        } catch (IOException e) {
            throw TextFile.unreadable(file.location(), e);
        }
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
        Location where = location();
        while (json.hasNext()) {
            String name = json.nextName();
            if (name.equals("steps") && json.peek() == JsonToken.BEGIN_ARRAY) {
                skipSteps();
            } else if (JsonJob.MEMBERS.contains(name)) {
                job.add(name, JsonParser.parseReader(json));
            } else {
                json.skipValue();
            }
        }
        json.endObject();
        if (!job.has("time")) {
            throw new InputException(
                    where, "the job has no \"time\", so this is not an accounting record", "export with sacct --json");
        }
        return new Row(new JsonJob(job).cells(), where);
    }

    private void skipSteps() throws IOException {
        json.beginArray();
        while (json.hasNext()) {
            json.skipValue();
            allowance.renew();
        }
        json.endArray();
    }

    private Location location() {
        // Gson tells its place only in this text.
        Matcher line = LINE.matcher(json.toString());
        return new Location(file.name(), line.find() ? Long.parseLong(line.group(1)) : 0);
    }

    /** Fails once too much has been read for one record. */
    private static final class Allowance extends java.io.FilterReader {
        private long left;

        Allowance(Reader characters) {
            super(characters);
        }

        void renew() {
            left = InputLimits.RECORD_BYTES;
        }

        boolean isSpent() {
            return left < 0;
        }

        @Override
        public int read(char[] into, int from, int length) throws IOException {
            int count = super.read(into, from, length);
            left -= Math.max(0, count);
            if (isSpent()) {
                throw new IOException("the record is too long");
            }
            return count;
        }
    }
}
