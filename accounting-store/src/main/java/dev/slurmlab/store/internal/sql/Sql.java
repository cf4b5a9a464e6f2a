package dev.slurmlab.store.internal.sql;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.SQLiteOpenMode;

/** A connection to SQLite whose failures are unchecked and worded for the user. */
public final class Sql implements AutoCloseable {
    /** Makes a value of the current row. */
    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Function<SQLException, RuntimeException> failure;

    private Sql(String address, SQLiteConfig config, Function<SQLException, RuntimeException> failure) {
        this.failure = failure;
        loadNativeLibrary();
        config.setGetGeneratedKeys(false);
        // The driver takes its own lock around every call.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        try {
            connection = config.createConnection("jdbc:sqlite:" + address);
        } catch (SQLException e) {
            throw failure.apply(e);
        }
    }

    /** Nobody else can reach the file yet, so it needs no locks either. */
    public static Sql create(Path file, Function<SQLException, RuntimeException> failure) {
        return new Sql(file.toUri() + "?nolock=1", new SQLiteConfig(), failure);
    }

    /** A published file never changes, so readers need no locks, which many cluster file systems lack. */
    public static Sql read(Path file, Function<SQLException, RuntimeException> failure) {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        return new Sql(file.toUri() + "?immutable=1", config, failure);
    }

    private static void loadNativeLibrary() {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception | LinkageError e) {
            String folder = System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir"));
            throw new InputException(
                    Location.of(folder),
                    "SQLite's native library cannot be unpacked and loaded here; the folder may be full, or mounted noexec",
                    "name another with JAVA_OPTS=-Dorg.sqlite.tmpdir=FOLDER");
        }
    }

    /** Runs statements that have no parameters. */
    public void execute(String script) {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        } catch (SQLException e) {
            throw failure.apply(e);
        }
    }

    public PreparedStatement prepare(String text) {
        try {
            return connection.prepareStatement(text);
        } catch (SQLException e) {
            throw failure.apply(e);
        }
    }

    /** Runs a statement with the first {@code count} of {@code values} as its parameters. */
    void update(PreparedStatement statement, @Nullable Object[] values, int count) {
        try {
            for (int i = 0; i < count; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.executeUpdate();
        } catch (SQLException e) {
            throw failure.apply(e);
        }
    }

    public <T> List<T> list(String query, RowReader<T> reader, Object... parameters) {
        try (Stream<T> rows = stream(query, reader, parameters)) {
            return rows.toList();
        }
    }

    /** The first column of the first row; 0 if that is NULL. */
    public long number(String query) {
        return list(query, row -> row.getLong(1)).get(0);
    }

    /** Reads rows as they are consumed. The statement is closed after the last row, or with the stream. */
    public <T> Stream<T> stream(String query, RowReader<T> reader, Object... parameters) {
        PreparedStatement statement = prepare(query);
        try {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            Rows<T> rows = new Rows<>(statement, statement.executeQuery(), reader);
            return StreamSupport.stream(rows, false).onClose(rows::close);
        } catch (SQLException e) {
            throw failure.apply(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure.apply(e);
        }
    }

    private final class Rows<T> extends Spliterators.AbstractSpliterator<T> {
        private final Statement statement;
        private final ResultSet rows;
        private final RowReader<T> reader;
        private boolean closed;

        Rows(Statement statement, ResultSet rows, RowReader<T> reader) {
            super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
            this.statement = statement;
            this.rows = rows;
            this.reader = reader;
        }

        @Override
        public boolean tryAdvance(Consumer<? super T> action) {
            try {
                if (closed || !rows.next()) {
                    close();
                    return false;
                }
                action.accept(reader.read(rows));
                return true;
            } catch (SQLException e) {
                throw failure.apply(e);
            }
        }

        void close() {
            closed = true;
            try {
                statement.close();
            } catch (SQLException e) {
                throw failure.apply(e);
            }
        }
    }
}
