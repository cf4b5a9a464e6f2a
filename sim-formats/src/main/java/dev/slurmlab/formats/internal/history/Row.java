package dev.slurmlab.formats.internal.history;

import dev.slurmlab.api.Location;
import java.util.List;

/** The cells of one row, one for each column. */
record Row(List<String> cells, Location location) {
    /** The cell without surrounding blanks, or nothing for a column that is absent, whose index is -1. */
    String cell(int index) {
        return index < 0 ? "" : cells.get(index).strip();
    }
}
