package dev.slurmlab.formats.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows of CSV. Text is made {@link Harmless}. */
public final class Csv implements AutoCloseable {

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
        return cell == null ? "" : cell instanceof Number ? cell.toString() : Harmless.cell(cell.toString());
    }
}
