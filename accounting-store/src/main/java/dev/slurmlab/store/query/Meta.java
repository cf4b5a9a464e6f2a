package dev.slurmlab.store.query;

/** The keys of the table {@code meta} that the store itself reads. */
public final class Meta {
    public static final String CLUSTER = "cluster";

    /** The clusters that an import's records name, in lower case. */
    public static final String CLUSTERS = "exported_clusters";

    public static final String RELEASE = "slurm_version";

    /** The columns of an import's exports, one a line. */
    public static final String COLUMNS = "exported_columns";

    /** How many rows of the input could not be read; absent if none. */
    public static final String ROWS_LEFT_OUT = "rows_left_out";

    /** The time in which a job must be submitted to count; the second key is absent if that has no end. */
    public static final String FROM = "window_from";

    public static final String UNTIL = "window_until";

    /** Begins the key of each metric of the whole run that a listener plugin gave. */
    public static final String METRIC = "metric.";

    public static final String SOURCE = "source";
    public static final String IMPORTED = "import";
    public static final String SIMULATED = "simulation";
    public static final String BEGAN = "began";
    public static final String ENDED = "ended";
    public static final String TOTAL = "total_tres";
    public static final String TRACKED = "accounting_storage_tres";
    public static final String RECORDS = "records";
    public static final String DUPLICATES = "duplicates";
    public static final String FILES = "files";

    private Meta() {}
}
