package dev.slurmlab.inspect.client;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.formats.output.Harmless;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The layout that {@code -o} or {@code -O} asks for. */
final class Format<T> {
    private static final int DEFAULT_NAMED_WIDTH = 20;
    private static final Pattern LETTERED = Pattern.compile("%(#?)(\\.?)(\\d{0,4})([A-Za-z]?)([^%]*)");
    private static final Pattern NAMED = Pattern.compile("([^:]*)(?::(\\.?)(\\d{0,4})(.*))?");

    /** A width of 0 is as wide as each text; a column that {@code grows} is at least as wide as its longest. */
    private record Column<T>(FormatField<T> field, int width, boolean right, boolean grows, String suffix) {}

    private final String prefix;
    private final List<Column<T>> columns;

    private Format(String prefix, List<Column<T>> columns) {
        this.prefix = prefix;
        this.columns = columns;
    }

    /** Reads {@code -o}, such as {@code %.18i %9P}. */
    static <T> Format<T> ofLetters(String text, FieldSet<T> fields) {
        List<Column<T>> columns = new ArrayList<>();
        if (text.equals("%all")) {
            List<FormatField<T>> all = fields.lettered();
            all.forEach(field ->
                    columns.add(new Column<>(field, 0, false, false, columns.size() == all.size() - 1 ? "" : "|")));
            return new Format<>("", columns);
        }
        Matcher item = LETTERED.matcher(text);
        while (item.find()) {
            FormatField<T> field = fields.byLetter(
                    item.group(4).isEmpty() ? '%' : item.group(4).charAt(0));
            boolean grows = !item.group(1).isEmpty();
            columns.add(new Column<>(field, width(item.group(3)), !item.group(2).isEmpty(), grows, item.group(5)));
        }
        return new Format<>(columns.isEmpty() ? text : text.substring(0, text.indexOf('%')), columns);
    }

    /** Reads {@code -O}, such as {@code JobID:10,UserName:.8|}. */
    static <T> Format<T> ofNames(String text, FieldSet<T> fields) {
        List<Column<T>> columns = new ArrayList<>();
        for (String written : Splitter.on(',').omitEmptyStrings().split(text)) {
            Matcher item = NAMED.matcher(written);
            boolean sized = item.matches() && item.group(2) != null;
            FormatField<T> field = fields.byName(sized ? item.group(1) : written);
            columns.add(
                    sized
                            ? new Column<>(
                                    field, width(item.group(3)), !item.group(2).isEmpty(), false, item.group(4))
                            : new Column<>(field, DEFAULT_NAMED_WIDTH, false, false, ""));
        }
        return new Format<>("", columns);
    }

    /** The user's {@code -o} or {@code -O}, or else {@code usual}. */
    static <T> Format<T> chosen(ListOptions options, String usual, FieldSet<T> fields) {
        if (!options.format.isEmpty() && !options.namedFormat.isEmpty()) {
            throw new InputException("-o and -O cannot be combined", "give one of them");
        }
        return options.namedFormat.isEmpty()
                ? ofLetters(options.format.isEmpty() ? usual : options.format, fields)
                : ofNames(options.namedFormat, fields);
    }

    private static int width(String digits) {
        return digits.isEmpty() ? 0 : Integer.parseInt(digits);
    }

    List<FormatField<T>> fields() {
        return columns.stream().map(Column::field).toList();
    }

    void print(List<T> rows, boolean header, PrintWriter out) {
        int[] widths =
                columns.stream().mapToInt(column -> widthOf(column, rows)).toArray();
        if (header) {
            printLine(FormatField::header, widths, true, out);
        }
        for (T row : rows) {
            printLine(field -> field.text().apply(row), widths, false, out);
        }
    }

    private int widthOf(Column<T> column, List<T> rows) {
        int longest = column.grows
                ? rows.stream()
                        .map(column.field.text())
                        .mapToInt(String::length)
                        .max()
                        .orElse(0)
                : 0;
        return Math.max(column.width, longest);
    }

    private void printLine(Function<FormatField<T>, String> cell, int[] widths, boolean header, PrintWriter out) {
        StringBuilder line = new StringBuilder(prefix);
        for (int i = 0; i < widths.length; i++) {
            Column<T> column = columns.get(i);
            String text = Harmless.line(cell.apply(column.field));
            boolean whole = widths[i] == 0 || (column.field.spills() && !header);
            int width = whole ? Math.max(widths[i], text.length()) : widths[i];
            String padding = " ".repeat(Math.max(0, width - text.length()));
            line.append(column.right ? padding : "")
                    .append(text, 0, Math.min(width, text.length()))
                    .append(column.right ? "" : padding)
                    .append(column.suffix);
        }
        out.print(line.append('\n'));
    }
}
