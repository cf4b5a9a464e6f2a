package dev.slurmlab.analysis.internal.tables;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts the rows of tables together. */
public final class TableRows {
    private TableRows() {}

    public static List<Object> join(List<?>... parts) {
        return Stream.of(parts).<Object>flatMap(List::stream).toList();
    }

    /** A label, and then one cell for each item. */
    public static <T> List<String> row(String label, List<T> items, Function<T, String> cell) {
        return Stream.concat(Stream.of(label), items.stream().map(cell)).toList();
    }
}
