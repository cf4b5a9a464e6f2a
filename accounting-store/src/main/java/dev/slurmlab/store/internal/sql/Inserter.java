package dev.slurmlab.store.internal.sql;

import java.sql.PreparedStatement;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Appends rows to a table, many to a statement. */
public final class Inserter {
    private static final int ROWS_PER_STATEMENT = 64;

    private final Sql sql;
    private final String table;
    private final int width;
    private final @Nullable Object[] values;
    /** The statements for a full set of rows, by the columns that they bind; the rest are NULL throughout. */
    private final Map<Integer, PreparedStatement> full = new HashMap<>();

    private int columnsUsed;
    private int count;

    public Inserter(Sql sql, String table, int width) {
        this.sql = sql;
        this.table = table;
        this.width = width;
        this.values = new Object[width * ROWS_PER_STATEMENT];
    }

    /** Takes a value for each of the table's columns. */
    public void add(@Nullable Object... row) {
        for (int column = 0; column < width; column++) {
            values[count++] = row[column];
            columnsUsed |= row[column] == null ? 0 : 1 << column;
        }
        if (count == values.length) {
            write(full.computeIfAbsent(columnsUsed, unseen -> prepare()));
        }
    }

    public void flush() {
        if (count > 0) {
            write(prepare());
        }
    }

    // Binding is most of the cost, even of a NULL.
    private void write(PreparedStatement statement) {
        int bound = 0;
        for (int row = 0; row < count; row += width) {
            for (int column = 0; column < width; column++) {
                values[bound] = values[row + column];
                bound += columnsUsed >>> column & 1;
            }
        }
        sql.update(statement, values, bound);
        count = 0;
        columnsUsed = 0;
    }

    // OR FAIL spares SQLite the journal with which it could undo part of a statement.
    private PreparedStatement prepare() {
        StringJoiner row = new StringJoiner(",", "(", ")");
        for (int column = 0; column < width; column++) {
            row.add((columnsUsed >>> column & 1) == 0 ? "NULL" : "?");
        }
        return sql.prepare("INSERT OR FAIL INTO " + table + " VALUES " + (row + ",").repeat(count / width - 1) + row);
    }
}
