package dev.slurmlab.formats.internal.rows;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.Lines;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Has FastCSV split the rows that hold quotation marks. It is fed by the line, and asks for more while one is open. */
final class QuotedCells extends Reader {
    private final Lines lines;
    private final Pattern blanksBeforeQuote;
    private final Iterator<CsvRecord> records;
    private Reader line = Reader.nullReader();
    private long length;

    QuotedCells(Lines lines, char delimiter) {
        this.lines = lines;
        String mark = "\\x{" + Integer.toHexString(delimiter) + "}";
        // People type a blank after the delimiter. Inside a cell, a quotation mark is doubled or ends it.
        blanksBeforeQuote = Pattern.compile("(?<=" + mark + ") ++(?=\"[^\"" + mark + "])");
        records =
                CsvReader.builder().fieldSeparator(delimiter).ofCsvRecord(this).iterator();
    }

    /** The cells of the row that begins with {@code first}, the line last read. */
    List<String> split(String first) {
        Location where = lines.location();
        length = 0;
        offer(first.contains(" \"") ? blanksBeforeQuote.matcher(first).replaceAll("") : first);
        try {
            return records.next().getFields();
        } catch (CsvParseException e) {
            throw e.getCause() instanceof InputException cause
                    ? cause.at(where)
                    : new InputException(
                            where,
                            "the row is past the limit of 16,384 cells for one with quotation marks",
                            "check that it is the file you meant");
        }
    }

    @Override
    public int read(char[] into, int from, int most) throws IOException {
        int count = line.read(into, from, most);
        if (count >= 0) {
            return count;
        }
        String next = length > InputLimits.RECORD_BYTES ? null : lines.next();
        if (next == null) {
            throw new InputException(
                    "a quotation mark is not closed within the limit of 4 MiB", "close it, and double those inside");
        }
        offer(next);
        return line.read(into, from, most);
    }

    @Override
    public void close() {
        lines.close();
    }

    private void offer(String text) {
        line = new StringReader(text + "\n");
        length += text.length() + 1;
    }
}
