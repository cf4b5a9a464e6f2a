package dev.slurmlab.store.internal.sql;

/** The layout of run.db. docs/run-db.md says which parts are public; a change to those needs a new format. */
public final class Schema {
    public static final int FORMAT = 1;

    /** "SLAB", in SQLite's header. */
    public static final int APPLICATION_ID = 0x534c4142;

    // Binding values is most of the cost of writing, so what repeats among jobs is kept once, in the *_kinds tables.
    public static final String TABLES = """
            CREATE TABLE meta(key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
            CREATE TABLE inputs(name TEXT NOT NULL, part INTEGER NOT NULL, gzip BLOB NOT NULL, PRIMARY KEY(name, part));
            CREATE TABLE nodes(name TEXT, cpus INTEGER, mem_mb INTEGER, gres TEXT, features TEXT);
            CREATE TABLE partitions(name TEXT, node_list TEXT, tres TEXT,
              cpus INTEGER, nodes INTEGER, mem_mb INTEGER, gpus INTEGER);
            CREATE TABLE associations(id INTEGER PRIMARY KEY, account TEXT, parent TEXT, user TEXT, partition_name TEXT,
              shares INTEGER);
            CREATE TABLE qos(id INTEGER PRIMARY KEY, name TEXT);
            CREATE TABLE rejections(time INTEGER, label INTEGER, name TEXT, user TEXT, message TEXT, detail TEXT);
            CREATE TABLE outages(node TEXT, start_time INTEGER, end_time INTEGER, state TEXT, reason TEXT);
            CREATE TABLE reservations(name TEXT, start_time INTEGER, end_time INTEGER, node_list TEXT, options TEXT);
            CREATE TABLE cycles(time INTEGER, queue_length INTEGER, depth INTEGER, tested INTEGER, table_size INTEGER,
              started INTEGER, seconds REAL);
            CREATE TABLE suspensions(record INTEGER NOT NULL, start_time INTEGER NOT NULL, end_time INTEGER);
            CREATE INDEX suspensions_by_record ON suspensions(record);
            CREATE TABLE owner_kinds(id INTEGER PRIMARY KEY, user TEXT, uid INTEGER, group_name TEXT, gid INTEGER,
              account TEXT, partition_name TEXT, qos TEXT, reservation TEXT, constraints TEXT);
            CREATE TABLE outcome_kinds(id INTEGER PRIMARY KEY, state TEXT, exit_code INTEGER, signal INTEGER,
              reason TEXT, started_by TEXT, restarts INTEGER, requeued INTEGER);
            CREATE TABLE tres_kinds(id INTEGER PRIMARY KEY, tres TEXT,
              cpus INTEGER, nodes INTEGER, mem_mb INTEGER, gpus INTEGER, billing INTEGER);
            CREATE TABLE job_rows(record INTEGER PRIMARY KEY, job_id INTEGER, display_id TEXT, label INTEGER, name TEXT,
              submit_time INTEGER, eligible_time INTEGER, start_time INTEGER, end_time INTEGER, time_limit_s INTEGER,
              priority INTEGER, node_list TEXT, owner INTEGER, outcome INTEGER, requested INTEGER, allocated INTEGER,
              columns TEXT);
            CREATE TABLE span_rows(phase INTEGER, class INTEGER, start_time INTEGER, record INTEGER, length INTEGER,
              PRIMARY KEY(phase, class, start_time, record, length)) WITHOUT ROWID;
            """;

    public static final String VIEWS = """
            CREATE VIEW jobs AS SELECT j.record, j.job_id, coalesce(j.display_id, CAST(j.job_id AS TEXT)) AS display_id,
              j.label, j.name, o.user, o.uid, o.group_name, o.gid, o.account, o.partition_name, o.qos, o.reservation,
              o.constraints, j.submit_time, j.eligible_time, j.start_time, j.end_time,
              max(0, j.start_time - coalesce(j.eligible_time, j.submit_time)) AS wait_s,
              max(0, j.end_time - j.start_time - coalesce((SELECT sum(coalesce(s.end_time, j.end_time) - s.start_time)
                FROM suspensions s WHERE s.record = j.record), 0)) AS elapsed_s,
              j.time_limit_s, c.state, c.exit_code, c.signal, c.reason, c.started_by, c.restarts, c.requeued, j.priority,
              r.tres AS req_tres, r.cpus AS req_cpus, r.nodes AS req_nodes, r.mem_mb AS req_mem_mb, r.gpus AS req_gpus,
              a.tres AS alloc_tres, a.cpus AS alloc_cpus, a.nodes AS alloc_nodes, a.mem_mb AS alloc_mem_mb,
              a.gpus AS alloc_gpus, a.billing AS alloc_billing, j.node_list, j.columns
            FROM job_rows j LEFT JOIN owner_kinds o ON o.id = j.owner LEFT JOIN outcome_kinds c ON c.id = j.outcome
              LEFT JOIN tres_kinds r ON r.id = j.requested LEFT JOIN tres_kinds a ON a.id = j.allocated;
            CREATE VIEW spans AS SELECT record,
              CASE phase WHEN 0 THEN 'INELIGIBLE' WHEN 1 THEN 'PENDING' WHEN 2 THEN 'RUNNING' ELSE 'SUSPENDED' END AS phase,
              start_time, start_time + nullif(length, -1) AS end_time
            FROM span_rows;
            """;

    // CAST reads the leading number of 12_3 or 12+1, which is the id of the whole array or heterogeneous job.
    public static final String INDEXES = """
            CREATE INDEX jobs_by_id ON job_rows(job_id);
            CREATE INDEX jobs_by_parent ON job_rows(CAST(display_id AS INTEGER)) WHERE display_id IS NOT NULL;
            """;

    /** How an unlimited time limit is stored. */
    public static final long UNLIMITED = -1;

    private Schema() {}

    /** The state, in the table of outages, of a node that was only switched off. */
    public static final String POWERED_DOWN = "POWERED_DOWN";
}
