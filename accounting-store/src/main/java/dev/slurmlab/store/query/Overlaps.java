package dev.slurmlab.store.query;

import dev.slurmlab.store.internal.sql.Sql;
import java.util.List;

/** Reconciles the records that came from several exports of one history. */
public final class Overlaps {
    private static final String FIND_REPEATED =
            "CREATE TEMP TABLE repeated AS SELECT job_id FROM job_rows GROUP BY job_id HAVING count(*) > 1";
    private static final String REPEATED = "repeated CROSS JOIN job_rows a ON a.job_id = repeated.job_id";

    // Exports agree on JobID, whether or not they have JobIDRaw. Some sites give all tasks of an array one JobID, so
    // a row may have siblings in its export; those that are alike in all times are told apart by number.
    private static final String FIND_SIGHTINGS = """
            CREATE TEMP TABLE sightings AS SELECT *, count(*) OVER siblings AS sibling_count,
              count(end_time) OVER siblings AS ended, count(start_time) OVER siblings AS started,
              row_number() OVER (PARTITION BY id, submit_time, cluster, export, start_time, end_time) AS nth
              FROM (SELECT record, coalesce(display_id, CAST(job_id AS TEXT)) AS id, submit_time, start_time, end_time,
                json_extract(columns, '$.Cluster') AS cluster,
                (SELECT max(preceding_records) FROM exports WHERE preceding_records < record) AS export,
                ifnull(job_id <> CAST(display_id AS INTEGER), 0) AS has_raw_id
                FROM job_rows WHERE display_id IS NULL AND job_id IN repeated OR display_id IN
                  (SELECT display_id FROM job_rows WHERE display_id NOT NULL GROUP BY display_id HAVING count(*) > 1))
              WINDOW siblings AS (PARTITION BY id, submit_time, cluster, export);
            CREATE INDEX sightings_by_run ON sightings(id, submit_time, start_time);
            """;

    private static final String IN_A_FURTHER_EXPORT = """
            SELECT 1 FROM sightings b WHERE b.id = a.id AND b.submit_time IS a.submit_time AND b.export <> a.export
              AND ifnull(b.cluster = a.cluster, 1)
              AND (b.ended, b.started, b.has_raw_id, b.export) > (a.ended, a.started, a.has_raw_id, a.export)
            """;

    // The earlier export may have caught a job before it ended.
    private static final String DROP_DUPLICATES = """
            DELETE FROM job_rows WHERE record IN (SELECT record FROM sightings a
              WHERE a.end_time IS NULL AND EXISTS (%1$s)
                OR EXISTS (%1$s AND b.start_time IS a.start_time
                  AND (max(a.sibling_count, b.sibling_count) = 1 OR b.end_time IS a.end_time AND b.nth = a.nth)));
            """;

    // The pending rest of an array, such as 3_[1,4-8:2], is out of date once one of its tasks has another row.
    private static final String DROP_STALE_ARRAYS = """
            CREATE TEMP TABLE task_ranges AS SELECT record, CAST(value AS INTEGER) AS low,
              CAST(substr(value, instr(value, '-') + 1) AS INTEGER) AS high,
              iif(instr(value, ':'), CAST(substr(value, instr(value, ':') + 1) AS INTEGER), 1) AS step
              FROM job_rows,
                json_each('[' || replace(json_quote(substr(display_id, instr(display_id, '[') + 1)), ',', '","') || ']')
              WHERE end_time IS NULL AND instr(display_id, '[');
            DELETE FROM job_rows WHERE record IN (SELECT a.record FROM task_ranges r JOIN job_rows a USING (record)
              WHERE EXISTS (SELECT 1 FROM job_rows b WHERE b.display_id IS NOT NULL
                AND CAST(b.display_id AS INTEGER) = CAST(a.display_id AS INTEGER) AND b.submit_time IS a.submit_time
                AND %1$s BETWEEN r.low AND r.high AND (%1$s - r.low) %% r.step = 0 AND %3$s
                AND (NOT instr(b.display_id, '[') OR b.end_time NOT NULL OR %1$s > %2$s
                  OR %4$s = %5$s AND b.record > a.record)));
            DELETE FROM suspensions WHERE record NOT IN (SELECT record FROM job_rows);
            """;

    // The runs of a requeued job may each be the only one in their export.
    private static final String LINK_RUNS = """
            CREATE TEMP TABLE links AS SELECT a.record, a.outcome,
              (SELECT max(id) FROM outcome_kinds) + a.record AS new_outcome,
              (SELECT count(*) FROM job_rows b WHERE %2$s AND b.submit_time < a.submit_time) AS earlier,
              EXISTS (SELECT 1 FROM job_rows b WHERE %2$s AND b.submit_time > a.submit_time) AS later
              FROM %1$s;
            INSERT INTO outcome_kinds SELECT new_outcome, state, exit_code, signal, reason, started_by,
              max(restarts, earlier), max(requeued, later)
              FROM links JOIN outcome_kinds ON id = outcome WHERE earlier > restarts OR later > requeued;
            UPDATE job_rows SET outcome = new_outcome FROM links JOIN outcome_kinds ON id = new_outcome
              WHERE job_rows.record = links.record;
            """;

    private Overlaps() {}

    /** {@code exports} has, for each export, the number of records before it. */
    public static void resolve(Sql sql, List<Long> exports) {
        sql.execute(FIND_REPEATED);
        if (exports.size() > 1) {
            sql.execute("CREATE TEMP TABLE exports(preceding_records INTEGER PRIMARY KEY)");
            exports.forEach(before -> sql.execute("INSERT OR IGNORE INTO exports VALUES (" + before + ")"));
            sql.execute(FIND_SIGHTINGS + DROP_DUPLICATES.formatted(IN_A_FURTHER_EXPORT));
        }
        sql.execute(DROP_STALE_ARRAYS.formatted(
                firstTask("b"), firstTask("a"), sameCluster("b", "a"), withoutThrottle("b"), withoutThrottle("a")));
        sql.execute(LINK_RUNS.formatted(REPEATED, sameJob("b", "a")));
    }

    /** Whether two other rows are runs of one job. An export without JobIDRaw gives all tasks of an array one id. */
    static String sameJob(String one, String other) {
        return one + ".job_id = " + other + ".job_id AND " + one + ".record <> " + other + ".record AND " + one
                + ".display_id IS " + other + ".display_id AND " + sameCluster(one, other);
    }

    private static String firstTask(String row) {
        return "CAST(ltrim(substr(%1$s.display_id, instr(%1$s.display_id, '_')), '_[') AS INTEGER)".formatted(row);
    }

    private static String withoutThrottle(String row) {
        return "substr(%1$s.display_id, 1, instr(replace(%1$s.display_id, ']', '%%'), '%%') - 1)".formatted(row);
    }

    private static String sameCluster(String one, String other) {
        return "ifnull(json_extract(" + one + ".columns, '$.Cluster') = json_extract(" + other
                + ".columns, '$.Cluster'), 1)";
    }
}
