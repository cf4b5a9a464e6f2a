package dev.slurmlab.inspect.client;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.slurmlab.formats.output.Harmless;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The layout that {@code -o} or {@code -O} asks for. */
record Format<T>(String prefix, List<Column<T>> columns) {
    private static final int DEFAULT_NAMED_WIDTH = 20;
    private static final Pattern LETTERED = Pattern.compile("%(#?)(\\.?)(\\d{0,4})([A-Za-z]?)([^%]*)");
    private static final Pattern NAMED = Pattern.compile("([^:]*)(?::(\\.?)(\\d{0,4})(.*))?");

    /** A width of 0 is as wide as each text; a column that {@code grows} is at least as wide as its longest. */
    record Column<T>(FormatField<T> field, int width, boolean right, boolean grows, String suffix) {}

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
            int width = sized ? width(item.group(3)) : DEFAULT_NAMED_WIDTH;
            columns.add(
                    new Column<>(field, width, sized && !item.group(2).isEmpty(), false, sized ? item.group(4) : ""));
        }
        return new Format<>("", columns);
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
        Stream<String> texts = column.grows ? rows.stream().map(column.field.text()) : Stream.empty();
        return texts.mapToInt(String::length).reduce(column.width, Math::max);
    }

    private void printLine(Function<FormatField<T>, String> cell, int[] widths, boolean header, PrintWriter out) {
        StringBuilder line = new StringBuilder(prefix);
        for (int i = 0; i < widths.length; i++) {
            Column<T> column = columns.get(i);
            String text = Harmless.line(cell.apply(column.field));
            boolean whole = widths[i] == 0 || (column.field.spills() && !header);
            int width = whole ? Math.max(widths[i], text.length()) : widths[i];
            String cut = text.substring(0, Math.min(width, text.length()));
            line.append(column.right ? Strings.padStart(cut, width, ' ') : Strings.padEnd(cut, width, ' '));
            line.append(column.suffix);
        }
        out.print(line.append('\n'));
    }
}
