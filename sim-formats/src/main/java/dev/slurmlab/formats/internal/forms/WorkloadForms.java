package dev.slurmlab.formats.internal.forms;

import dev.slurmlab.formats.history.Histories;
import dev.slurmlab.formats.internal.csv.CsvColumns;
import dev.slurmlab.formats.internal.csv.CsvReader;
import dev.slurmlab.formats.internal.events.EventReader;
import dev.slurmlab.formats.internal.events.EventsReader;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.DayOrder;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.internal.swf.SwfHeader;
import dev.slurmlab.formats.internal.swf.SwfReader;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.text.TextFile;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Recognises the form of a workload by its content. */
public final class WorkloadForms {
    private static final int TOP_LINES = 3;
    private static final Pattern EVENT = Pattern.compile("[\\s\\h]*+-(?:dt|e)[\\s\\h]");
    private static final Pattern SWF_RECORD =
            Pattern.compile("\\s*+(?:-?[\\d.]{1,20}(?:\\s*+[;,]\\s*+|\\s++)){5}-?\\d");

    private WorkloadForms() {}

    /** What opens a pass over the file's events, unless it can only be a history. */
    public static Optional<Function<Tally, EventReader>> reader(TextFile file, ReadOptions options) {
        if (TraceReader.recognises(file)) {
            return Optional.of(tally -> new TraceReader(file));
        } else if (Histories.isJson(file)) {
            return Optional.empty();
        } else if (anyAtTop(file, EVENT)) {
            return Optional.of(tally -> new EventsReader(file, tally));
        } else if (options.fields().isEmpty() && isSwf(file)) {
            return Optional.of(tally -> new SwfReader(file, tally));
        }
        DayOrder order = new DayOrder(file);
        return Header.find(file, CsvColumns::isKnown)
                .filter(header -> isPlain(file, header))
                .map(header -> tally ->
                        new CsvReader(file, header, new DateReader(options.zone(), order, false, tally), tally));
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
