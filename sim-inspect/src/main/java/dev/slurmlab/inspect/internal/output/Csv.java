package dev.slurmlab.inspect.internal.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes rows of CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
public final class Csv implements AutoCloseable {
    private static final Pattern NUMBER = Pattern.compile("[-+]\\d+(\\.\\d+)?%?");

    private final CsvWriter writer;

    public Csv(Writer out) {
        writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
    }

    /** Writes one row. Null, and a number that is not finite, leave the cell empty. */
    public Csv row(@Nullable Object... cells) {
        return row(Arrays.asList(cells));
    }

    public Csv row(List<? extends @Nullable Object> cells) {
        List<String> texts = new ArrayList<>(cells.size());
        for (Object cell : cells) {
            texts.add(text(cell));
        }
        writer.writeRecord(texts);
        return this;
    }

    /** Flushes the rows, and leaves the underlying writer open. */
    @Override
    public void close() {
        try {
            writer.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(@Nullable Object cell) {
        if (cell instanceof Double number) {
            return Double.isFinite(number)
                    ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                    : "";
        }
        return cell == null ? "" : cell instanceof Number ? cell.toString() : defuse(cell.toString());
    }

    private static String defuse(String text) {
        String stripped = text.stripLeading();
        boolean formula = !stripped.isEmpty()
                && ("=+-@".indexOf(stripped.charAt(0)) >= 0 || text.charAt(0) == '\t' || text.charAt(0) == '\r');
        return formula && !NUMBER.matcher(text).matches() ? "'" + text : text;
    }
}
