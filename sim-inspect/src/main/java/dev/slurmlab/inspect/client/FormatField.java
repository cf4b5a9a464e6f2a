package dev.slurmlab.inspect.client;

import dev.slurmlab.api.HostList;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * A column that squeue, sinfo or sprio can print.
 *
 * @param letter its name in {@code -o}, or {@link #NO_LETTER}
 * @param name its name in {@code -O}, or empty
 * @param spills whether a value that is too wide pushes the line to the right instead of being cut
 */
record FormatField<T>(
        char letter, String name, String header, Function<T, String> text, Comparator<T> order, boolean spills) {
    static final char NO_LETTER = '\0';

    /** A column that sorts as its text does, with numbers in their natural order. */
    static <T> FormatField<T> of(char letter, String name, String header, Function<T, String> text) {
        return new FormatField<>(letter, name, header, text, Comparator.comparing(text, HostList.NATURAL_ORDER), false);
    }

    static <T> FormatField<T> ofNumber(char letter, String name, String header, ToLongFunction<T> value) {
        return FormatField.<T>of(letter, name, header, row -> Long.toString(value.applyAsLong(row)))
                .sortedBy(value);
    }

    FormatField<T> sortedBy(ToLongFunction<T> value) {
        return sortedBy(Comparator.comparingLong(value));
    }

    FormatField<T> sortedBy(Comparator<T> other) {
        return new FormatField<>(letter, name, header, text, other, spills);
    }

    FormatField<T> spilling() {
        return new FormatField<>(letter, name, header, text, order, true);
    }
}
