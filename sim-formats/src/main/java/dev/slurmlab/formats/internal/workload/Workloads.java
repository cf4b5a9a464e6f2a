package dev.slurmlab.formats.internal.workload;

import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.text.Lines;
import dev.slurmlab.formats.internal.text.ReadOptions;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a workload in any known form, recognised by its content, and writes the forms that can be written. */
public final class Workloads {
    private static final Pattern SWF_RECORD = Pattern.compile("\\s*(?:-?[\\d.]{1,20}(?:\\s+|\\s*[;,]\\s*)){5}-?\\d");

    private Workloads() {}

    /** Checks the whole file and gives its warnings, once. The workload need not fit in memory. */
    public static Workload read(Path path, ReadOptions options) {
        return read(TextFile.of(path), options);
    }

    public static Workload read(TextFile file, ReadOptions options) {
        String first = firstRecord(file);
        if (SWF_RECORD.matcher(first).lookingAt()) {
            return ScannedWorkload.scan(file, options, tally -> new SwfReader(file, tally));
        }
        return ScannedWorkload.scan(file, options, tally -> new EventsReader(file, tally));
    }

    /** The header of the file, if it is a log in the Standard Workload Format. */
    public static Optional<SwfHeader> swfHeader(Path path) {
        TextFile file = TextFile.of(path);
        return SWF_RECORD.matcher(firstRecord(file)).lookingAt() ? Optional.of(SwfHeader.read(file)) : Optional.empty();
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
        return new Workload() {
            @Override
            public Stream<WorkloadEvent> events() {
                return new EventsReader(file, Tally.silent()).stream();
            }

            @Override
            public OptionalLong origin() {
                try (EventReader reader = new EventsReader(file, Tally.silent())) {
                    reader.next();
                    return reader.origin();
                }
            }
        };
    }

    private static String firstRecord(TextFile file) {
        try (Lines lines = file.open()) {
            return Objects.requireNonNullElse(lines.nextRecord("#;"), "");
        }
    }
}
