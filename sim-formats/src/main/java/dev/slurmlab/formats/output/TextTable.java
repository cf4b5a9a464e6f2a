package dev.slurmlab.formats.output;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** A table for people to read, on a terminal or in a page. Columns of figures are aligned to the right. */
public final class TextTable {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    private TextTable(List<String> headings) {
        this.headings = headings.stream().map(Harmless::line).toList();
    }

    public static TextTable of(String... headings) {
        return new TextTable(List.of(headings));
    }

    public static TextTable of(List<String> headings) {
        return new TextTable(headings);
    }

    public TextTable row(Object... cells) {
        return row(List.of(cells));
    }

    public TextTable row(List<?> cells) {
        if (cells.size() != headings.size()) {
            throw new IllegalArgumentException(cells + " does not fit " + headings);
        }
        rows.add(cells.stream().map(cell -> Harmless.line(cell.toString())).toList());
        return this;
    }

    public List<String> headings() {
        return headings;
    }

    public List<List<String>> rows() {
        return Collections.unmodifiableList(rows);
    }

    /** Whether a column holds only figures. The first column names the rows, and never does. */
    public boolean isNumeric(int column) {
        for (List<String> row : rows) {
            String cell = row.get(column);
            if (!cell.isEmpty() && "0123456789+-<".indexOf(cell.charAt(0)) < 0) {
                return false;
            }
        }
        return column > 0;
    }

    public void print(PrintWriter out) {
        out.print(this);
    }

    /** The lines of the table, each ending in a line break. */
    @Override
    public String toString() {
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(0, headings);
        int[] widths = new int[headings.size()];
        boolean[] right = new boolean[widths.length];
        for (int column = 0; column < widths.length; column++) {
            right[column] = isNumeric(column);
            for (List<String> line : lines) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> line : lines) {
            text.append(align(line, widths, right)).append('\n');
        }
        return text.toString();
    }

    private static String align(List<String> cells, int[] widths, boolean[] right) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(widths[column] - cell.length());
            line.add(right[column] ? padding + cell : cell + padding);
        }
        return line.toString().stripTrailing();
    }
}
