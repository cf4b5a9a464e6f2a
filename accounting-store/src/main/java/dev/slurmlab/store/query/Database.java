package dev.slurmlab.store.query;

import static dev.slurmlab.store.query.JobReader.span;
import static dev.slurmlab.store.query.JobReader.text;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.store.internal.sql.Schema;
import dev.slurmlab.store.internal.sql.Sql;
import dev.slurmlab.store.internal.sql.StoredInputs;
import dev.slurmlab.store.internal.sql.TextMaps;
import dev.slurmlab.store.output.Staging;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** An open run.db and the queries on it: those of the public RunStore, and those that only our own commands need. */
public final class Database implements AutoCloseable {
    public static final String FILE_NAME = "run.db";
    /** Beside it, for a listing. It can be made again from the run. */
    public static final String PREDICTIONS = "predictions.tsv";

    /** Makes a value of a refused submission. */
    @FunctionalInterface
    public interface RejectionFactory<T> {
        T of(long time, long label, String name, String user, String message, String detail);
    }

    private final Sql sql;
    private final Map<String, String> meta;
    private final Path file;

    private Database(Path file) {
        this.file = file;
        this.sql = Sql.read(file, this::unreadable);
        try {
            checkFormat();
            meta = map("SELECT key, value FROM meta", row -> text(row, 2));
        } catch (RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    /** Opens the run in a folder, or the file that {@code dir} names. */
    public static Database open(Path dir) {
        return new Database(locate(dir));
    }

    /** The file that {@link #open} reads. */
    public static Path locate(Path dir) {
        for (Path file :
                List.of(dir.resolve(FILE_NAME), dir, Staging.setAside(dir).resolve(FILE_NAME))) {
            if (Files.isRegularFile(file)) {
                if (!Files.isReadable(file)) {
                    throw new InputException(Location.of(file.toString()), "cannot be read", "check its permissions");
                }
                return file;
            }
        }
        throw new InputException(
                Location.of(dir.toString()),
                Files.exists(dir) ? "is not a run: it has no readable " + FILE_NAME : "there is no such run",
                "name a folder that slurmlab run --out or slurmlab import --out has made");
    }

    public Map<String, Double> metrics() {
        Map<String, Double> metrics = new TreeMap<>();
        meta.forEach((key, value) -> {
            if (key.startsWith(Meta.METRIC)) {
                metrics.put(key.substring(Meta.METRIC.length()), Double.valueOf(value));
            }
        });
        return metrics;
    }

    public Optional<String> meta(String key) {
        return Optional.ofNullable(meta.get(key));
    }

    public long began() {
        return metaNumber(Meta.BEGAN);
    }

    public long ended() {
        return metaNumber(Meta.ENDED);
    }

    public long jobCount() {
        return metaNumber(Meta.RECORDS);
    }

    /** How many records an import dropped as repeats. */
    public long duplicates() {
        return metaNumber(Meta.DUPLICATES);
    }

    public long lastSubmission() {
        return sql
                .list(
                        "SELECT max(submit_time) FROM jobs WHERE restarts = 0 UNION SELECT max(time) FROM rejections",
                        row -> row.getObject(1) == null ? Times.UNKNOWN : row.getLong(1))
                .stream()
                .reduce(Times.UNKNOWN, Math::max);
    }

    public boolean isImported() {
        return Meta.IMPORTED.equals(meta.get(Meta.SOURCE));
    }

    public String clusterName() {
        return meta.getOrDefault(Meta.CLUSTER, "");
    }

    public Tres total() {
        return Tres.parse(meta.getOrDefault(Meta.TOTAL, ""));
    }

    /** The release of Slurm whose spellings the run has; empty if that is unknown. */
    public Optional<Release> release() {
        return meta(Meta.RELEASE).map(Release::parse);
    }

    /** The entries of AccountingStorageTRES, in lower case. */
    public List<String> trackedTres() {
        return Stream.of(meta.getOrDefault(Meta.TRACKED, "").split(",", -1))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    public Map<String, Tres> partitionTotals() {
        return map("SELECT name, tres FROM partitions ORDER BY rowid", row -> Tres.parse(text(row, 2)));
    }

    /** Each node's resources, in Slurm's order of nodes. */
    public Map<String, Tres> nodes() {
        return map("SELECT name, cpus, mem_mb, gres FROM nodes ORDER BY rowid", Database::nodeResources);
    }

    /** The associations without their limits, each after its parent. An association's id is its position from 1. */
    public List<Association> associations() {
        return sql.list(
                "SELECT account, parent, user, partition_name, shares FROM associations ORDER BY id",
                row -> Association.ofAccount(text(row, 1), text(row, 2))
                        .user(text(row, 3))
                        .partition(text(row, 4))
                        .shares(row.getLong(5))
                        .build());
    }

    /** The names of the QOS. The id of each is its position from 1. */
    public List<String> qosNames() {
        return sql.list("SELECT name FROM qos ORDER BY id", row -> text(row, 1));
    }

    public List<String> inputNames() {
        return sql.list("SELECT name FROM inputs WHERE part = 0 ORDER BY name", row -> text(row, 1));
    }

    public InputStream input(String name) {
        if (!inputNames().contains(name)) {
            throw new InputException(
                    Location.of(file.toString()),
                    "has no stored " + name,
                    isImported() ? "use a simulated run, or import with --config" : "make the run again");
        }
        return new StoredInputs.Source(sql, name);
    }

    /** Every record, in the order of writing. */
    public Stream<JobRecord> jobs() {
        return sql.stream(JobReader.SELECT + "ORDER BY j.record", new JobReader(sql));
    }

    /** The chosen records, in submit order. */
    public Stream<JobRecord> jobs(JobQuery query) {
        return sql.stream(
                JobReader.SELECT + "WHERE " + query.condition(isImported()) + JobQuery.ORDER, new JobReader(sql));
    }

    /** The columns that the exports of an imported history had, by sacct's names. */
    public List<String> exportedColumns() {
        return meta.getOrDefault(Meta.COLUMNS, "").lines().toList();
    }

    /** Otherwise empty records that have every combination of user, account, partition and QOS in the run. */
    public Stream<JobRecord> owners() {
        return sql.stream(JobReader.SELECT_OWNERS, JobReader::owner);
    }

    public <T> List<T> rejections(RejectionFactory<T> factory) {
        return sql.list(
                "SELECT time, label, name, user, message, detail FROM rejections ORDER BY rowid",
                row -> factory.of(
                        row.getLong(1), row.getLong(2), text(row, 3), text(row, 4), text(row, 5), text(row, 6)));
    }

    public List<NodeOutage> outages() {
        return outages("IS NOT");
    }

    public List<NodeOutage> poweredDown() {
        return outages("IS");
    }

    private List<NodeOutage> outages(String test) {
        return sql.list(
                "SELECT node, start_time, end_time, state, reason FROM outages WHERE state " + test + " '"
                        + Schema.POWERED_DOWN + "' ORDER BY rowid",
                row -> new NodeOutage(text(row, 1), span(row, 2), text(row, 4), text(row, 5)));
    }

    public List<Reservation> reservations() {
        return sql.list(
                "SELECT name, start_time, end_time, node_list, options FROM reservations ORDER BY rowid",
                row -> new Reservation(text(row, 1), span(row, 2), text(row, 4), options(text(row, 5))));
    }

    public Stream<CycleStats> cycles() {
        return sql.stream(
                "SELECT time, queue_length, depth, tested, table_size, started, seconds FROM cycles ORDER BY rowid",
                row -> new CycleStats(
                        row.getLong(1),
                        row.getInt(2),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getInt(6),
                        row.getDouble(7)));
    }

    @Override
    public void close() {
        sql.close();
    }

    private void checkFormat() {
        long format = sql.number("PRAGMA user_version");
        if (sql.number("PRAGMA application_id") != Schema.APPLICATION_ID || format < 1) {
            throw damaged("slurmlab did not write it, or did not finish");
        }
        if (format > Schema.FORMAT) {
            throw new InputException(
                    Location.of(file.toString()),
                    "was written by a newer slurmlab: it has format " + format
                            + ", and this release reads up to format " + Schema.FORMAT,
                    "use a newer slurmlab");
        }
        // SQLite would read a last page that was cut short as if it ended in zeros.
        if (file.toFile().length() % sql.number("PRAGMA page_size") != 0) {
            throw damaged("it is cut short");
        }
    }

    private long metaNumber(String key) {
        try {
            return Long.parseLong(meta.getOrDefault(key, ""));
        } catch (NumberFormatException e) {
            throw damaged("its table meta has no number for " + key);
        }
    }

    /** A map from the first column to what {@code value} reads. */
    private <T> Map<String, T> map(String query, Sql.RowReader<T> value) {
        Map<String, T> map = new LinkedHashMap<>();
        sql.list(query, row -> Map.entry(text(row, 1), value.read(row)))
                .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(map);
    }

    private static Tres nodeResources(ResultSet row) throws SQLException {
        Tres tres = Tres.NONE
                .with(Tres.CPU, row.getLong(2))
                .with(Tres.MEM, row.getLong(3))
                .with(Tres.NODE, 1);
        for (String gres : text(row, 4).toLowerCase(Locale.ROOT).split(",", -1)) {
            int last = gres.lastIndexOf(':');
            if (last > 0) {
                long count = Tres.parseCount(gres.substring(last + 1));
                for (int end : new TreeSet<>(List.of(gres.indexOf(':'), last))) {
                    String name = "gres/" + gres.substring(0, end);
                    tres = tres.with(name, tres.get(name) + count);
                }
            }
        }
        return tres;
    }

    private static Settings options(String json) throws SQLException {
        Settings options = Settings.NONE;
        for (Map.Entry<String, String> option : TextMaps.read(json).entrySet()) {
            options = options.with(option.getKey(), option.getValue());
        }
        return options;
    }

    private RuntimeException unreadable(SQLException cause) {
        InputException failure =
                damaged(String.valueOf(cause.getMessage()).replaceFirst("^\\[\\w+] .*?\\((.*)\\)$", "$1"));
        failure.initCause(cause);
        return failure;
    }

    private InputException damaged(String how) {
        return new InputException(
                Location.of(file.toString()),
                "is damaged or is not a run (" + how + ")",
                "restore it from a copy, or remove it and make it again");
    }
}
