package dev.slurmlab.formats.internal.rows;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.stream.JsonReader;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.TextFile;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JSON file that is read a record at a time, so that no record can fill the memory. */
public final class JsonInput extends JsonReader {
    private static final Pattern LINE = Pattern.compile(" at line (\\d+)");

    private final String name;
    private final Counted characters;

    /** {@code limit} hears how many characters were read for the present record, and throws if they are too many. */
    public JsonInput(TextFile file, LongConsumer limit) {
        this(file.name(), new Counted(file.reader(), limit));
    }

    private JsonInput(String name, Counted characters) {
        super(characters);
        this.name = name;
        this.characters = characters;
    }

    public void beginRecord() {
        characters.count = 0;
    }

    public Location location() {
        // Gson tells its place only in this text.
        Matcher line = LINE.matcher(toString());
        return new Location(name, line.find() ? Long.parseLong(line.group(1)) : 0);
    }

    /** The member at a path such as {@code time.end}, or JSON's null. */
    public static JsonElement find(JsonElement root, String path) {
        int dot = path.indexOf('.');
        JsonElement member =
                root.isJsonObject() ? root.getAsJsonObject().get(dot < 0 ? path : path.substring(0, dot)) : null;
        if (member == null) {
            return JsonNull.INSTANCE;
        }
        return dot < 0 ? member : find(member, path.substring(dot + 1));
    }

    private static final class Counted extends FilterReader {
        private final LongConsumer limit;
        private long count;

        Counted(Reader characters, LongConsumer limit) {
            super(characters);
            this.limit = limit;
        }

        @Override
        public int read(char[] into, int from, int length) throws IOException {
            int read = super.read(into, from, length);
            count += Math.max(0, read);
            limit.accept(count);
            return read;
        }
    }
}
