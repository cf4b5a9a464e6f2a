package dev.slurmlab.formats.internal.accounts;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.formats.internal.rows.Header;
import dev.slurmlab.formats.internal.rows.Rows;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.text.Spelling;
import dev.slurmlab.formats.text.TextFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A table that sacctmgr or sshare printed: with -P or -p, in fixed columns, or saved again from a spreadsheet. */
final class ShownTable {
    private static final Set<String> DELIMITERS = Set.of("", "|", "\t", ";", ",");

    /** Begins the line with which {@code sshare -M} names the cluster of the rows that follow. */
    private static final String CLUSTER = "CLUSTER: ";

    private static final Set<String> FIRST_COLUMNS = Set.of("name", "account", "user", "nodename", "nodes");

    private final TextFile file;
    private final Header header;
    private final List<String> columns;
    private final String firstCluster;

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

    private ShownTable(TextFile file, Header header, String above) {
        this.file = file;
        this.header = header;
        columns = header.names().stream().map(Header::fold).toList();
        firstCluster = above.startsWith(CLUSTER) ? above.substring(CLUSTER.length()) : "";
    }

    /** Finds the header, which may be under a title. */
    static Optional<ShownTable> find(TextFile file, List<String> head) {
        Predicate<String> isKey = name -> FIRST_COLUMNS.contains(Header.fold(name));
        for (int i = 0; i < Math.min(head.size(), 20); i++) {
            String below = i + 1 < head.size() ? head.get(i + 1) : "";
            for (Header header : Header.readings(head.get(i), below, i + 1, isKey)) {
                if (header.known() > 0
                        && header.names().size() > 1
                        && DELIMITERS.contains(header.delimiter())
                        && !header.text().startsWith("#")) {
                    return Optional.of(new ShownTable(file, header, i == 0 ? "" : head.get(i - 1)));
                }
            }
        }
        return Optional.empty();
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
        return new Location(file.name(), header.line());
    }

    void forEach(Consumer<Row> action) {
        String cluster = firstCluster;
        long chars = 0;
        try (Rows rows = new Rows(file, header, Rows.Origin.SLURM, Tally.silent())) {
            for (Rows.Line line = rows.next(); line != null; line = rows.next()) {
                try {
                    chars += line.text().length();
                    AccountFiles.checkSize(line.location(), chars);
                    if (line.text().startsWith(CLUSTER)) {
                        cluster = line.text().substring(CLUSTER.length());
                    } else {
                        action.accept(row(line.cells(), cluster, line.location()));
                    }
                } catch (InputException e) {
                    throw e.at(line.location());
                }
            }
        }
    }

    private Row row(List<String> written, String cluster, Location where) {
        List<String> cells = new ArrayList<>(written);
        cells.replaceAll(FileHead::withPlainBlanks);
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
            if (header.delimiter().isEmpty() && cells.get(i).endsWith("+") && i != reason) {
                throw new InputException(
                        "'" + cells.get(i).strip() + "' was cut short to fit its column",
                        "export the table again with -P");
            }
            byColumn.put(columns.get(i), cells.get(i));
        }
        if (!cluster.isEmpty()) {
            byColumn.putIfAbsent("cluster", cluster);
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
        if (has("cluster") || !firstCluster.isEmpty()) {
            forEach(row -> {
                clusters.add(Spelling.fold(row.get("cluster")));
                AccountBook.requireRoom(clusters.size(), 1000, "clusters");
            });
        }
        clusters.remove("");
        return clusters;
    }
}
