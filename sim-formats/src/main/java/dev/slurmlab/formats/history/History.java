package dev.slurmlab.formats.history;

import com.google.common.base.Suppliers;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.ControllerPlan;
import dev.slurmlab.api.site.Site;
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
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A site's job records. They can be read many times, from several threads, and need not fit in memory. */
public final class History {
    /** A record and where it stands. */
    record Placed(JobRecord job, Location where) {}

    private final String name;
    private final ColumnLayout layout;
    private final Function<Tally, Cursor<Placed>> passes;
    private final Supplier<Set<String>> clusters;
    private final LongUnaryOperator components;
    private final ReadOptions options;
    private final AtomicBoolean warned = new AtomicBoolean();

    private History(
            String name,
            ColumnLayout layout,
            Function<Tally, Cursor<Placed>> passes,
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
        Function<Tally, Cursor<Placed>> passes = tally -> {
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
        Function<Tally, Cursor<Placed>> passes = tally -> {
            Stream<JobRecord> stream = records.get();
            Iterator<JobRecord> each = stream.iterator();
            AtomicLong number = new AtomicLong();
            return Cursor.of(
                    () -> each.hasNext() ? new Placed(each.next(), new Location("", number.incrementAndGet())) : null,
                    stream::close);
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

    /**
     * The records of a site: those of its cluster, or with {@code Controllers} those of each cluster that is one. The ids of
     * different clusters are set apart, as in a federation.
     */
    public History ofSite(Site site) {
        List<ControllerPlan> plans = ControllerPlan.of(site);
        List<String> names =
                plans.stream().map(plan -> plan.name().toLowerCase(Locale.ROOT)).toList();
        if (names.stream().filter(clusters.get()::contains).count() < 2) {
            return ofCluster(plans.get(0).name());
        }
        Function<Tally, Cursor<Placed>> joined = tally -> {
            Cursor<Placed> all = passes.apply(tally);
            return Cursor.of(
                    () -> {
                        for (Placed next = all.next(); next != null; next = all.next()) {
                            int place = names.indexOf(next.job
                                    .columns()
                                    .getOrDefault(Column.CLUSTER.title, "")
                                    .toLowerCase(Locale.ROOT));
                            if (place >= 0) {
                                return new Placed(OtherCluster.record(next.job, plans, place), next.where);
                            }
                            tally.note(
                                    next.where,
                                    "the job is of a cluster that is not among the Controllers; it is left out");
                        }
                        return null;
                    },
                    all::close);
        };
        return new History(
                name,
                layout,
                joined,
                () -> Set.of(names.get(0)),
                leader -> components.applyAsLong(leader % (1L << ControllerPlan.ID_BITS)),
                options);
    }

    /** The records of the cluster of that name, or of the only one that there is. */
    public History ofCluster(String clusterName) {
        if (clusters.get().stream().filter(cluster -> !cluster.isEmpty()).count() < 2) {
            return this;
        }
        String chosen = AccountFiles.choose(clusterName, clusters.get(), Location.of(name));
        Function<Tally, Cursor<Placed>> filtered = tally -> {
            Cursor<Placed> all = passes.apply(tally);
            return Cursor.of(() -> nextOf(chosen, all, tally), all::close);
        };
        return new History(name, layout, filtered, () -> Set.of(chosen), components, options);
    }

    /** The records as {@code change} makes them, in their own places, without those for which it gives null. */
    public History mapped(Function<JobRecord, @Nullable JobRecord> change) {
        Function<Tally, Cursor<Placed>> changed = tally -> {
            Cursor<Placed> all = passes.apply(tally);
            return Cursor.of(() -> nextChanged(all, change), all::close);
        };
        return new History(name, layout, changed, clusters, components, options);
    }

    private static @Nullable Placed nextChanged(Cursor<Placed> all, Function<JobRecord, @Nullable JobRecord> change) {
        for (Placed next = all.next(); next != null; next = all.next()) {
            JobRecord job = change.apply(next.job);
            if (job != null) {
                return new Placed(job, next.where);
            }
        }
        return null;
    }

    private static @Nullable Placed nextOf(String cluster, Cursor<Placed> all, Tally tally) {
        Placed next = all.next();
        for (; next != null && !isOf(cluster, next.job); next = all.next()) {
            tally.note(next.where, "the job is of another cluster than " + cluster + "; it is left out");
        }
        return next;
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
        Cursor<Placed> records = passes.apply(tally);
        Supplier<@Nullable JobRecord> checked = () -> {
            Placed next = records.next();
            if (next != null) {
                check.accept(next.job, next.where);
                return next.job;
            }
            if (!warned.getAndSet(true)) {
                tally.report();
            }
            return null;
        };
        return Cursor.of(checked, records::close).stream();
    }

    /** The same records, for further passes once the warnings are given. */
    public History quietly() {
        return new History(name, layout, passes, clusters, components, options.withWarnings(Warnings.IGNORE));
    }

    /** Gives each record and its place to an action, without warnings. */
    public void forEach(BiConsumer<JobRecord, Location> action) {
        try (Stream<Placed> records = passes.apply(new Tally(options.withWarnings(Warnings.IGNORE))).stream()) {
            records.forEach(next -> action.accept(next.job, next.where));
        }
    }

    /** Refuses an export that lacks the columns for {@link #workload}. */
    public void requireReplayable() {
        HistoryEvents.checkColumns(layout, name);
    }

    /** The jobs as they were submitted, in the light of what the whole history shows. */
    public Workload workload(Hindsight hindsight) {
        return new ScannedWorkload(
                name,
                options,
                tally -> new HistoryEvents(
                        passes.apply(tally), new Resubmission(layout, hindsight, tally), components, hindsight, tally));
    }
}
