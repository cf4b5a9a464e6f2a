package dev.slurmlab.store;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.store.internal.writing.DatabaseWriter;
import dev.slurmlab.store.internal.writing.RunFolder;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.output.Staging;
import dev.slurmlab.store.query.Database;
import dev.slurmlab.store.query.Meta;
import java.io.OutputStream;
import java.nio.file.Path;

/** Fills a database in a staging folder, and publishes the folder at the commit. */
final class RunWriter implements RunStore.Writer {
    private final Staging staging;
    private final DatabaseWriter database;

    private RunWriter(Staging staging, DatabaseWriter database) {
        this.staging = staging;
        this.database = database;
    }

    static RunWriter begin(Path dir, Output output) {
        Staging staging = output.claim(dir, new RunFolder());
        try {
            staging.check();
            return new RunWriter(staging, new DatabaseWriter(staging.folder().resolve(Database.FILE_NAME), dir));
        } catch (RuntimeException e) {
            staging.close();
            throw e;
        }
    }

    @Override
    public void meta(String key, String value) {
        database.meta(key, value);
    }

    @Override
    public OutputStream input(String name) {
        return database.input(name);
    }

    @Override
    public Path folder() {
        return staging.folder();
    }

    @Override
    public void markImported() {
        database.markImported();
    }

    @Override
    public void began(Site site, long time) {
        database.began(site, time);
    }

    @Override
    public void window(TimeSpan counted) {
        database.meta(Meta.FROM, Long.toString(counted.start()));
        if (counted.end() < Times.NEVER) {
            database.meta(Meta.UNTIL, Long.toString(counted.end()));
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        database.add(rejection);
    }

    @Override
    public void recorded(JobRecord record) {
        database.add(record);
    }

    @Override
    public void outage(NodeOutage outage) {
        database.add(outage);
    }

    @Override
    public void reservation(Reservation reservation) {
        database.add(reservation);
    }

    @Override
    public void cycle(CycleStats cycle) {
        database.add(cycle);
    }

    @Override
    public void ended(long time) {
        database.ended(time);
    }

    @Override
    public void commit() {
        database.finish(staging.names().stream()
                .filter(name -> !name.equals(Database.FILE_NAME))
                .toList());
        staging.publish();
        close();
    }

    @Override
    public void close() {
        try {
            database.close();
        } finally {
            staging.close();
        }
    }
}
