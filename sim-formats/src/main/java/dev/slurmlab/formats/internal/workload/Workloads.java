package dev.slurmlab.formats.internal.workload;

import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.history.Histories;
import dev.slurmlab.formats.internal.history.History;
import dev.slurmlab.formats.internal.replay.SiteHistory;
import dev.slurmlab.formats.internal.text.DayOrder;
import dev.slurmlab.formats.internal.text.Header;
import dev.slurmlab.formats.internal.text.Lines;
import dev.slurmlab.formats.internal.text.Moments;
import dev.slurmlab.formats.internal.text.ReadOptions;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads a workload in any known form, recognised by its content, and writes the forms that can be written. */
public final class Workloads {
    private static final int TOP_LINES = 3;
    private static final Pattern EVENT = Pattern.compile("[\\s\\h]*+-(?:dt|e)[\\s\\h]");
    private static final Pattern SWF_RECORD =
            Pattern.compile("\\s*+(?:-?[\\d.]{1,20}(?:\\s*+[;,]\\s*+|\\s++)){5}-?\\d");

    private Workloads() {}

    /** Checks the whole file and gives its warnings, once. The workload need not fit in memory. */
    public static Workload read(Path path, ReadOptions options) {
        return read(options.files().open(path), options);
    }

    public static Workload read(TextFile file, ReadOptions options) {
        return written(file, options)
                .map(Supplier::get)
                .orElseGet(() -> SiteHistory.workloadOf(requireHistory(file, options), options));
    }

    /** The history in a file, or nothing if the file is a workload of another form. */
    public static Optional<History> history(TextFile file, ReadOptions options) {
        return written(file, options).isPresent() ? Optional.empty() : Optional.of(requireHistory(file, options));
    }

    private static History requireHistory(TextFile file, ReadOptions options) {
        return Histories.find(file, options)
                .orElseThrow(() -> Histories.unrecognised(file, "events, SWF, CSV, a sacct export or a jobcomp log"));
    }

    /** What reads the file, unless it can only be a history. */
    private static Optional<Supplier<Workload>> written(TextFile file, ReadOptions options) {
        if (TraceReader.recognises(file)) {
            return Optional.of(() -> ScannedWorkload.scan(file.name(), options, tally -> new TraceReader(file)));
        }
        if (!Histories.isJson(file)) {
            if (anyAtTop(file, EVENT)) {
                return Optional.of(
                        () -> ScannedWorkload.scan(file.name(), options, tally -> new EventsReader(file, tally)));
            }
            if (options.fields().isEmpty() && isSwf(file)) {
                return Optional.of(
                        () -> ScannedWorkload.scan(file.name(), options, tally -> new SwfReader(file, tally)));
            }
            Optional<Header> plain = Header.find(file, CsvColumns::isKnown).filter(header -> isPlain(file, header));
            if (plain.isPresent()) {
                return Optional.of(() -> readCsv(file, plain.get(), options));
            }
        }
        return Optional.empty();
    }

    /** Whether the top of the file shows events, or the header of a table of jobs. No slurm.conf does. */
    public static boolean hasEventsOrHeader(TextFile file) {
        return anyAtTop(file, EVENT)
                || Histories.header(file)
                        .or(() -> Header.find(file, CsvColumns::isKnown))
                        .filter(header -> header.line() == 1)
                        .filter(header -> header.names().stream().noneMatch(name -> name.matches(".*[=#].*")))
                        .isPresent();
    }

    /** The header of the file, if it is a log in the Standard Workload Format. */
    public static Optional<SwfHeader> swfHeader(TextFile file) {
        return !TraceReader.recognises(file) && !Histories.isJson(file) && isSwf(file)
                ? Optional.of(SwfHeader.read(file))
                : Optional.empty();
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

    private static Workload readCsv(TextFile file, Header header, ReadOptions options) {
        DayOrder order = new DayOrder(file);
        return ScannedWorkload.scan(
                file.name(),
                options,
                tally -> new CsvReader(file, header, new Moments(options.zone(), order, false, tally), tally));
    }

    /** Whether a table is ours or the UB simulator's rather than an export, with which it may share names. */
    private static boolean isPlain(TextFile file, Header header) {
        return Histories.header(file)
                .map(export -> header.known() > export.known()
                        || (header.known() == export.known()
                                && header.names().stream()
                                        .anyMatch(
                                                name -> CsvColumns.meaning(name).equals(CsvColumns.RUNTIME))))
                .orElse(3 * header.known() >= header.names().size());
    }

    private static boolean isSwf(TextFile file) {
        return anyAtTop(file, SWF_RECORD)
                && Header.find(file, CsvColumns::isKnown).isEmpty()
                && Histories.header(file).isEmpty();
    }

    /** Looks at a few lines, so that a title or a mistake in the first does not hide the form. */
    private static boolean anyAtTop(TextFile file, Pattern beginning) {
        try (Lines lines = file.open()) {
            for (int seen = 0; seen < TOP_LINES; seen++) {
                String line = lines.nextRecord("#;");
                if (line == null || beginning.matcher(line).lookingAt()) {
                    return line != null;
                }
            }
            return false;
        }
    }
}
