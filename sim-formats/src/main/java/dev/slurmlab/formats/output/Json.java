package dev.slurmlab.formats.output;

import com.google.common.base.CaseFormat;
import com.google.gson.stream.JsonWriter;
import dev.slurmlab.api.Location;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object under construction, with its keys in the order given.
 *
 * <p>A value may be null, text, a number, a boolean, an enum, an optional, a {@code Json}, a map, an iterable or a public
 * record, whose components become snake_case keys. A number that is not finite becomes null; anything else, its text.
 */
public final class Json {
    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    private Json() {}

    public static Json object() {
        return new Json();
    }

    public Json put(String key, @Nullable Object value) {
        members.put(key, value);
        return this;
    }

    public void print(Writer out) {
        print(this, out);
    }

    /** Writes any value, indented, and a line break. */
    public static void print(@Nullable Object value, Writer out) {
        try {
            JsonWriter json = new JsonWriter(out);
            json.setIndent("  ");
            write(value, json);
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Any value on one line, with {@code <}, {@code >} and {@code &} escaped so that it can stand inside a page. */
    public static String compact(@Nullable Object value) {
        try {
            StringWriter text = new StringWriter();
            JsonWriter json = new JsonWriter(text);
            json.setHtmlSafe(true);
            write(value, json);
            return text.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return compact(this);
    }

    private static void write(@Nullable Object value, JsonWriter json) throws IOException {
        if (value == null) {
            json.nullValue();
        } else if (value instanceof Number number) {
            writeNumber(number, json);
        } else if (value instanceof Boolean truth) {
            json.value(truth.booleanValue());
        } else if (value instanceof Json object) {
            writeMembers(object.members, json);
        } else if (value instanceof Map<?, ?> map) {
            writeMembers(map, json);
        } else if (value instanceof Iterable<?> items && !(value instanceof Path)) {
            json.beginArray();
            for (Object item : items) {
                write(item, json);
            }
            json.endArray();
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null), json);
        } else if (value instanceof OptionalLong optional) {
            write(optional.isPresent() ? Long.valueOf(optional.getAsLong()) : null, json);
        } else if (value instanceof OptionalDouble optional) {
            writeNumber(optional.orElse(Double.NaN), json);
        } else if (value instanceof Record record && !(value instanceof Location)) {
            writeMembers(components(record), json);
        } else {
            json.value(value.toString());
        }
    }

    private static void writeNumber(Number number, JsonWriter json) throws IOException {
        double value = number.doubleValue();
        if (!Double.isFinite(value)) {
            json.nullValue();
        } else if (number instanceof Double && value == Math.rint(value) && Math.abs(value) < 0x1p53) {
            json.value((long) value);
        } else {
            json.value(number);
        }
    }

    private static void writeMembers(Map<?, ? extends @Nullable Object> members, JsonWriter json) throws IOException {
        json.beginObject();
        for (Map.Entry<?, ? extends @Nullable Object> member : members.entrySet()) {
            json.name(member.getKey().toString());
            write(member.getValue(), json);
        }
        json.endObject();
    }

    private static Map<String, @Nullable Object> components(Record record) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            String key = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, component.getName());
            try {
                members.put(key, component.getAccessor().invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(record.getClass() + " must be public", e);
            }
        }
        return members;
    }
}
