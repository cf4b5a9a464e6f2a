package dev.slurmlab.formats.internal.events;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .events} file. */
public final class EventsReader implements EventReader {
    /** Begins a comment, so that other tools pass over it. */
    static final String ORIGIN = "# origin=";

    static final String WINDOW = "# window=";

    /** Stands in a window for a time that never comes. */
    static final String OPEN = "open";

    private final Lines lines;
    private final RepeatedLines parser;
    private OptionalLong origin = OptionalLong.empty();
    private Optional<Window> window = Optional.empty();

    public EventsReader(TextFile file, Tally tally) {
        this.lines = file.open();
        this.parser = new RepeatedLines(new EventLine(tally));
    }

    @Override
    public @Nullable WorkloadEvent next() {
        long filler = 0;
        for (String line = lines.next(); line != null; line = lines.next()) {
            String text = line.strip();
            if (text.startsWith(ORIGIN)) {
                origin = OptionalLong.of(origin(text.substring(ORIGIN.length())));
            } else if (text.startsWith(WINDOW)) {
                window = Optional.of(window(text.substring(WINDOW.length())));
            } else if (!text.isEmpty() && text.charAt(0) != '#') {
                WorkloadEvent event = parser.parse(text, lines.location());
                if (event != null) {
                    return event;
                }
            }
            filler += line.length() + 1;
            lines.checkFiller(filler);
        }
        return null;
    }

    @Override
    public OptionalLong origin() {
        return origin;
    }

    @Override
    public Optional<Window> window() {
        return window;
    }

    /** The events of one second keep the file's order. */
    @Override
    public Comparator<WorkloadEvent> order() {
        return Comparator.comparingLong(WorkloadEvent::time);
    }

    @Override
    public void close() {
        lines.close();
    }

    private long origin(String text) {
        try {
            return Numbers.whole("the origin, in epoch seconds,", text, 0, Numbers.MOST_SECONDS);
        } catch (InputException e) {
            throw e.at(lines.location());
        }
    }

    private Window window(String text) {
        long[] times = Splitter.on(',')
                .trimResults()
                .splitToStream(text)
                .mapToLong(time -> time.equals(OPEN) ? Times.NEVER : Numbers.digits(time))
                .toArray();
        if (origin.isEmpty()
                || times.length != 4
                || times[0] < 0
                || times[1] >= Times.NEVER
                || times[3] > Times.NEVER
                || !Comparators.isInOrder(Longs.asList(times), Comparator.naturalOrder())) {
            throw new InputException(
                    lines.location(),
                    "this is not a window",
                    "after the line '# origin=', write SINCE,FROM,UNTIL,STOP in rising epoch seconds, or remove the line");
        }
        return new Window(times[0], times[1], times[2], times[3]);
    }
}
