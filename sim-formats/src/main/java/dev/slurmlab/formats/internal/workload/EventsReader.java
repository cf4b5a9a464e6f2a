package dev.slurmlab.formats.internal.workload;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.text.Lines;
import dev.slurmlab.formats.internal.text.Numbers;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .events} file. */
final class EventsReader implements EventReader {
    /** Begins a comment, so that other tools pass over it. */
    static final String ORIGIN = "# origin=";

    private final Lines lines;
    private final EventLine parser;
    private OptionalLong origin = OptionalLong.empty();

    EventsReader(TextFile file, Tally tally) {
        this.lines = file.open();
        this.parser = new EventLine(tally);
    }

    @Override
    public @Nullable WorkloadEvent next() {
        long filler = 0;
        for (String line = lines.next(); line != null; line = lines.next()) {
            String text = line.strip();
            if (text.startsWith(ORIGIN)) {
                origin = OptionalLong.of(origin(text.substring(ORIGIN.length())));
            } else if (!text.isEmpty() && text.charAt(0) != '#') {
                WorkloadEvent event = parser.parse(text, 0, lines.location());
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
}
