package dev.slurmlab.formats.internal.history;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Where each of sacct's fields stands in a file's rows. */
final class Layout {
    private final List<String> names;
    private final Map<Column, Integer> indices = new EnumMap<>(Column.class);
    private final boolean fixedWidth;
    private final boolean sacctIds;

    Layout(List<String> written, boolean fixedWidth) {
        this.names = written.stream().map(Column::canonical).toList();
        this.fixedWidth = fixedWidth;
        this.sacctIds = written.stream().anyMatch(name -> name.regionMatches(true, 0, "JobID", 0, 5));
        for (int index = 0; index < written.size(); index++) {
            Column column = Column.named(written.get(index));
            if (column != null) {
                indices.putIfAbsent(column, index);
            }
        }
    }

    /** In sacct's spelling. The last is empty after {@code sacct -p}. */
    List<String> names() {
        return names;
    }

    /** The column's place, or -1. */
    int index(Column column) {
        return indices.getOrDefault(column, -1);
    }

    boolean hasAny(Column... columns) {
        return Arrays.stream(columns).anyMatch(indices::containsKey);
    }

    /** Whether sacct may have cut values short, marking them with {@code +}. */
    boolean isFixedWidth() {
        return fixedWidth;
    }

    /** Whether ids are sacct's. A site's own table may give all the tasks of an array one id. */
    boolean hasSacctIds() {
        return sacctIds;
    }

    /** The job's id as sacct shows it. */
    String displayId(Row row) {
        String id = row.cell(index(Column.JOB_ID));
        id = id.isEmpty() ? row.cell(index(Column.JOB_ID_RAW)) : id;
        // No step is told from a whole number that a table tool wrote as 12.0, unless the ids are not sacct's.
        return !sacctIds && id.endsWith(".0") ? id.substring(0, id.length() - 2) : id;
    }
}
