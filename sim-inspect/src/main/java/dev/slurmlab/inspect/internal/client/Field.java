package dev.slurmlab.inspect.internal.client;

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
record Field<T>(
        char letter, String name, String header, Function<T, String> text, Comparator<T> order, boolean spills) {
    static final char NO_LETTER = '\0';

    /** A column that sorts as its text does, with numbers in their natural order. */
    static <T> Field<T> of(char letter, String name, String header, Function<T, String> text) {
        return new Field<>(letter, name, header, text, Comparator.comparing(text, HostList.NATURAL_ORDER), false);
    }

    static <T> Field<T> ofNumber(char letter, String name, String header, ToLongFunction<T> value) {
        return Field.<T>of(letter, name, header, row -> Long.toString(value.applyAsLong(row)))
                .sortedBy(value);
    }

    Field<T> sortedBy(ToLongFunction<T> value) {
        return sortedBy(Comparator.comparingLong(value));
    }

    Field<T> sortedBy(Comparator<T> other) {
        return new Field<>(letter, name, header, text, other, spills);
    }

    Field<T> spilling() {
        return new Field<>(letter, name, header, text, order, true);
    }
}
