package dev.slurmlab.formats.history;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Cells;
import dev.slurmlab.formats.internal.rows.Cursor;
import dev.slurmlab.formats.internal.rows.DateReader;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.internal.rows.Rows;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of sacct's text output, put together again where a cell holds delimiters or line breaks. */
final class MendedRows implements Cursor<Row> {
    private final String delimiter;
    private final List<Kind> kinds;
    private final int width;
    private final int firstFree;
    private final boolean padded;
    private final Rows rows;
    private final Tally tally;
    private Rows.@Nullable Line ahead;
    private boolean begun;

    MendedRows(TextFile file, Header header, Tally tally) {
        this.delimiter = header.delimiter();
        this.kinds = kindsOf(header.names());
        this.width = kinds.size();
        this.padded = delimiter.isEmpty() || header.text().contains(delimiter + " ");
        this.firstFree = IntStream.range(0, width)
                .filter(column -> kinds.get(column).isFree())
                .findFirst()
                .orElse(width);
        this.rows = new Rows(file, header, Rows.Origin.SLURM, tally);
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
        if (!begun) {
            begun = true;
            ahead = rows.next();
        }
        for (Rows.Line line = ahead; line != null; line = ahead) {
            ahead = rows.next();
            try {
                Row row = mended(line);
                if (row != null) {
                    return padded
                            ? new Row(row.cells().stream().map(String::strip).toList(), row.location())
                            : row;
                }
            } catch (InputException e) {
                throw e.at(line.location());
            }
        }
        return null;
    }

    @Override
    public void close() {
        rows.close();
    }

    private @Nullable Row mended(Rows.Line line) {

        if (line.whole() || !continues(line.cells().size())) {
            return aligned(line.cells(), line.location());
        }
        StringBuilder text = new StringBuilder(line.text());
        int count = line.cells().size();
        // The lines that came when the row seemed complete, and where in the text they begin.
        List<Rows.Line> surplus = new ArrayList<>();
        int complete = 0;
        for (Rows.Line next = ahead; next != null && continues(count); next = ahead) {
            if (count >= width) {
                complete = surplus.isEmpty() ? text.length() : complete;
                surplus.add(next);
            }
            text.append("\n".repeat(next.skipped() + 1)).append(next.text());
            count += next.cells().size() - 1;
            if (text.length() > InputLimits.RECORD_BYTES || surplus.size() > InputLimits.PIECES) {
                throw new InputException(
                        "the row is longer than the limit of 4 MiB or 100,000 lines",
                        "check the delimiter and columns");
            }
            ahead = rows.next();
        }
        List<String> cells = Cells.split(text.toString(), delimiter);
        Kind last = kinds.get(width - 1);
        if (!surplus.isEmpty() && !last.isFree() && !new Alignment(kinds, cells, delimiter).isPossible()) {
            surplus.forEach(stray -> drop(stray.cells(), stray.location()));
            cells = Cells.split(text.substring(0, complete), delimiter);
        } else if (!surplus.isEmpty() && last != Kind.COMMAND) {
            tally.guess(line.location(), "a line after the row is not a row", "it is taken as more of a cell of text");
        }
        return aligned(cells, line.location());
    }

    /** Whether the next line may belong to a row that has {@code count} cells so far. */
    private boolean continues(int count) {
        if (ahead == null || count <= firstFree || firstFree == width) {
            return false;
        }
        List<String> cells = ahead.cells();
        if (count < width) {
            return cells.size() < width || !beginsRow(cells);
        }
        // A name with a delimiter and a line break fills the columns before it is over.
        return cells.size() < width && !beginsRow(cells) && !hasTimeOfOwn(cells);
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

    /** Whether the cells end a row whose beginning is lost: they have a time that stands before any text. */
    private boolean hasTimeOfOwn(List<String> cells) {
        int lacking = width - cells.size();
        return IntStream.range(lacking, firstFree)
                .anyMatch(column -> kinds.get(column) == Kind.MOMENT && isTime(cells.get(column - lacking)));
    }

    private static boolean isTime(String cell) {
        return !DateReader.isUnset(cell.strip()) && Kind.MOMENT.fits(cell);
    }

    private @Nullable Row aligned(List<String> cells, Location where) {
        if (cells.size() == width) {
            return new Row(cells, where);
        }
        if (cells.size() > width) {
            Alignment alignment = new Alignment(kinds, cells, delimiter);
            if (alignment.isPossible()) {
                if (!alignment.isCertain()) {
                    tally.guess(
                            where,
                            "the delimiter " + Excerpts.quote(delimiter)
                                    + " stands inside a cell, and more than one could"
                                    + " hold it (sacct --delimiter='^|^' avoids this)",
                            "the likeliest is taken");
                }
                return new Row(alignment.cells(), where);
            }
            if (cells.subList(width, cells.size()).stream().allMatch(String::isBlank)) {
                return new Row(cells.subList(0, width), where);
            }
        }
        drop(cells, where);
        return null;
    }

    private void drop(List<String> cells, Location where) {
        InputException fault = new InputException(
                "the row has " + cells.size() + " cells for " + width + " columns",
                "check that it is whole; export with --delimiter='^|^'");
        if (isOfAJob(cells)) {
            tally.drop(where, "cells", fault);
        } else {
            tally.leaveOut(where, "stray", fault);
        }
    }

    /** A step, a message among the rows, and the end of a row without its id name no job. */
    private boolean isOfAJob(List<String> cells) {
        int id = kinds.indexOf(Kind.ID);
        if (id < 0 || id >= cells.size()) {
            return cells.size() > width || beginsRow(cells) || cells.stream().anyMatch(MendedRows::isTime);
        }
        boolean named = IntStream.rangeClosed(0, id)
                .allMatch(column -> kinds.get(column).fits(cells.get(column)));
        return named
                ? !RecordPass.isStep(cells.get(id).strip())
                : cells.size() >= width - 1 && cells.stream().anyMatch(MendedRows::isTime);
    }
}
