package dev.slurmlab.formats.internal.csv;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.events.EventLine;
import dev.slurmlab.formats.internal.events.EventReader;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.Rows;
import dev.slurmlab.formats.internal.rows.SpreadsheetDurations;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.ShellWords;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads our plain CSV and the UB simulator's, by turning each row into the words of an event. */
public final class CsvReader implements EventReader {
    private static final Set<String> YES = Set.of("yes", "y", "true", "1", "x");
    private static final Set<String> NAMES =
            Set.of("--uid", "--job-name", "--account", "--qos", "--partition", "--comment", "--array");
    private static final Pattern OFFSET = Pattern.compile("(?:\\d+-)?\\d+:[\\d:]+");
    private static final Pattern SERIAL_DATE = Pattern.compile("[3-5]\\d{4}[.,]\\d{4,}");
    private static final double LEAST_EPOCH = 1e9;
    private static final Set<String> NO = Set.of("no", "n", "false", "0");

    private final List<String> meanings;
    private final String submitColumn;
    private final Rows rows;

    private final DateReader moments;
    private final EventLine parser;
    private List<String> cells = List.of();
    private Location where = Location.NONE;
    private @Nullable Boolean dated;

    public CsvReader(TextFile file, Header header, DateReader moments, Tally tally) {

        this.meanings = header.names().stream().map(CsvColumns::meaning).toList();
        Location top = new Location(file.name(), header.line());
        this.submitColumn = Stream.of(CsvColumns.UB_EPOCH, CsvColumns.SUBMIT, CsvColumns.UB_DATE)
                .filter(meanings::contains)
                .findFirst()
                .orElseThrow(() -> missing(top, CsvColumns.SUBMIT));
        checkColumns(header, top, tally);
        this.rows = new Rows(file, header, Rows.Origin.CSV, tally);
        this.moments = moments;
        this.parser = new EventLine(tally);
    }

    @Override
    public @Nullable WorkloadEvent next() {
        Rows.Line row = rows.next();
        if (row == null) {
            return null;
        }
        cells = row.cells();
        where = row.location();
        try {
            return job();
        } catch (InputException e) {
            throw e.at(where);
        }
    }

    @Override
    public boolean hasEpochTimes() {
        return Boolean.TRUE.equals(dated);
    }

    @Override
    public void close() {
        rows.close();
    }

    private void checkColumns(Header header, Location top, Tally doubts) {
        if (!meanings.contains(CsvColumns.RUNTIME)) {
            throw missing(top, CsvColumns.RUNTIME);
        }
        for (int column = 0; column < meanings.size(); column++) {
            String name = header.names().get(column);
            if (meanings.get(column).isEmpty() && !name.isEmpty()) {
                doubts.guess(top, "unknown column " + Excerpts.quote(name), "it is not used");
            } else if (!name.isEmpty() && meanings.indexOf(meanings.get(column)) < column) {
                throw new InputException(top, "the column " + Excerpts.quote(name) + " repeats another", "keep one");
            }
        }
    }

    private static InputException missing(Location top, String column) {
        return new InputException(
                top, "the table lacks the column '" + column + "'", "begin with: submit,runtime,user,time_limit,cpus");
    }

    private Submission job() {
        if (cells.stream().skip(meanings.size()).anyMatch(cell -> !cell.isBlank())) {
            throw new InputException(
                    "the row has " + cells.size() + " cells for " + meanings.size() + " columns",
                    "put a cell that holds the delimiter in quotation marks");
        }
        if (cell(CsvColumns.RUNTIME).isEmpty()) {
            throw new InputException(
                    "the row has no runtime", "write seconds, H:MM:SS, or -1 to run to the time limit");
        }
        long submit = time(submitColumn, 0);
        List<String> words = new ArrayList<>(List.of("--uid=user"));
        for (int column = 0; column < meanings.size(); column++) {
            if (!cell(column).isEmpty()) {
                addWords(meanings.get(column), cell(column), submit, words);
            }
        }
        words.addAll(ShellWords.split(cell(CsvColumns.OPTIONS), 0));
        return parser.submission(submit, words.iterator(), false, where);
    }

