package dev.slurmlab.store.query;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.store.internal.sql.Schema;
import dev.slurmlab.store.internal.sql.Sql;
import dev.slurmlab.store.internal.sql.TextMaps;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes records of the rows that {@link #SELECT} gives. For one thread. */
final class JobReader implements Sql.RowReader<JobRecord> {
    static final String SELECT = """
            SELECT j.job_id, j.display_id, j.label, j.name, ifnull(j.submit_time, -1), ifnull(j.eligible_time, -1),
              ifnull(j.start_time, -1), ifnull(j.end_time, -1), j.time_limit_s, j.priority, j.node_list, j.owner,
              j.outcome, j.requested, j.allocated, j.columns,
              (SELECT s.record FROM suspensions s WHERE s.record = j.record)
            FROM job_rows j
            """;

    static final String SELECT_OWNERS = "SELECT user, ifnull(uid, -1), group_name, ifnull(gid, -1), account,"
            + " partition_name, qos, reservation, constraints FROM owner_kinds";

    private final Sql sql;
    private final Kinds<JobRecord> owners = new Kinds<>(SELECT_OWNERS, JobReader::owner);
    private final Kinds<JobRecord> outcomes = new Kinds<>(
            "SELECT state, exit_code, signal, reason, started_by, restarts, requeued FROM outcome_kinds",
            JobReader::outcome);
    private final Kinds<Tres> resources = new Kinds<>("SELECT tres FROM tres_kinds", JobReader::tres);

    JobReader(Sql sql) {
        this.sql = sql;
    }

    /** Reads a span from two columns, of which the second is NULL while the span is open. */
    static TimeSpan span(ResultSet row, int column) throws SQLException {
        long start = row.getLong(column);
        long end = row.getLong(column + 1);
        return new TimeSpan(start, row.wasNull() ? Times.NEVER : Math.max(start, end));
    }

    static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    @Override
    public JobRecord read(ResultSet row) throws SQLException {
        long id = row.getLong(1);
        String displayId = row.getString(2);
        long timeLimit = row.getLong(9);
        JobRecord outcome = outcomes.get(row.getInt(13));
        return owners.get(row.getInt(12)).toBuilder()
                .id(id)
                .displayId(displayId == null ? Long.toString(id) : displayId)
                .label(row.getLong(3))
                .name(text(row, 4))
                .submit(row.getLong(5))
                .eligible(row.getLong(6))
                .start(row.getLong(7))
                .end(row.getLong(8))
                .timeLimit(timeLimit == Schema.UNLIMITED ? Durations.UNLIMITED : timeLimit)
                .priority(row.getLong(10))
                .nodeList(text(row, 11))
                .state(outcome.state())
                .exitCode(outcome.exitCode())
                .signal(outcome.signal())
                .reason(outcome.reason())
                .startedBy(outcome.startedBy())
                .restarts(outcome.restarts())
                .requeued(outcome.requeued())
                .requested(resources.get(row.getInt(14)))
                .allocated(resources.get(row.getInt(15)))
                .columns(TextMaps.read(row.getString(16)))
                .suspensions(suspensions(row.getLong(17)))
                .build();
    }

    private List<TimeSpan> suspensions(long record) {
        String query = "SELECT start_time, end_time FROM suspensions WHERE record = ? ORDER BY rowid";
        return record == 0 ? List.of() : sql.list(query, row -> span(row, 1), record);
    }

    static JobRecord owner(ResultSet row) throws SQLException {
        return JobRecord.builder(0)
                .user(text(row, 1))
                .uid(row.getLong(2))
                .group(text(row, 3))
                .gid(row.getLong(4))
                .account(text(row, 5))
                .partition(text(row, 6))
                .qos(text(row, 7))
                .reservation(text(row, 8))
                .constraints(text(row, 9))
                .build();
    }

    private static JobRecord outcome(ResultSet row) throws SQLException {
        try {
            return JobRecord.builder(0)
                    .state(JobState.valueOf(text(row, 1)))
                    .exitCode(row.getInt(2))
                    .signal(row.getInt(3))
                    .reason(text(row, 4))
                    .startedBy(JobRecord.StartedBy.valueOf(text(row, 5)))
                    .restarts(row.getInt(6))
                    .requeued(row.getBoolean(7))
                    .build();
        } catch (IllegalArgumentException e) {
            throw new SQLException("a job has an unknown state", e);
        }
    }

    private static Tres tres(ResultSet row) throws SQLException {
        try {
            return Tres.parse(text(row, 1));
        } catch (InputException e) {
            throw new SQLException(e.problem(), e);
        }
    }

    /** Reads the rows of one of the shared tables when they are first wanted, and remembers the recent ones. */
    private final class Kinds<T> {
        private static final int REMEMBERED = 1 << 15;

        private final String query;
        private final Sql.RowReader<T> reader;
        private final Map<Integer, T> known = new HashMap<>();
        private @Nullable PreparedStatement statement;

        Kinds(String select, Sql.RowReader<T> reader) {
            this.query = select + " WHERE id = ?";
            this.reader = reader;
        }

        T get(int id) throws SQLException {
            T value = known.get(id);
            if (value == null) {
                if (known.size() == REMEMBERED) {
                    known.clear();
                }
                value = load(id);
                known.put(id, value);
            }
            return value;
        }

        private T load(int id) throws SQLException {
            if (statement == null) {
                statement = sql.prepare(query);
            }
            statement.setInt(1, id);
            try (ResultSet row = statement.executeQuery()) {
                if (!row.next()) {
                    throw new SQLException("a job refers to a missing row");
                }
                return reader.read(row);
            }
        }
    }
}
