package dev.slurmlab.inspect.sreport;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.slurmlab.api.InputException;
import dev.slurmlab.inspect.printing.TableStyle;
import dev.slurmlab.inspect.printing.TableStyle.Column;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows of a report, collected first because the width of a column depends on its largest value. */
final class UsageTable {
    private final Unit unit;
    private final List<Map<String, String>> rows = new ArrayList<>();
    private final Map<String, Integer> widths = new LinkedHashMap<>();

    UsageTable(Unit unit) {
        this.unit = unit;
    }

    UsageTable newRow() {
        rows.add(new HashMap<>());
        return this;
    }

    /** Declares a column; the order of declaration is the default format. */
    UsageTable column(String header, int width) {
        widths.put(header, width);
        return this;
    }

    void amountColumns(List<String> headers) {
        headers.forEach(header -> column(header, unit.width(0)));
    }

    UsageTable text(String header, String value) {
        rows.get(rows.size() - 1).put(header, value);
        return this;
    }

    UsageTable amount(String header, long used, long total) {
        widths.computeIfPresent(header, (name, width) -> Math.max(width, unit.width(used)));
        return text(header, unit.format(used, total));
    }

    /** Prints the columns that {@code format} names, or all. */
    void print(List<String> format, TableStyle.Style style, Runnable title, PrintWriter out) {
        List<Column> all = widths.entrySet().stream()
                .map(each -> new Column(each.getKey(), each.getValue()))
                .toList();
        List<Column> columns = format.isEmpty()
                ? all
                : format.stream().map(item -> find(all, item)).toList();
        if (style.header()) {
            title.run();
        }
        TableStyle layout = new TableStyle(columns, style, out);
        layout.printHeader();
        for (Map<String, String> row : rows) {
            layout.printRow(Lists.transform(columns, column -> row.getOrDefault(column.header(), "")));
        }
    }

    private static Column find(List<Column> all, String item) {
        String name = item.replaceFirst("%.*", "")
                .replaceFirst("(?i)^accounts$", "Account")
                .replaceFirst("(?i)^PlannedD.*", "PLND");
        List<String> names = Lists.transform(all, column -> column.header().replace(" ", ""));
        int index = Iterables.indexOf(names, known -> Request.abbreviates(name, known));
        if (index < 0) {
            throw new InputException("Unknown field '" + item + "'", "use " + String.join(", ", names));
        }
        return all.get(index).resized(item);
    }
}
