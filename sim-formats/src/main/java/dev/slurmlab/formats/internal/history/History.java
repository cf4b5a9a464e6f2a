package dev.slurmlab.formats.internal.history;

import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.formats.internal.text.Cursor;
import dev.slurmlab.formats.internal.text.DayOrder;
import dev.slurmlab.formats.internal.text.Moments;
import dev.slurmlab.formats.internal.text.ReadOptions;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import dev.slurmlab.formats.internal.workload.ScannedWorkload;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A site's jobs in a file. They can be read many times, from several threads, and need not fit in memory. */
public final class History {
    private final TextFile file;
    private final Layout layout;
    private final Function<Tally, Cursor<Row>> rows;
    private final ReadOptions options;
    private final DayOrder dayOrder;
    private final Supplier<Repeats> repeats;
    private final AtomicBoolean warned = new AtomicBoolean();

    History(TextFile file, Layout layout, Function<Tally, Cursor<Row>> rows, ReadOptions options) {
        this.file = file;
        this.layout = layout;
        this.rows = rows;
        this.options = options;
        this.dayOrder = new DayOrder(file);
        this.repeats = com.google.common.base.Suppliers.memoize(
                () -> new Repeats(layout, () -> rows.apply(Tally.silent()), moments(Tally.silent())));
    }

    /** The columns that the file has, by sacct's names. */
    public List<String> columns() {
        return layout.names().stream().filter(name -> !name.isEmpty()).toList();
    }

    /**
     * Opens the records, in the file's order and without steps. The caller closes the stream. Warnings are given when
     * the end is first reached.
     */
    public Stream<JobRecord> records() {
        Tally tally = new Tally(options);
        Records records = open(tally);
        return new Cursor<JobRecord>() {
            @Override
            public @Nullable JobRecord next() {
                JobRecord job = records.next();
                if (job == null && !warned.getAndSet(true)) {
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

    /** The jobs as they were submitted. Refuses an export that lacks the columns for that. */
    public Workload workload() {
        Replay.checkColumns(layout, file);
        return ScannedWorkload.scan(file, options, tally -> new Replay(open(tally), layout, repeats.get(), tally));
    }

    private Records open(Tally tally) {
        Repeats known = repeats.get();
        return new Records(rows.apply(tally), layout, known, new RecordParser(layout, moments(tally), tally), tally);
    }

    private Moments moments(Tally tally) {
        return new Moments(options.zone(), dayOrder, true, tally);
    }
}
