package dev.slurmlab.store.internal.sql;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps of text as JSON objects, which SQLite's json_extract can look into. */
public final class TextMaps {
    private TextMaps() {}

    public static String write(Map<String, String> map) {
        StringWriter text = new StringWriter(256);
        try (JsonWriter json = new JsonWriter(text)) {
            json.beginObject();
            for (Map.Entry<String, String> entry : map.entrySet()) {
                json.name(entry.getKey()).value(entry.getValue());
            }
            json.endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static Map<String, String> read(@Nullable String text) throws SQLException {
        if (text == null) {
            return Map.of();
        }
        Map<String, String> map = new LinkedHashMap<>();
        try (JsonReader json = new JsonReader(new StringReader(text))) {
            json.beginObject();
            while (json.hasNext()) {
                map.put(json.nextName(), json.nextString());
            }
        } catch (IOException | IllegalStateException e) {
            throw new SQLException("a column holds malformed JSON", e);
        }
        return Collections.unmodifiableMap(map);
    }
}
