package dev.slurmlab.formats.workload;

import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.history.History;
import dev.slurmlab.formats.internal.events.EventReader;
import dev.slurmlab.formats.internal.events.EventsReader;
import dev.slurmlab.formats.internal.events.EventsWriter;
import dev.slurmlab.formats.internal.events.ScannedWorkload;
import dev.slurmlab.formats.internal.forms.WorkloadForms;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.replay.SiteHistory;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads a workload in any known form, recognised by its content, and writes the forms that can be written. */
public final class Workloads {

    private Workloads() {}

    /** Checks the whole file and gives its warnings, once. The workload need not fit in memory. */
    public static Workload read(Path path, ReadOptions options) {
        return read(options.files().open(path), options);
    }

    public static Workload read(TextFile file, ReadOptions options) {
        return WorkloadForms.reader(file, options)
                .<Workload>map(reader -> new ScannedWorkload(file.name(), options, reader))
                .orElseGet(() -> SiteHistory.workloadOf(requireHistory(file, options), options));
    }

    /** The history in a file, or nothing if the file is a workload of another form. */
    public static Optional<History> history(TextFile file, ReadOptions options) {
        return WorkloadForms.reader(file, options).isPresent()
                ? Optional.empty()
                : Optional.of(requireHistory(file, options));
    }

    private static History requireHistory(TextFile file, ReadOptions options) {
        return Histories.find(file, options)
                .orElseThrow(() -> Histories.unrecognised(file, "events, SWF, CSV, a sacct export or a jobcomp log"));
    }

    /** Writes all that a workload holds but the places its events came from. Flushes {@code out}. */
    public static void writeEvents(Workload workload, Writer out) {
        try {
            EventsWriter.write(workload, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Appends the line that {@link #writeEvents} writes for one event. */
    public static void appendEvent(WorkloadEvent event, StringBuilder text) {
        EventsWriter.append(event, text);
    }

    /** What {@link #writeEvents} writes before the first event. */
    public static String eventsHeader(Workload workload) {
        return EventsWriter.header(workload);
    }

    /** Reads what {@link #writeEvents} wrote, gzipped or not. It is known to be sound and sorted, so is not scanned. */
    public static Workload readEvents(String name, Supplier<InputStream> bytes) {
        TextFile file = TextFile.ofStream(name, bytes);
        try (EventReader head = new EventsReader(file, Tally.silent())) {
            head.next();
            return Workload.of(() -> new EventsReader(file, Tally.silent()).stream(), head.origin(), head.window());
        }
    }
}
