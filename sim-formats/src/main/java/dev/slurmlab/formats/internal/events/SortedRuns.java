package dev.slurmlab.formats.internal.events;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Sorts more events than fit in memory: sorted runs in temporary files, merged as they are read. */
final class SortedRuns {
    private static final int MOST_OPEN = 64;

    private final String source;
    private final List<Path> runs;
    private final Comparator<WorkloadEvent> order;

    private SortedRuns(String source, List<Path> runs, Comparator<WorkloadEvent> order) {
        this.order = order;
        this.source = source;
        this.runs = runs;
    }

    /** Reads all of {@code events}, whose locations lie in the file named {@code source}. */
    static SortedRuns of(String source, EventReader events) {
        Comparator<WorkloadEvent> order = events.order();
        try {
            List<Path> runs = new ArrayList<>();
            EventBatch batch = new EventBatch();
            for (WorkloadEvent event = events.next(); event != null; event = events.next()) {
                batch.add(event);
                if (batch.isFull()) {
                    runs.add(spill(batch.sorted(order).iterator()));
                    batch = new EventBatch();
                }
            }
            runs.add(spill(batch.sorted(order).iterator()));
            while (runs.size() > MOST_OPEN) {
                runs = fewer(source, runs, order);
            }
            return new SortedRuns(source, runs, order);
        } catch (IOException e) {
            throw new InputException(
                    Location.of(source),
                    "the rows are not in time order, and sorting them failed: " + e.getMessage(),
                    "name a folder with room in JAVA_OPTS=-Djava.io.tmpdir=FOLDER, or sort the file");
        }
    }

    Stream<WorkloadEvent> events() {
        EventLine parser = new EventLine(Tally.silent());
        List<Lines> open =
                runs.stream().map(run -> TextFile.ofStored(run).open()).toList();
        List<Iterator<WorkloadEvent>> each = open.stream()
                .map(lines -> Cursor.of(lines::next, lines::close).stream()
                        .map(line -> parse(line, parser))
                        .iterator())
                .toList();
        // Of equal events, that of the earlier run comes first.
        return Streams.stream(Iterators.mergeSorted(each, order)).onClose(() -> open.forEach(Lines::close));
    }

    private WorkloadEvent parse(String line, EventLine parser) {
        int space = line.indexOf(' ');
        return requireNonNull(parser.parse(line, space + 1, new Location(source, Numbers.digits(line, 0, space))));
    }

    private static List<Path> fewer(String source, List<Path> runs, Comparator<WorkloadEvent> order)
            throws IOException {
        List<Path> merged = new ArrayList<>();
        for (List<Path> group : Lists.partition(runs, MOST_OPEN)) {
            try (Stream<WorkloadEvent> events = new SortedRuns(source, group, order).events()) {
                merged.add(spill(events.iterator()));
            }
            for (Path run : group) {
                Files.delete(run);
            }
        }
        return merged;
    }

    /** Writes each event after the number of the line it came from. */
    private static Path spill(Iterator<WorkloadEvent> events) throws IOException {
        Path run = Files.createTempFile("slurmlab", ".events");
        run.toFile().deleteOnExit();
        StringBuilder line = new StringBuilder();
        try (Writer out = new BufferedWriter(
                new java.io.OutputStreamWriter(Files.newOutputStream(run), StandardCharsets.UTF_8), 1 << 16)) {
            while (events.hasNext()) {
                WorkloadEvent event = events.next();
                line.setLength(0);
                EventsWriter.append(event, line.append(event.location().line()).append(' '));
                out.append(line);
            }
        }
        return run;
    }
}
