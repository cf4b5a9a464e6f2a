package dev.slurmlab.formats.internal.accounts;

import com.google.common.base.Splitter;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.settings.Spelling;
import dev.slurmlab.formats.internal.text.TextFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A table that sacctmgr or sshare printed: with -P or -p, in fixed columns, or saved again from a spreadsheet. */
final class Table {
    private static final Pattern RULER = Pattern.compile(" *-{2,}+[- ]*");
    private static final Set<String> FIRST_COLUMNS = Set.of("name", "account", "user", "nodename", "nodes");

    private final TextFile file;
    private final int headerLine;
    private final Function<String, List<String>> cutter;
    private final List<String> columns;
    private final boolean fixed;

    /** One line, by column name without blanks and in lower case. Cells keep their indentation. */
    record Row(Map<String, String> cells, Location location) {
        String get(String... names) {
            return Arrays.stream(names)
                    .map(name -> cells.getOrDefault(name, "").strip())
                    .filter(cell -> !cell.isEmpty())
                    .findFirst()
                    .orElse("");
        }

        /** The filled cells of the columns that are settings. */
        List<Field> fields(Predicate<String> isSetting) {
            return cells.keySet().stream()
                    .filter(isSetting)
                    .map(column -> Field.of(column, get(column)))
                    .filter(field -> !field.value().isEmpty())
                    .toList();
        }
    }

    private Table(TextFile file, int headerLine, String header, Function<String, List<String>> cutter, boolean fixed) {
        this.file = file;
        this.headerLine = headerLine;
        this.cutter = cutter;
        this.fixed = fixed;
        columns = cutter.apply(header).stream()
                .map(name -> Spelling.fold(name).replaceAll("[\\s_]", ""))
                .toList();
    }

    /** Finds the header, which may be under a title. */
    static Optional<Table> find(TextFile file, List<String> head) {
        for (int i = 0; i < Math.min(head.size(), 20); i++) {
            String line = head.get(i);
            boolean ruled =
                    i + 1 < head.size() && RULER.matcher(head.get(i + 1)).matches();
            List<Function<String, List<String>>> cutters = ruled
                    ? List.of(byRuler(head.get(i + 1)))
                    : List.of(
                            line.startsWith("\"") ? delimited('|') : Splitter.on('|')::splitToList,
                            delimited('\t'),
                            delimited(';'),
                            delimited(','));
            for (Function<String, List<String>> cutter : cutters) {
                Table table = new Table(file, i + 1, line, cutter, ruled);
                if (table.columns.size() > 1
                        && table.columns.stream().anyMatch(FIRST_COLUMNS::contains)
                        && !line.startsWith("#")) {
                    return Optional.of(table);
                }
            }
        }
        return Optional.empty();
    }

    private static Function<String, List<String>> byRuler(String ruler) {
        List<MatchResult> dashes =
                Pattern.compile("-+").matcher(ruler).results().toList();
        return line -> dashes.stream()
                .map(span -> line.substring(Math.min(span.start(), line.length()), Math.min(span.end(), line.length())))
                .toList();
    }

    private static Function<String, List<String>> delimited(char separator) {
        var reader = CsvReader.builder().fieldSeparator(separator);
        return line -> {
            if (line.indexOf('"') < 0) {
                return Splitter.on(separator).splitToList(line);
            }
            try {
                return reader.ofCsvRecord(line).stream()
                        .findFirst()
                        .map(CsvRecord::getFields)
                        .orElse(List.of());
            } catch (CsvParseException e) {
                return List.of(line);
            }
        };
    }

    boolean has(String... anyColumn) {
        return Arrays.stream(anyColumn).anyMatch(columns::contains);
    }

    TextFile file() {
        return file;
    }

    List<String> columns() {
        return columns;
    }

    Location header() {
        return new Location(file.name(), headerLine);
    }

    void forEach(Consumer<Row> action) {
        AccountFiles.eachLine(file, (line, where) -> {
            if (where.line() > headerLine + (fixed ? 1 : 0) && !line.isBlank()) {
                List<String> cells = cutter.apply(line);
                if (!cells.stream().allMatch(String::isBlank)) {
                    action.accept(row(cells, where));
                }
            }
        });
    }

    private Row row(List<String> written, Location where) {
        List<String> cells = new ArrayList<>(written);
        int reason = columns.indexOf("reason");
        // A Reason is free text, and sacctmgr does not escape the delimiter.
        if (reason >= 0 && cells.size() > columns.size()) {
            List<String> pieces = cells.subList(reason, reason + 1 + cells.size() - columns.size());
            String whole = String.join("|", pieces);
            pieces.clear();
            pieces.add(whole);
        }
        int needed = columns.size() - (columns.get(columns.size() - 1).isEmpty() ? 1 : 0);
        if (cells.size() < needed || cells.stream().skip(needed).anyMatch(cell -> !cell.isBlank())) {
            throw new InputException(
                    "the row has " + cells.size() + " fields, but the header has " + needed,
                    "export the table again with -P");
        }
        Map<String, String> byColumn = new LinkedHashMap<>();
        for (int i = 0; i < needed; i++) {
            if (fixed && cells.get(i).endsWith("+") && i != reason) {
                throw new InputException(
                        "'" + cells.get(i).strip() + "' was cut short to fit its column",
                        "export the table again with -P");
            }
            byColumn.put(columns.get(i), cells.get(i));
        }
        return new Row(byColumn, where);
    }

    /**
     * The test for the rows of one cluster: the one named in slurm.conf, or the only one.
     */
    Predicate<Row> ofCluster(String cluster) {
        String chosen = AccountFiles.choose(cluster, clusters(), header());
        return row -> row.get("cluster").isEmpty() || row.get("cluster").equalsIgnoreCase(chosen);
    }

    Set<String> clusters() {
        Set<String> clusters = new TreeSet<>();
        if (has("cluster")) {
            forEach(row -> {
                clusters.add(Spelling.fold(row.get("cluster")));
                AccountBook.requireRoom(clusters.size(), 1000, "clusters");
            });
        }
        clusters.remove("");
        return clusters;
    }
}
