package dev.slurmlab.formats.internal.rows;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.Lines;
import dev.slurmlab.formats.text.TextFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of any table: delimited, quoted or of fixed widths. Titles, rulers, empty rows and the header again, as
 * where files were joined, are passed over. A row has as many cells as were written.
 */
public final class Rows implements Cursor<Rows.Line> {
    /** What wrote the table. */
    public enum Origin {
        /** Slurm, which quotes nothing; a spreadsheet may have saved it again. */
        SLURM,
        /** Anything that writes CSV. A line that begins with {@code #} and has no delimiter is a comment. */
        CSV
    }

    /**
     * A row as it stands in the file.
     *
     * @param text its first line
     * @param whole whether quoting or fixed widths leave no doubt of where its cells end
     * @param skipped the lines that were passed over just before it
     */
    public record Line(List<String> cells, Location location, String text, boolean whole, int skipped) {}

    private final Header header;
    private final String delimiter;
    private final int[] starts;
    private final boolean csv;
    private final boolean quoting;
    private final Lines lines;
    private final Tally tally;
    private @Nullable QuotedCells quoted;

    public Rows(TextFile file, Header header, Origin origin, Tally tally) {
        this.header = header;
        this.delimiter = header.delimiter();
        this.starts = Header.starts(header.ruler());
        this.csv = origin == Origin.CSV;
        this.quoting = delimiter.length() == 1
                && (csv || ",;\t".contains(delimiter) || header.text().startsWith("\""));
        this.lines = file.open();
        this.tally = tally;
    }

    @Override
    public @Nullable Line next() {
        skipTitle();
        long filler = 0;
        int skipped = 0;
        for (String line = lines.next(); line != null; line = lines.next(), skipped++) {
            if (!isFiller(line)) {
                return split(line, lines.location(), skipped);
            }
            filler += line.length() + 1;
            lines.checkFiller(filler);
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

    private boolean isFiller(String line) {
        // A joined file may bring its byte-order mark along.
        boolean headerAgain =
                header.line() > 0 && line.length() <= header.text().length() + 1 && line.endsWith(header.text());
        return headerAgain
                || line.equals(header.ruler())
                || Cells.isEmptyRow(line, delimiter)
                || (csv && line.startsWith("#") && (delimiter.isEmpty() || !line.contains(delimiter)));
    }

    private Line split(String line, Location where, int skipped) {
        try {
            if (delimiter.isEmpty()) {
                return new Line(Cells.atWidths(line, starts), where, line, true, skipped);
            }
            if (!quoting || !hasQuotedCell(line)) {
                return new Line(Cells.split(line, delimiter), where, line, false, skipped);
            }
            quoted = quoted == null ? new QuotedCells(lines, delimiter.charAt(0)) : quoted;
            return new Line(quoted.split(line), where, line, true, skipped);
        } catch (InputException e) {
            throw e.at(where);
        }
    }

    private boolean hasQuotedCell(String line) {
        for (int at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) {
            int before = at - 1;
            while (before >= 0 && line.charAt(before) == ' ') {
                before--;
            }
            if (before < 0 || line.charAt(before) == delimiter.charAt(0)) {
                return true;
            }
        }
        return false;
    }
}
