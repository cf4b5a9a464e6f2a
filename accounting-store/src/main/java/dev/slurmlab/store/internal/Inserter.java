package dev.slurmlab.store.internal;

import java.sql.PreparedStatement;
import org.jspecify.annotations.Nullable;

/** Appends rows to a table, many to a statement. */
final class Inserter {
    private static final int ROWS_PER_STATEMENT = 64;

    private final Sql sql;
    private final String table;
    private final int width;
    private final @Nullable Object[] values;
    private @Nullable PreparedStatement full;
    private int count;

    Inserter(Sql sql, String table, int width) {
        this.sql = sql;
        this.table = table;
        this.width = width;
        this.values = new Object[width * ROWS_PER_STATEMENT];
    }

    /** Takes a value for each of the table's columns. */
    void add(@Nullable Object... row) {
        System.arraycopy(row, 0, values, count, width);
        count += width;
        if (count == values.length) {
            if (full == null) {
                full = prepare();
            }
            write(full);
        }
    }

    void flush() {
        if (count > 0) {
            write(prepare());
        }
    }

    private void write(PreparedStatement statement) {
        sql.update(statement, values, count);
        count = 0;
    }

    // OR FAIL spares SQLite the journal with which it could undo part of a statement.
    private PreparedStatement prepare() {
        String row = "(" + "?,".repeat(width - 1) + "?)";
        return sql.prepare("INSERT OR FAIL INTO " + table + " VALUES " + (row + ",").repeat(count / width - 1) + row);
    }
}
