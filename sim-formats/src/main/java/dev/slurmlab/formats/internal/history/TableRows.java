package dev.slurmlab.formats.internal.history;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.text.Cells;
import dev.slurmlab.formats.internal.text.Cursor;
import dev.slurmlab.formats.internal.text.Header;
import dev.slurmlab.formats.internal.text.InputLimits;
import dev.slurmlab.formats.internal.text.Lines;
import dev.slurmlab.formats.internal.text.Numbers;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.formats.internal.text.TextFile;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of sacct's text output, put together again where a cell holds delimiters or line breaks. */
final class TableRows implements Cursor<Row> {
    private final Header header;
    private final String delimiter;
    private final boolean quoting;
    private final int[] starts;
    private final List<Kind> kinds;
    private final int width;
    private final int firstFree;
    private final boolean endsFree;
    private final Lines lines;
    private final Tally tally;

    // One line of lookahead, and the blank lines before it.
    private @Nullable String ahead;
    private List<String> aheadCells = List.of();
    private Location aheadAt = Location.NONE;
    private boolean aheadQuoted;
    private int blankLines;

    TableRows(TextFile file, Header header, Tally tally) {
        this.header = header;
        this.delimiter = header.delimiter();
        this.quoting = header.hasQuoting();
        this.starts = header.starts();
        this.kinds = kindsOf(header.names());
        this.width = kinds.size();
        this.firstFree = IntStream.range(0, width)
                .filter(column -> kinds.get(column).isFree())
                .findFirst()
                .orElse(width);
        this.endsFree = kinds.get(width - 1).isFree() && !delimiter.isEmpty();
        this.lines = file.open();
        this.tally = tally;
    }

    static List<Kind> kindsOf(List<String> names) {
        return names.stream()
                .map(Column::named)
                .map(column -> column == null ? Kind.WORD : column.kind)
                .toList();
    }

    @Override
    public @Nullable Row next() {
        try {
            return read();
        } catch (InputException e) {
            throw e.at(lines.location());
        }
    }

    private @Nullable Row read() {
        if (lines.number() == 0) {
            skipTitle();
            advance();
        }
        for (String line = ahead; line != null; line = ahead) {
            Row row = new Row(aheadCells, aheadAt);
            boolean whole = aheadQuoted || delimiter.isEmpty();
            advance();
            Row aligned = aligned(whole ? row : withFurtherLines(line, row));
            if (aligned != null) {
                return aligned;
            }
        }
        return null;
    }

    @Override
    public void close() {
        lines.close();
    }

    private void skipTitle() {
        while (lines.number() < header.line() && lines.nextRecord("") != null) {
            if (lines.number() < header.line()) {
                tally.note(lines.location(), "what stands above the header is taken as a title");
            }
        }
    }

    private void advance() {
        long filler = 0;
        blankLines = 0;
        String line = lines.next();
        while (line != null && isFiller(line)) {
            filler += line.length() + 1;
            lines.checkFiller(filler);
            blankLines++;
            line = lines.next();
        }
        ahead = line;
        aheadAt = lines.location();
        if (line != null) {
            aheadQuoted = quoting && hasQuotedCell(line);
            aheadCells = split(line);
        }
    }

    private boolean hasQuotedCell(String line) {
        return line.indexOf('"') >= 0
                && (line.charAt(0) == '"' || line.contains(delimiter + '"') || line.contains(delimiter + " \""));
    }

    private List<String> split(String line) {
        if (delimiter.isEmpty()) {
            return Cells.atWidths(line, starts);
        }
        return aheadQuoted ? Cells.splitQuoted(line, delimiter.charAt(0), lines) : Cells.split(line, delimiter);
    }

    /** Whether the line is blank, or the header again where exports were joined. */
    private boolean isFiller(String line) {
        boolean headerAgain =
                header.line() > 0 && line.length() <= header.text().length() + 1 && line.endsWith(header.text());
        return headerAgain || line.equals(header.ruler()) || Cells.isEmptyRow(line, delimiter);
    }

    private Row withFurtherLines(String line, Row row) {
        int count = row.cells().size();
        if (!continues(count)) {
            return row;
        }
        StringBuilder text = new StringBuilder(line);
        boolean afterLastCell = false;
        do {
            afterLastCell |= count >= width;
            text.append("\n".repeat(blankLines + 1)).append(ahead);
            count += aheadCells.size() - 1;
            if (text.length() > InputLimits.RECORD_BYTES) {
                throw new InputException(
                        row.location(), "the row is longer than the limit of 4 MiB", "check the delimiter and columns");
            }
            advance();
        } while (continues(count));
        if (afterLastCell && kinds.get(width - 1) != Kind.COMMAND) {
            tally.guess(row.location(), "a line after the row is not a row", "it is taken as more of the last cell");
        }
        return new Row(Cells.split(text.toString(), delimiter), row.location());
    }

    /** Whether the next line belongs to a row that has {@code count} cells so far. */
    private boolean continues(int count) {
        if (ahead == null || count <= firstFree) {
            return false;
        }
        if (count < width) {
            return aheadCells.size() < width || !beginsRow(aheadCells);
        }
        return endsFree && aheadCells.size() < width && !beginsRow(aheadCells);
    }

    private boolean beginsRow(List<String> cells) {
        boolean evidence = false;
        for (int column = 0; column < Math.min(width, Math.max(1, cells.size() - 1)); column++) {
            Kind kind = kinds.get(column);
            if (!kind.fits(cells.get(column))) {
                return evidence && column > firstFree;
            }
            evidence |= kind.isTyped() && !cells.get(column).isBlank();
        }
        return evidence;
    }

    private @Nullable Row aligned(Row row) {
        List<String> cells = row.cells();
        if (cells.size() == width) {
            return row;
        }
        if (cells.size() > width) {
            Alignment alignment = new Alignment(kinds, cells, delimiter);
            if (alignment.isPossible()) {
                if (!alignment.isCertain()) {
                    tally.guess(
                            row.location(),
                            "the delimiter " + Numbers.quote(delimiter)
                                    + " stands inside a cell, and more than one could"
                                    + " hold it (sacct --delimiter='^|^' avoids this)",
                            "the likeliest is taken");
                }
                return new Row(alignment.cells(), row.location());
            }
            if (cells.subList(width, cells.size()).stream().allMatch(String::isBlank)) {
                return new Row(cells.subList(0, width), row.location());
            }
        }
        tally.drop(
                row.location(),
                "cells",
                new InputException(
                        "the row has " + cells.size() + " cells for " + width + " columns",
                        "check that it is whole; export with --delimiter='^|^'"));
        return null;
    }
}
