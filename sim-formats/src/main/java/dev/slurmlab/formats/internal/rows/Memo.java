package dev.slurmlab.formats.internal.rows;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers what short, repeated text was parsed to, so that rows share values. Its size is bounded. One thread only. */
public final class Memo<T> {
    private static final int MOST_ENTRIES = 1 << 13;
    private static final int LONGEST_KEY = 200;

    private final Map<String, T> known = new HashMap<>();
    private final Function<String, T> parser;

    public Memo(Function<String, T> parser) {
        this.parser = parser;
    }

    /** Shares equal strings. */
    public static Memo<String> strings() {
        return new Memo<>(Function.identity());
    }

    public T get(String text) {
        T value = known.get(text);
        if (value == null) {
            value = parser.apply(text);
            if (known.size() == MOST_ENTRIES) {
                known.clear();
            }
            if (text.length() <= LONGEST_KEY) {
                known.put(text, value);
            }
        }
        return value;
    }
}
