package dev.slurmlab.inspect.explain;

import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.TextTable;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;

/** Prints lines, and tables that are cut to their first rows. */
record Sections(int mostRows, PrintWriter out) {
    <T> void section(String title, List<T> items, TextTable table, Function<T, List<?>> row) {
        if (items.isEmpty()) {
            return;
        }
        out.println();
        line(title);
        items.stream().limit(mostRows).forEach(item -> table.row(row.apply(item)));
        table.toString().lines().forEach(text -> out.println("  " + text));
        if (items.size() > mostRows) {
            line("  and " + Figures.count(items.size() - mostRows) + " more; --all shows them");
        }
    }

    void line(String text) {
        out.println(Harmless.line(text));
    }
}
