package dev.slurmlab.store;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.store.internal.sql.Inserter;
import dev.slurmlab.store.internal.sql.Schema;
import dev.slurmlab.store.internal.sql.Sql;
import dev.slurmlab.store.internal.sql.TextMaps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns records into rows of {@code job_rows} and of the tables that it refers to. */
final class JobWriter {
    /** Writing and simulating in turns of this many jobs lets each keep its code in the processor's cache. */
    private static final int TURN = 1024;

    private final List<JobRecord> waiting = new ArrayList<>();
    private final Inserter jobs;
    private final Inserter suspensions;
    private final Kinds<List<@Nullable Object>> owners;
    private final Kinds<List<@Nullable Object>> outcomes;
    private final Kinds<Tres> resources;
    private long count;

    JobWriter(Sql sql) {
        jobs = new Inserter(sql, "job_rows", 17);
        suspensions = new Inserter(sql, "suspensions", 3);
        owners = new Kinds<>(new Inserter(sql, "owner_kinds", 10), Function.identity());
        outcomes = new Kinds<>(new Inserter(sql, "outcome_kinds", 8), Function.identity());
        resources = new Kinds<>(new Inserter(sql, "tres_kinds", 7), JobWriter::amounts);
    }

    /** How a moment is stored: NULL if it has not happened. */
    static @Nullable Long moment(long time) {
        return time < 0 || time >= Times.NEVER ? null : time;
    }

    void add(JobRecord job) {
        count++;
        waiting.add(job);
        if (waiting.size() == TURN) {
            writeWaiting();
        }
    }

    private void writeWaiting() {
        long record = count - waiting.size();
        for (JobRecord job : waiting) {
            write(job, ++record);
        }
        waiting.clear();
    }

    private void write(JobRecord job, long record) {
        // SQLite numbers the rows just as they are counted here.
        jobs.add(
                null,
                job.id(),
                job.displayId().equals(Long.toString(job.id())) ? null : job.displayId(),
                unless(0, job.label()),
                job.name(),
                moment(job.submit()),
                moment(job.eligible()),
                moment(job.start()),
                moment(job.end()),
                unless(0, job.timeLimit() >= Durations.UNLIMITED ? Schema.UNLIMITED : job.timeLimit()),
                job.priority(),
                job.nodeList(),
                owners.idOf(owner(job)),
                outcomes.idOf(outcome(job)),
                resources.idOf(job.requested()),
                resources.idOf(job.allocated()),
                job.columns().isEmpty() ? null : TextMaps.write(job.columns()));
        for (TimeSpan span : job.suspensions()) {
            suspensions.add(record, span.start(), moment(span.end()));
        }
    }

    long count() {
        return count;
    }

    void flush() {
        writeWaiting();
        List.of(jobs, suspensions, owners.table, outcomes.table, resources.table)
                .forEach(Inserter::flush);
    }

    private static List<@Nullable Object> owner(JobRecord job) {
        return Arrays.asList(
                job.user(),
                unless(-1, job.uid()),
                job.group(),
                unless(-1, job.gid()),
                job.account(),
                job.partition(),
                job.qos(),
                job.reservation(),
                job.constraints());
    }

    private static List<@Nullable Object> outcome(JobRecord job) {
        return Arrays.asList(
                job.state().name(),
                job.exitCode(),
                job.signal(),
                job.reason(),
                job.startedBy().name(),
                job.restarts(),
                job.requeued() ? 1 : 0);
    }

    private static List<@Nullable Object> amounts(Tres tres) {
        return Arrays.asList(
                tres.toString(),
                tres.get(Tres.CPU),
                tres.get(Tres.NODE),
                tres.get(Tres.MEM),
                tres.get(Tres.GPU),
                tres.get(Tres.BILLING));
    }

    private static @Nullable Long unless(long unknown, long value) {
        return value == unknown ? null : value;
    }

    /** Numbers the values that many jobs share. To bound memory it forgets, so a value may get a second row. */
    private static final class Kinds<K> {
        private static final int REMEMBERED = 1 << 15;

        final Inserter table;
        private final Function<K, List<@Nullable Object>> columns;
        private final Map<K, Integer> ids = new HashMap<>();
        private int last;
        private @Nullable K latest;
        private Integer latestId = 0;

        Kinds(Inserter table, Function<K, List<@Nullable Object>> columns) {
            this.table = table;
            this.columns = columns;
        }

        Integer idOf(K value) {
            if (!value.equals(latest)) {
                latestId = lookUp(value);
                latest = value;
            }
            return latestId;
        }

        private Integer lookUp(K value) {
            Integer id = ids.get(value);
            if (id == null) {
                if (ids.size() == REMEMBERED) {
                    ids.clear();
                }
                id = ++last;
                ids.put(value, id);
                List<@Nullable Object> row = new ArrayList<>(columns.apply(value));
                row.add(0, id);
                table.add(row.toArray());
            }
            return id;
        }
    }
}
