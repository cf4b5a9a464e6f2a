package dev.slurmlab.inspect.sreport;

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
import java.util.stream.Stream;

/** The rows of a report, collected first because the width of a column depends on its largest value. */
final class UsageTable {
    private final Unit unit;
    private final List<Map<String, String>> rows = new ArrayList<>();
    private final Map<String, Integer> widths = new LinkedHashMap<>();

    UsageTable(Unit unit) {
        this.unit = unit;
    }

    void newRow() {
        rows.add(new HashMap<>());
    }

    /** Declares a column; the order of declaration is the default format. */
    UsageTable column(String header, int width) {
        widths.put(header, width);
        return this;
    }

    UsageTable amountColumns(String... headers) {
        Stream.of(headers).forEach(header -> column(header, unit.width(0)));
        return this;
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
            layout.printRow(columns.stream()
                    .map(column -> row.getOrDefault(column.header(), ""))
                    .toList());
        }
    }

    private static Column find(List<Column> all, String item) {
        String name = item.replaceFirst("%.*", "")
                .replaceFirst("(?i)^accounts$", "Account")
                .replaceFirst("(?i)^PlannedD.*", "PLND");
        return all.stream()
                .filter(column -> Request.abbreviates(name, column.header().replace(" ", "")))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "Unknown field '" + item + "'",
                        "use "
                                + String.join(
                                        ", ",
                                        Lists.transform(
                                                all, column -> column.header().replace(" ", "")))))
                .resized(item);
    }
}
