package dev.slurmlab.inspect.printing;

import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.output.Harmless;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The tables of sacct and sreport: ruled columns of fixed width, or fields between delimiters. */
public final class TableStyle {
    /** What becomes of a value that is wider than its column. */
    public enum Overflow {
        /** Text is cut, and ends in a plus sign. */
        MARK,
        /** A date is cut. */
        CUT,
        /** A number pushes the rest of the line to the right. */
        SPILL
    }

    /**
     * A column of a table.
     *
     * @param width negative to align to the left
     */
    public record Column(String header, int width, Overflow overflow) {
        public Column(String header, int width) {
            this(header, width, Overflow.MARK);
        }

        /** The first whose header begins with {@code name}. */
        public static Optional<Column> abbreviated(String name, List<Column> candidates) {
            return candidates.stream()
                    .filter(column -> !name.isEmpty() && column.header.regionMatches(true, 0, name, 0, name.length()))
                    .findFirst();
        }

        /** This column with the width that an item such as {@code Name%-20} gives, if it gives one. */
        public Column resized(String item) {
            int percent = item.indexOf('%');
            if (percent < 0) {
                return this;
            }
            String number = item.substring(percent + 1);
            if (!number.matches("[-+]?\\d{1,4}")) {
                throw new InputException(
                        "'" + item + "' has no valid width", "write it like JobName%30 or JobName%-30");
            }
            return Integer.parseInt(number) == 0 ? this : new Column(header, Integer.parseInt(number), overflow);
        }
    }

    /**
     * How to print.
     *
     * @param parsable whether fields are delimited instead of padded
     * @param trailing whether a delimiter also follows the last field
     */
    public record Style(boolean header, boolean parsable, boolean trailing, String delimiter) {}

    private final List<Column> columns;
    private final Style style;
    private final PrintWriter out;
    private final StringBuilder line = new StringBuilder();

    public TableStyle(List<Column> columns, Style style, PrintWriter out) {
        this.columns = columns;
        this.style = style;
        this.out = out;
    }

    public void printHeader() {
        if (!style.header()) {
            return;
        }
        List<String> names = new ArrayList<>();
        List<String> rules = new ArrayList<>();
        for (Column column : columns) {
            int width = Math.abs(column.width());
            String name = column.header();
            names.add(style.parsable() || name.length() <= width ? name : name.substring(0, width));
            rules.add("-".repeat(width));
        }
        printRow(names);
        if (!style.parsable()) {
            printRow(rules);
        }
    }

    public void printRow(List<String> cells) {
        line.setLength(0);
        for (int i = 0; i < cells.size(); i++) {
            if (!style.parsable()) {
                appendPadded(Harmless.line(cells.get(i)), columns.get(i));
            } else if (style.trailing() || i < cells.size() - 1) {
                line.append(Harmless.text(cells.get(i))).append(style.delimiter());
            } else {
                line.append(Harmless.text(cells.get(i)));
            }
        }
        out.append(line.append('\n'));
    }

    private void appendPadded(String text, Column column) {
        int width = Math.abs(column.width());
        int length = text.codePointCount(0, text.length());
        if (length > width) {
            line.append(
                    switch (column.overflow()) {
                        case MARK -> text.substring(0, text.offsetByCodePoints(0, width - 1)) + '+';
                        case CUT -> text.substring(0, text.offsetByCodePoints(0, width));
                        case SPILL -> text;
                    });
        } else if (column.width() < 0) {
            line.append(text).append(" ".repeat(width - length));
        } else {
            line.append(" ".repeat(width - length)).append(text);
        }
        line.append(' ');
    }
}
