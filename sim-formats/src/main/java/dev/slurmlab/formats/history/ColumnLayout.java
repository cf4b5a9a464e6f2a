package dev.slurmlab.formats.history;

import dev.slurmlab.formats.internal.rows.Numbers;
import java.util.Arrays;
import java.util.List;

/** Where each of sacct's fields stands in a file's rows. */
@SuppressWarnings("EnumOrdinal") // A map was a quarter of the time of reading.
final class ColumnLayout {
    private final List<String> names;
    private final int[] indices = new int[Column.values().length];
    private final boolean fixedWidth;
    private final boolean sacctIds;

    ColumnLayout(List<String> written, boolean fixedWidth) {
        this.names = written.stream().map(Column::canonical).toList();
        this.fixedWidth = fixedWidth;
        this.sacctIds = written.stream().anyMatch(name -> name.regionMatches(true, 0, "JobID", 0, 5));
        Arrays.fill(indices, -1);
        for (int index = written.size() - 1; index >= 0; index--) {
            Column column = Column.named(written.get(index));
            if (column != null) {
                indices[column.ordinal()] = index;
            }
        }
    }

    /** In sacct's spelling. The last is empty after {@code sacct -p}. */
    List<String> names() {
        return names;
    }

    /** The column's place, or -1. */
    int index(Column column) {
        return indices[column.ordinal()];
    }

    boolean has(Column column) {
        return index(column) >= 0;
    }

    boolean hasAny(Column... columns) {
        return Arrays.stream(columns).anyMatch(this::has);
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
        // Among sacct's ids, 12.0 is a step.
        return sacctIds ? id : Numbers.withoutPointZero(id);
    }
}
