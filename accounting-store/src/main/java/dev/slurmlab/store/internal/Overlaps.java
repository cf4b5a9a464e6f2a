package dev.slurmlab.store.internal;

/** Reconciles the records that came from several exports of one history. */
final class Overlaps {
    private static final String FIND_REPEATED =
            "CREATE TEMP TABLE repeated AS SELECT job_id FROM job_rows GROUP BY job_id HAVING count(*) > 1";
    private static final String REPEATED = "repeated CROSS JOIN job_rows a ON a.job_id = repeated.job_id";

    // The earlier export may have caught a job, or the rest of an array, before it ended.
    private static final String DROP_DUPLICATES = """
            DELETE FROM job_rows WHERE record IN (SELECT a.record FROM %s
              WHERE EXISTS (SELECT 1 FROM job_rows b WHERE b.job_id = a.job_id AND b.submit_time IS a.submit_time
                AND (b.display_id IS a.display_id OR a.end_time IS NULL AND instr(a.display_id, '[')) AND %s
                AND (a.end_time IS NULL OR b.start_time IS a.start_time)
                AND (b.end_time NOT NULL, b.start_time NOT NULL, b.record)
                  > (a.end_time NOT NULL, a.start_time NOT NULL, a.record)));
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

    static void resolve(Sql sql) {
        sql.execute(FIND_REPEATED);
        sql.execute(DROP_DUPLICATES.formatted(REPEATED, sameCluster("b", "a")));
        sql.execute(LINK_RUNS.formatted(REPEATED, sameJob("b", "a")));
    }

    /** Whether two other rows are runs of one job. An export without JobIDRaw gives all tasks of an array one id. */
    static String sameJob(String one, String other) {
        return one + ".job_id = " + other + ".job_id AND " + one + ".record <> " + other + ".record AND " + one
                + ".display_id IS " + other + ".display_id AND " + sameCluster(one, other);
    }

    private static String sameCluster(String one, String other) {
        return "ifnull(json_extract(" + one + ".columns, '$.Cluster') = json_extract(" + other
                + ".columns, '$.Cluster'), 1)";
    }
}
