package dev.slurmlab.formats.history;

import com.google.common.base.Suppliers;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.internal.accounts.AccountFiles;
import dev.slurmlab.formats.internal.events.ScannedWorkload;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.DayOrder;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A site's job records. They can be read many times, from several threads, and need not fit in memory. */
public final class History {
    /** One pass over the records. */
    public interface Pass extends Cursor<JobRecord> {
        /** The place of the record last returned. */
        Location location();
    }

    private final String name;
    private final ColumnLayout layout;
    private final Function<Tally, Pass> passes;
    private final Supplier<Set<String>> clusters;
    private final LongUnaryOperator components;
    private final ReadOptions options;
    private final AtomicBoolean warned = new AtomicBoolean();

    private History(
            String name,
            ColumnLayout layout,
            Function<Tally, Pass> passes,
            Supplier<Set<String>> clusters,
            LongUnaryOperator components,
            ReadOptions options) {
        this.name = name;
        this.layout = layout;
        this.passes = passes;
        this.clusters = clusters;
        this.components = components;
        this.options = options;
    }

    static History of(TextFile file, ColumnLayout layout, Function<Tally, Cursor<Row>> rows, ReadOptions options) {
        DayOrder dayOrder = new DayOrder(file);
        Function<Tally, DateReader> moments = tally -> new DateReader(options.zone(), dayOrder, true, tally);
        Supplier<Repeats> repeats = Suppliers.memoize(
                () -> new Repeats(layout, () -> rows.apply(Tally.silent()), moments.apply(Tally.silent())));
        Function<Tally, Pass> passes = tally -> {
            Repeats known = repeats.get();
            return new RecordPass(
                    rows.apply(tally), layout, known, new RecordParser(layout, moments.apply(tally), tally), tally);
        };
        return new History(
                file.name(),
                layout,
                passes,
                () -> repeats.get().clusters(),
                leader -> repeats.get().components(leader),
                options);
    }

    /** Records that were read from exports with these columns. The line of each one's place counts them from 1. */
    public static History of(
            Supplier<Stream<JobRecord>> records, List<String> columns, Set<String> clusters, ReadOptions options) {
        Function<Tally, Pass> passes = tally -> new Pass() {
            private final Stream<JobRecord> stream = records.get();
            private final Iterator<JobRecord> each = stream.iterator();
            private long number;

            @Override
            public @Nullable JobRecord next() {
                number++;
                return each.hasNext() ? each.next() : null;
            }

            @Override
            public Location location() {
                return new Location("", number);
            }

            @Override
            public void close() {
                stream.close();
            }
        };
        return new History(
                "", new ColumnLayout(columns, false), passes, () -> clusters, leader -> Long.MAX_VALUE, options);
    }

    /** The columns that the records have, by sacct's names. */
    public List<String> columns() {
        return layout.names().stream().filter(Column::isKept).toList();
    }

    /** The clusters that the records name, in lower case. */
    public Set<String> clusters() {
        return clusters.get();
    }

    /** The records of the cluster of that name, or of the only one that there is. */
    public History ofCluster(String clusterName) {
        if (clusters.get().stream().filter(cluster -> !cluster.isEmpty()).count() < 2) {
            return this;
        }
        String chosen = AccountFiles.choose(clusterName, clusters.get(), Location.of(name));
        Function<Tally, Pass> filtered = tally -> new Pass() {
            private final Pass all = passes.apply(tally);

            @Override
            public @Nullable JobRecord next() {
                JobRecord job = all.next();
                for (; job != null && !isOf(chosen, job); job = all.next()) {
                    tally.note(location(), "the job is of another cluster than " + chosen + "; it is left out");
                }
                return job;
            }

            @Override
            public Location location() {
                return all.location();
            }

            @Override
            public void close() {
                all.close();
            }
        };
        return new History(name, layout, filtered, () -> Set.of(chosen), components, options);
    }

    public static boolean isOf(String cluster, JobRecord job) {
        return job.columns().getOrDefault(Column.CLUSTER.title, cluster).equalsIgnoreCase(cluster);
    }

    /**
     * Opens the records, in the file's order and without steps. The caller closes the stream. Warnings are given when
     * the end is first reached.
     */
    public Stream<JobRecord> records() {
        return records((job, where) -> {});
    }

    /** As {@link #records()}, showing each record and its place to {@code check} first. */
    public Stream<JobRecord> records(BiConsumer<JobRecord, Location> check) {
        Tally tally = new Tally(options);
        Pass records = passes.apply(tally);
        return new Cursor<JobRecord>() {
            @Override
            public @Nullable JobRecord next() {
                JobRecord job = records.next();
                if (job != null) {
                    check.accept(job, records.location());
                } else if (!warned.getAndSet(true)) {
                    tally.report();
                }
                return job;
            }

            @Override
            public void close() {
                records.close();
            }
        }.stream();
    }

    /** The same records, for further passes once the warnings are given. */
    public History quietly() {
        return new History(name, layout, passes, clusters, components, options.withWarnings(Warnings.IGNORE));
    }

    /** Gives each record and its place to an action, without warnings. */
    public void forEach(BiConsumer<JobRecord, Location> action) {
        try (Pass records = passes.apply(new Tally(options.withWarnings(Warnings.IGNORE)))) {
            for (JobRecord job = records.next(); job != null; job = records.next()) {
                action.accept(job, records.location());
            }
        }
    }

    /** Refuses an export that lacks the columns for {@link #workload}. */
    public void requireReplayable() {
        HistoryEvents.checkColumns(layout, name);
    }

    /** The jobs as they were submitted, in the light of what the whole history shows. */
    public Workload workload(Hindsight hindsight) {
        return ScannedWorkload.scan(
                name,
                options,
                tally -> new HistoryEvents(
                        passes.apply(tally), new Resubmission(layout, hindsight, tally), components, hindsight, tally));
    }
}
