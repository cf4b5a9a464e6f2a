package dev.slurmlab.store;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.store.internal.sql.Inserter;
import dev.slurmlab.store.internal.sql.Schema;
import dev.slurmlab.store.internal.sql.Sql;
import dev.slurmlab.store.internal.sql.StoredInputs;
import dev.slurmlab.store.internal.sql.TextMaps;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.Meta;
import dev.slurmlab.store.query.Overlaps;
import dev.slurmlab.store.query.SpanIndex;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fills a database in a staging folder, and publishes the folder at the commit. It is one transaction without a journal:
 * a file that was not finished is thrown away.
 */
final class RunWriter implements RunStore.Writer {
    private final Staging staging;
    private final Sql sql;
    private final JobWriter jobs;
    private final Map<String, Inserter> tables = new LinkedHashMap<>();
    private final Map<String, String> meta = new TreeMap<>();
    private final Map<String, OutputStream> inputs = new LinkedHashMap<>();
    private final List<Long> exports = new ArrayList<>();
    private boolean imported;
    private long earliest = Times.NEVER;
    private long latest;

    private RunWriter(Staging staging, Path dir) {
        this.staging = staging;
        sql = Sql.create(staging.folder().resolve(Database.FILE_NAME), e -> cannotWrite(dir, e));
        jobs = new JobWriter(sql);
        try {
            sql.execute("PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    + " PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -16384; BEGIN;" + Schema.TABLES);
        } catch (RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    static RunWriter begin(Path dir, Output output) {
        Staging staging = output.claim(dir, new RunFolder());
        try {
            staging.check();
            return new RunWriter(staging, dir);
        } catch (RuntimeException e) {
            staging.close();
            throw e;
        }
    }

    @Override
    public Path folder() {
        return staging.folder();
    }

    @Override
    public void meta(String key, String value) {
        meta.put(key, value);
    }

    @Override
    public OutputStream input(String name) {
        if (inputs.containsKey(name)) {
            throw new IllegalArgumentException("the input " + name + " is already stored");
        }
        OutputStream stream = new StoredInputs.Sink(sql, name);
        inputs.put(name, stream);
        return stream;
    }

    @Override
    public void markImported() {
        imported = true;
        exports.add(jobs.count());
    }

    @Override
    public void began(Site site, long time) {
        meta(Meta.BEGAN, Long.toString(time));
        meta(Meta.CLUSTER, site.settings().text("ClusterName", "").toLowerCase(Locale.ROOT));
        meta(Meta.TOTAL, site.cluster().total().toString());
        meta(Meta.RELEASE, site.release().toString());
        meta(Meta.TRACKED, site.settings().text("AccountingStorageTRES", "").toLowerCase(Locale.ROOT));
        addMachine(site.cluster());
        addAccounts(site.accounts());
    }

    @Override
    public void window(TimeSpan counted) {
        meta(Meta.FROM, Long.toString(counted.start()));
        if (counted.end() < Times.NEVER) {
            meta(Meta.UNTIL, Long.toString(counted.end()));
        }
    }

    @Override
    public void ended(long time) {
        latest = Math.max(latest, time);
    }

    @Override
    public void measured(Map<String, Double> metrics) {
        metrics.forEach((name, value) -> meta(Meta.METRIC + name, value.toString()));
    }

    @Override
    public void recorded(JobRecord job) {
        jobs.add(job);
        saw(job.submit());
        saw(job.start());
        saw(job.end());
    }

    @Override
    public void rejected(Rejection rejection) {
        Submission job = rejection.submission();
        insert(
                "rejections",
                rejection.time(),
                job.label() == 0 ? null : job.label(),
                job.request().name(),
                job.request().user(),
                rejection.message(),
                rejection.detail());
    }

    @Override
    public void outage(NodeOutage outage) {
        TimeSpan span = outage.span();
        insert("outages", outage.node(), span.start(), JobWriter.moment(span.end()), outage.state(), outage.reason());
    }

    @Override
    public void reservation(Reservation reservation) {
        Map<String, String> options = new LinkedHashMap<>();
        reservation.options().all().forEach(option -> options.put(option.key(), option.value()));
        insert(
                "reservations",
                reservation.name(),
                reservation.span().start(),
                JobWriter.moment(reservation.span().end()),
                reservation.nodeList(),
                TextMaps.write(options));
    }

    @Override
    public void cycle(CycleStats cycle) {
        insert(
                "cycles",
                cycle.time(),
                cycle.queueLength(),
                cycle.depth(),
                cycle.tested(),
                cycle.tableSize(),
                cycle.started(),
                cycle.seconds());
    }

    @Override
    public void commit() {
        closeInputs();
        jobs.flush();
        sql.execute(Schema.INDEXES);
        if (imported) {
            Overlaps.resolve(sql, exports);
        }
        SpanIndex.build(imported).forEach(sql::execute);
        addMeta();
        tables.values().forEach(Inserter::flush);
        sql.execute(Schema.VIEWS + "PRAGMA application_id = " + Schema.APPLICATION_ID + "; PRAGMA user_version = "
                + Schema.FORMAT + "; COMMIT");
        sql.close();
        staging.publish();
        close();
    }

    @Override
    public void close() {
        try (staging) {
            sql.close();
        }
    }

    private void saw(long time) {
        if (time >= 0 && time < Times.NEVER) {
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
        }
    }

    private void addMachine(Cluster cluster) {
        for (Node node : cluster.nodes()) {
            if (node.state() == Node.State.FUTURE) {
                continue;
            }
            String gres = node.gres().stream().map(Gres::toString).collect(Collectors.joining(","));
            insert("nodes", node.name(), node.usableCpus(), node.memory(), gres, String.join(",", node.features()));
        }
        for (Partition partition : cluster.partitions()) {
            NodeMask nodes = cluster.mask(partition.nodes());
            Tres total = cluster.installed(nodes);
            insert(
                    "partitions",
                    partition.name(),
                    cluster.hostList(nodes),
                    total.toString(),
                    total.get(Tres.CPU),
                    total.get(Tres.NODE),
                    total.get(Tres.MEM),
                    total.get(Tres.GPU));
        }
    }

    private void addAccounts(Accounts accounts) {
        int id = 0;
        for (Association each : accounts.associations()) {
            insert("associations", ++id, each.account(), each.parent(), each.user(), each.partition(), each.shares());
        }
        id = 0;
        for (Qos qos : accounts.qos()) {
            insert("qos", ++id, qos.name());
        }
    }

    /** It names the files that belong to the run beside the database. */
    private void addMeta() {
        List<String> files = staging.names().stream()
                .filter(name -> !name.equals(Database.FILE_NAME))
                .toList();
        long records = imported ? sql.number("SELECT count(*) FROM job_rows") : jobs.count();
        if (imported || !meta.containsKey(Meta.BEGAN)) {
            meta(Meta.BEGAN, Long.toString(Math.min(earliest, latest)));
        }
        meta(Meta.ENDED, Long.toString(latest));
        meta(Meta.SOURCE, imported ? Meta.IMPORTED : Meta.SIMULATED);
        meta(Meta.RECORDS, Long.toString(records));
        meta(Meta.DUPLICATES, Long.toString(jobs.count() - records));
        meta(Meta.FILES, String.join("\n", files));
        meta.forEach((key, value) -> insert("meta", key, value));
    }

    private void closeInputs() {
        try {
            for (OutputStream input : inputs.values()) {
                input.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void insert(String table, @Nullable Object... row) {
        tables.computeIfAbsent(table, name -> new Inserter(sql, name, row.length))
                .add(row);
    }

    private static RuntimeException cannotWrite(Path destination, SQLException cause) {
        String message = destination + ": the run was not stored, and any earlier one is untouched: ";
        return new UncheckedIOException(new IOException(message + cause.getMessage(), cause));
    }

    @Override
    public void poweredDown(String node, TimeSpan span) {
        outage(new NodeOutage(node, span, Schema.POWERED_DOWN, ""));
    }
}
