package dev.slurmlab.formats.output;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.slurmlab.api.Location;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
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
 * <p>A value may be null, text, a number, a boolean, an enum, an optional, a {@code Json}, a map, an iterable or a record, whose components become snake_case keys. A number that is not finite becomes null; anything else, its text.
 */
public final class Json {
    private static final TypeAdapter<@Nullable Object> ANY = new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .registerTypeAdapterFactory(new Values())
            .create()
            .getAdapter(Object.class);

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
            // Gson writes a few characters at a time.
            Writer buffer = new BufferedWriter(out);
            JsonWriter json = new JsonWriter(buffer);
            json.setIndent("  ");
            ANY.write(json, value);
            buffer.write('\n');
            buffer.flush();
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
            ANY.write(json, value);
            return text.toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return compact(this);
    }

    /** Leaves records and maps to Gson, and keeps it from looking into the fields of anything else. */
    private static final class Values extends TypeAdapter<@Nullable Object> implements TypeAdapterFactory {
        @Override
        @SuppressWarnings("unchecked") // It writes a value of any type.
        public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
            return hasMembers(type.getRawType()) ? null : (TypeAdapter<T>) this;
        }

        private static boolean hasMembers(Class<?> type) {
            return Map.class.isAssignableFrom(type)
                    || (type.isRecord() && type != Location.class && !Iterable.class.isAssignableFrom(type));
        }

        @Override
        public void write(JsonWriter json, @Nullable Object value) throws IOException {
            if (value == null || hasMembers(value.getClass())) {
                ANY.write(json, value);
            } else if (value instanceof Number number) {
                json.value(plain(number));
            } else if (value instanceof Boolean truth) {
                json.value(truth);
            } else if (value instanceof Json object) {
                ANY.write(json, object.members);
            } else if (value instanceof Iterable<?> items && !(value instanceof Path)) {
                // Item by item, since there may be more than fit in memory.
                json.beginArray();
                for (Object item : items) {
                    write(json, item);
                }
                json.endArray();
            } else if (value instanceof Optional<?> optional) {
                write(json, optional.orElse(null));
            } else if (value instanceof OptionalLong optional) {
                write(json, optional.isPresent() ? Long.valueOf(optional.getAsLong()) : null);
            } else if (value instanceof OptionalDouble optional) {
                write(json, optional.orElse(Double.NaN));
            } else {
                json.value(value.toString());
            }
        }

        @Override
        public Object read(JsonReader json) {
            throw new UnsupportedOperationException();
        }

        private static @Nullable Number plain(Number number) {
            double value = number.doubleValue();
            if (number instanceof Double && value == Math.rint(value) && Math.abs(value) < 0x1p53) {
                return (long) value;
            }
            return Double.isFinite(value) ? number : null;
        }
    }
}