    private void addWords(String meaning, String cell, long submit, List<String> words) {
        switch (meaning) {
            case CsvColumns.RUNTIME -> words.addAll(List.of("-sim-walltime", duration(cell)));
            case "-cancel-in" -> words.addAll(List.of(meaning, duration(cell)));
            case "--time" -> addOption(meaning, limit(cell), words);
            case "-jid", "-sim-state", "-sim-exit", "-sim-nodes" -> words.addAll(List.of(meaning, cell));
            case CsvColumns.START -> {
                long start = time(meaning, submit);
                words.addAll(List.of("-sim-ran", Long.toString(start), Long.toString(time(CsvColumns.END, start))));
            }
            case CsvColumns.UB_MEMORY -> {
                long megabytes = Numbers.whole(meaning, cell, 0, Integer.MAX_VALUE);
                boolean perCpu = YES.contains(cell(CsvColumns.UB_PER_CPU).toLowerCase(Locale.ROOT));
                words.addAll(megabytes == 0 ? List.of() : List.of((perCpu ? "--mem-per-cpu=" : "--mem=") + megabytes));
            }
            case CsvColumns.UB_SHARED ->
                words.addAll(
                        cell.equals("0")
                                ? List.of("--exclusive")
                                : cell.equals("2") ? List.of("--exclusive=user") : List.of());
            case CsvColumns.UB_CANCELLED -> {
                long cancelled = moments.parse(cell, submit, where);
                words.addAll(
                        cancelled < 0
                                ? List.of()
                                : List.of("-cancel-in", Long.toString(Math.max(0, cancelled - submit))));
            }
            default -> addOption(meaning, cell, words);
        }
    }

    private static void addOption(String meaning, String cell, List<String> words) {
        String lower = cell.toLowerCase(Locale.ROOT);
        boolean isSwitch = CsvColumns.isSwitch(meaning);
        boolean none = (isSwitch && NO.contains(lower)) || (cell.equals("0") && meaning.startsWith("--gpus"));
        if (meaning.startsWith("--") && !none) {
            String value = NAMES.contains(meaning) ? cell : number(meaning, cell);
            words.add(isSwitch && YES.contains(lower) ? meaning : meaning + "=" + value);
        }
    }

    private static String number(String what, String cell) {
        Numbers.checkUngrouped(what, cell);
        return Numbers.withoutPointZero(cell);
    }

    /** sbatch reads 12:00 as minutes. A job that fits only into 12 hours shows that a spreadsheet meant those. */
    private String limit(String cell) {
        if (SpreadsheetDurations.isFraction(cell)) {
            throw SpreadsheetDurations.ambiguous(cell);
        }
        if (SpreadsheetDurations.hasTwoParts(cell)) {
            double runtime = Numbers.decimal("runtime", duration(cell(CsvColumns.RUNTIME)), -1, Numbers.MOST_SECONDS);
            if (runtime > (double) Durations.roundUpToMinute(Durations.parse(cell))) {
                throw SpreadsheetDurations.ambiguous(cell);
            }
        }
        return cell;
    }

    /** No job is meant to last for less than a second. */
    private static String duration(String cell) {
        if (SpreadsheetDurations.isFraction(cell) && Double.parseDouble(cell.replace(',', '.')) < 1) {
            throw SpreadsheetDurations.ambiguous(cell);
        }
        return seconds(cell);
    }

    private static String seconds(String cell) {
        if (SpreadsheetDurations.hasTwoParts(cell)) {
            throw SpreadsheetDurations.ambiguous(cell);
        }
        Numbers.checkUngrouped("the time", cell);
        return Numbers.isDecimal(cell) ? cell : Long.toString(Durations.parse(cell));
    }

    /** Reads seconds from the beginning, perhaps as {@code [D-]H:MM:SS}, or a date. */
    private long time(String column, long expected) {
        String cell = cell(column);
        if (cell.isEmpty()) {
            throw new InputException(
                    "the row has no " + column + " time", "write seconds from the beginning, or a date");
        }
        boolean offset = isOffset(cell);
        if (dated != null && dated == offset) {
            throw new InputException(
                    Excerpts.quote(cell) + " is not written like the times before it",
                    "use dates throughout, or seconds");
        }
        dated = !offset;
        if (offset) {
            long least = column.equals(submitColumn) ? 0 : -Numbers.MOST_SECONDS;
            return (long) Numbers.decimal(column, seconds(cell), least, Numbers.MOST_SECONDS);
        }
        long moment = moments.parse(cell, expected, where);
        if (moment == Times.UNKNOWN) {
            throw new InputException(Excerpts.quote(cell) + " is not a time", "write seconds or a date");
        }
        return moment;
    }

    private static boolean isOffset(String cell) {
        if (!Numbers.isDecimal(cell)) {
            return OFFSET.matcher(cell).matches();
        }
        return Double.parseDouble(cell.replace(',', '.')) < LEAST_EPOCH
                && !SERIAL_DATE.matcher(cell).matches();
    }

    private String cell(String meaning) {
        return cell(meanings.indexOf(meaning));
    }

    private String cell(int column) {
        String cell =
                column < 0 || column >= cells.size() ? "" : cells.get(column).strip();
        return cell.equals("NA") ? "" : Harmless.fromCell(cell);
    }
}
